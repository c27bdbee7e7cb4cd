// Builds the root package: the command, and every package as `saddlery/<name>`.
import { join, posix } from "node:path";
import { build } from "tsup";
import ts from "typescript";
import { emitDeclarations } from "./declarations.js";
import { emitMeteredWasm } from "./emit-metered-wasm.js";
import { inlineDependencies } from "./inline-dependencies.js";
import { entryPoints, repositoryRoot } from "./packages.js";

const entries = entryPoints();
await build({
  entry: {
    bin: "packages/cli/src/bin.ts",
    ...Object.fromEntries(entries.map(({ specifier, source }) => [specifier, source])),
  },
  format: "esm",
  target: "node20",
  noExternal: [/^@saddlery\//],
  esbuildPlugins: [inlineDependencies, emitMeteredWasm],
  removeNodeProtocol: false,
  clean: true,
  silent: true,
  config: false,
});

const write = (file: string, text: string): void =>
  ts.sys.writeFile(join(repositoryRoot, "dist", "types", file), text);
emitDeclarations((name, file, text) => {
  const top = posix.relative(posix.dirname(`${name}/${file}`), ".");
  write(`${name}/${file}`, text.replace(/"@saddlery\/([^"]+)"/g, `"${top}/$1.js"`));
  if (file === "index.d.ts") write(`${name}.d.ts`, `export * from "./${name}/index.js";\n`);
});
