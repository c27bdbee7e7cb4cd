// Packs minijinja into modules that read no file, so that it ships inside any bundle.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const folder = new URL("../packages/skills-template/src/", import.meta.url);
const require = createRequire(folder);

/** @type {(text: string, pattern: RegExp, replacement: string) => string} */
function replaceOrThrow(text, pattern, replacement) {
  if (!pattern.test(text)) throw new Error(`The bindings of minijinja-js no longer match ${pattern}.`);
  return text.replace(pattern, replacement);
}

/** minijinja's bindings as a function, which engine-bindings.d.ts describes. @returns {string} */
function bindings() {
  let code = readFileSync(require.resolve("minijinja-js"), "utf8");
  code = replaceOrThrow(code, /^const \{ TextEncoder, TextDecoder \} = require.*/m, "");
  code = replaceOrThrow(
    code,
    /^const path = require.*\bnew WebAssembly\.Instance\(.*?\);/ms,
    "const wasmInstance = instantiate(imports);",
  );
  // A panic would be printed, and a finalizer would call into an instance that has trapped.
  return `export function bindMinijinja(instantiate, TextDecoder) {
const module = { exports: {} }, console = { error() {} }, FinalizationRegistry = undefined;
${code}
return module.exports.Environment;
}`;
}

/** Also vitest's global set-up. @returns {void} */
export default function buildEngine() {
  const { version, author, license, homepage } = require("minijinja-js/package.json");
  const notice = `/*! minijinja-js ${version}, by ${author} (${homepage}), changed to load without files and to keep limits.
Licensed under ${license}: https://www.apache.org/licenses/LICENSE-2.0 */`;
  writeFileSync(new URL("engine-bindings.js", folder), `${notice}\n${bindings()}\n`);

  // It goes on a command line, which Windows limits to 32,767 characters.
  const { outputFiles } = buildSync({
    entryPoints: [fileURLToPath(new URL("engine-program.ts", folder))],
    bundle: true,
    minify: true,
    write: false,
    platform: "node",
  });
  const wasm = readFileSync(require.resolve("minijinja-js/dist/node/minijinja_js_bg.wasm"));
  const lines = [
    notice,
    `export const program = ${JSON.stringify(outputFiles[0]?.text)};`,
    `export const gzippedWasm = "${gzipSync(wasm).toString("base64")}";`,
  ];
  writeFileSync(new URL("engine-assets.js", folder), `${lines.join("\n")}\n`);
}
