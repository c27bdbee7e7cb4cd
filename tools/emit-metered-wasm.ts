import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Plugin } from "esbuild";
import { meterWasm } from "./meter-wasm.js";

/** Leaves `#metered-wasm` for the user's runtime to resolve, and writes the two files that package.json maps it to. */
export const emitMeteredWasm: Plugin = {
  name: "emit-metered-wasm",
  setup(build) {
    build.onResolve({ filter: /^#metered-wasm$/ }, ({ importer }) => {
      const { outdir = "dist" } = build.initialOptions;
      const original = createRequire(importer).resolve("minijinja-js/dist/node/minijinja_js_bg.wasm");
      mkdirSync(outdir, { recursive: true });
      writeFileSync(join(outdir, "minijinja.wasm"), meterWasm(readFileSync(original)));
      writeFileSync(join(outdir, "no-wasm.js"), "export default undefined;\n");
      return { external: true };
    });
  },
};
