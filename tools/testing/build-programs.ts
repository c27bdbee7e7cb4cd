// The tests start a few programs hundreds of times. Bundling those once is far quicker than loading their
// sources at each start.
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, buildSync } from "esbuild";
import { repositoryRoot } from "../packages.js";

/** These are bundled with their dependencies. */
const WHOLE_PROGRAMS: string[] = [
  "packages/cli/src/bin.ts",
  "tools/testing/killed-update.ts",
  "tools/testing/servers/asking.mjs",
  "tools/testing/servers/official.mjs",
  "tools/testing/servers/tasks.mjs",
];
/** This one reports whether the MCP SDK was loaded, which it can tell only if its dependencies stay outside. */
const POOL_HOST = "tools/testing/pool-host.ts";

/**
 * vitest's global set-up. It names the bundles' folder in `TEST_PROGRAMS`, and returns the function that removes
 * that folder. It needs the modules that build-page.mjs and build-engine.mjs write.
 */
export default function buildPrograms(): () => void {
  // The folder is inside the checkout so that the bundles find node_modules. Each run of the tests has its own.
  const cache = join(repositoryRoot, ".cache");
  mkdirSync(cache, { recursive: true });
  const outdir = mkdtempSync(join(cache, "programs-"));
  const options: BuildOptions = {
    absWorkingDir: repositoryRoot,
    tsconfig: "tsconfig.json",
    outdir,
    entryNames: "[name]",
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    // The CommonJS build of jsonc-parser cannot be bundled.
    mainFields: ["module", "main"],
  };
  // Dependencies that are written as CommonJS need a `require` for Node's own modules.
  const banner = { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' };
  for (const program of WHOLE_PROGRAMS) buildSync({ ...options, entryPoints: [program], banner });
  const external = readdirSync(join(repositoryRoot, "node_modules")).filter((name) => name !== "@saddlery");
  buildSync({ ...options, entryPoints: [POOL_HOST], external });
  process.env.TEST_PROGRAMS = outdir;
  return () => rmSync(outdir, { recursive: true, force: true });
}
