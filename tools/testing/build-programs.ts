// The tests start a few programs hundreds of times. Bundling those once is far quicker than loading their
// sources at each start.
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, buildSync } from "esbuild";
import { repositoryRoot } from "../packages.js";

const OWN_PROGRAMS: string[] = [
  "packages/cli/src/bin.ts",
  "tools/testing/killed-update.ts",
  "tools/testing/pool-host.ts",
];
const SDK_SERVERS: string[] = ["asking", "official", "tasks"].map(
  (name) => `tools/testing/servers/${name}.mjs`,
);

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
  };
  // Our own programs load their dependencies as they are installed, as they do for users.
  const external = readdirSync(join(repositoryRoot, "node_modules")).filter((name) => name !== "@saddlery");
  buildSync({ ...options, entryPoints: OWN_PROGRAMS, external });
  // The servers' dependencies are bundled too. Those written as CommonJS need a `require` for Node's own modules.
  const banner = { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' };
  buildSync({ ...options, entryPoints: SDK_SERVERS, banner });
  process.env.TEST_PROGRAMS = outdir;
  return () => rmSync(outdir, { recursive: true, force: true });
}
