import { readFileSync } from "node:fs";
import { defineConfig } from "tsup";
import { emitMeteredWasm } from "./emit-metered-wasm.js";
import { inlineDependencies } from "./inline-dependencies.js";
import type { Manifest } from "./packages.js";

// Runs in each package's folder. Every dist/<name>.js in its manifest is built from src/<name>.ts.
const manifest: Manifest = JSON.parse(readFileSync("package.json", "utf8"));
const outputs: string[] = Object.values({ ...manifest.exports, ...manifest.bin });

export default defineConfig({
  entry: outputs.map((output) => output.replace(/^\.\/dist\/(.*)\.js$/, "src/$1.ts")),
  format: "esm",
  target: "node20",
  tsconfig: "../../tsconfig.base.json",
  esbuildPlugins: [inlineDependencies, emitMeteredWasm],
  removeNodeProtocol: false,
  clean: true,
  silent: true,
});
