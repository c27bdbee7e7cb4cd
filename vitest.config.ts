import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { configDefaults, defineConfig, type UserWorkspaceConfig } from "vitest/config";

const root: string = fileURLToPath(new URL(".", import.meta.url));

const PGLITE_TESTS: string[] = [
  "examples/custom-loader/postgres-skills.test.ts",
  "examples/tenant-backend/backend.test.ts",
  "packages/adapters/src/postgres.test.ts",
  "packages/host/src/sessions/resume.test.ts",
];

/** A group of test files with workers of its own. It does not extend the root, whose set-up must run only once. */
function project(test: UserWorkspaceConfig["test"]): UserWorkspaceConfig {
  return {
    resolve: {
      // Tests run against sources, so they need no build.
      alias: [
        { find: /^@saddlery\/([^/]+)$/, replacement: `${root}packages/$1/src/index.ts` },
        { find: /^@saddlery\/([^/]+)\/(.+)$/, replacement: `${root}packages/$1/src/$2.ts` },
        // `npm run check:vendors` runs the adapter's tests again on the next major of the AI SDK.
        ...(process.env.AI_SDK_MAJOR === "7"
          ? [{ find: /^ai(\/test)?$/, replacement: `${root}tools/vendors/node_modules/ai/dist$1/index.js` }]
          : []),
        { find: "#metered-wasm", replacement: `${root}packages/skills-template/src/no-wasm.ts` },
        { find: "#testing", replacement: `${root}tools/testing/index.ts` },
      ],
    },
    test: {
      // No package keeps state in its modules, so the files of one worker can share them, and load them once.
      isolate: false,
      restoreMocks: true,
      unstubEnvs: true,
      setupFiles: ["tools/testing/setup.ts"],
      testTimeout: 60_000,
      hookTimeout: 60_000,
      expect: { requireAssertions: true, poll: { timeout: 15_000, interval: 20 } },
      ...test,
      // Without inlining, V8's optimizer uses far less time, and tests are too short to miss the faster code.
      execArgv: ["--no-turbo-inlining", ...(test?.execArgv ?? [])],
    },
  };
}

export default defineConfig({
  test: {
    globalSetup: ["tools/build-page.mjs", "tools/build-engine.mjs", "tools/testing/build-programs.ts"],
    // Many tests wait for processes and timers, so more workers than cores finish sooner.
    maxWorkers: availableParallelism() + 1,
    reporters: ["dot"],
    projects: [
      project({
        name: "disk",
        include: ["{packages,examples,tools}/**/*.test.ts"],
        exclude: [...configDefaults.exclude, "tools/interop/**", ...PGLITE_TESTS],
      }),
      // The tests of all that reads a project run again, over the memory driver.
      project({
        name: "memory",
        env: { TEST_DRIVER: "memory" },
        include: [
          "packages/agents-md/src/{assemble,settings/presets,rules/rules,settings/settings}.test.ts",
          "packages/host/src/sessions/touched-files.test.ts",
          "packages/plugins/src/{reading/read-plugin,load-plugins}.test.ts",
          "packages/roles/src/roles.test.ts",
          "packages/skills-fs/src/{conventions,directory}.test.ts",
          "packages/tool-registry/src/permissions/path-rules.test.ts",
        ],
      }),
      // PGlite leaves its process large, and a large process is slow to start others, so these files run apart.
      // The flag skips optimizing PGlite's WebAssembly, which would take longer than the tests do.
      project({ name: "pglite", include: PGLITE_TESTS, execArgv: ["--liftoff-only"] }),
    ],
  },
});
