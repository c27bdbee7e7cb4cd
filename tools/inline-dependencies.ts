// Some dependencies break in a user's bundle as they are published: they call `require` for Node's own
// modules, which an ESM bundle lacks, or hide their files behind UMD. A package lists those under
// `devDependencies`, and the build copies them into its output as plain ESM.
import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import type { Plugin } from "esbuild";

const DEPENDENCY_FILE = /^(.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+)[\\/].*\.[cm]?js$/;
const GRAY_MATTER = /[\\/]node_modules[\\/]gray-matter[\\/]/;

/** A comment that bundlers keep, with the licence of the package in `folder`. */
function licenceComment(folder: string): string {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} has no licence file, so it cannot be copied into a package.`);
  return `/*! ${name} ${version}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n*/`;
}

export const inlineDependencies: Plugin = {
  name: "inline-dependencies",
  setup(build) {
    // Identical comments are then written once.
    build.initialOptions.legalComments = "eof";

    // We give gray-matter text and our own YAML engine. Its file reader and its engines, which hold an
    // `eval` and a second YAML parser, are left out.
    build.onResolve({ filter: /^fs$|\/engines$/ }, ({ path, importer }) =>
      GRAY_MATTER.test(importer) ? { path, namespace: "left-out" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "left-out" }, () => ({ contents: "module.exports = {};" }));

    build.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind }) =>
      kind === "require-call" && isBuiltin(path)
        ? { path: path.replace(/^node:/, ""), namespace: "builtin" }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `import builtin from "node:${path}"; module.exports = builtin;`,
    }));

    build.onLoad({ filter: DEPENDENCY_FILE, namespace: "file" }, ({ path }) => ({
      contents: `${readFileSync(path, "utf8")}\n${licenceComment(path.replace(DEPENDENCY_FILE, "$1"))}`,
    }));
  },
};
