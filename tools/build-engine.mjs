// Packs minijinja into a module of two strings, so that it ships inside any bundle.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { gzipSync } from "node:zlib";

const folder = new URL("../packages/skills-template/", import.meta.url);

/** Where the bindings read their WebAssembly from the disk. The renderer gives them `bytes` instead. */
const READS_FILE = /^const path = require\('path'\).*\nconst bytes = require\('fs'\).*\n/m;

/** Also vitest's global set-up. @returns {void} */
export default function buildEngine() {
  const require = createRequire(folder);
  const { version, author, license, homepage } = require("minijinja-js/package.json");
  const bindings = readFileSync(require.resolve("minijinja-js"), "utf8");
  if (!READS_FILE.test(bindings)) throw new Error("minijinja-js now loads its WebAssembly in another way.");
  const wasm = readFileSync(require.resolve("minijinja-js/dist/node/minijinja_js_bg.wasm"));
  const lines = [
    `/*! minijinja-js ${version}, by ${author} (${homepage}), changed to take its WebAssembly as bytes.`,
    `Licensed under ${license}: https://www.apache.org/licenses/LICENSE-2.0 */`,
    `export const bindings = ${JSON.stringify(bindings.replace(READS_FILE, ""))};`,
    `export const gzippedWasm = "${gzipSync(wasm).toString("base64")}";`,
  ];
  writeFileSync(new URL("src/engine-assets.js", folder), `${lines.join("\n")}\n`);
}
