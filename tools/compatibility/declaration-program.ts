import { resolve, sep } from "node:path";
import ts from "typescript";
import { throwOn } from "../declarations.js";
import { repositoryRoot } from "../packages.js";
import { isExternal } from "./type-kinds.js";

/** The `.d.ts` files of one version of the packages. */
export interface Declarations {
  /** Holds all of the files. */
  folder: string;
  /** The absolute path of the file for each specifier, such as `@saddlery/contracts/tokens`. */
  entries: Record<string, string>;
}

const OPTIONS: ts.CompilerOptions = {
  strict: true,
  target: ts.ScriptTarget.ES2023,
  lib: ["lib.es2023.d.ts"],
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  typeRoots: [resolve(repositoryRoot, "node_modules", "@types")],
};

/**
 * Loads several versions into one compiler, each importing its own packages. `globals` names the `@types`
 * that they take for granted. Throws if a file does not compile: a type that cannot be found would fit anything.
 */
export function loadDeclarations(versions: Declarations[], globals: string[]): ts.Program {
  const options = { ...OPTIONS, types: globals };
  const host = ts.createCompilerHost(options);
  host.resolveModuleNameLiterals = (literals, importer) => {
    const version = versions.find(({ folder }) => resolve(importer).startsWith(folder + sep));
    return literals.map(({ text }) => {
      const resolvedFileName = version?.entries[text];
      if (resolvedFileName) return { resolvedModule: { resolvedFileName, extension: ts.Extension.Dts } };
      return ts.resolveModuleName(text, importer, options, host);
    });
  };
  const roots = versions.flatMap(({ entries }) => Object.values(entries));
  const program = ts.createProgram(roots, options, host);
  throwOn([
    ...program.getOptionsDiagnostics(),
    ...ownFiles(program).flatMap((file) => [
      ...program.getSyntacticDiagnostics(file),
      ...program.getSemanticDiagnostics(file),
    ]),
  ]);
  return program;
}

/** The entry points, and the files of ours that they import. */
export function ownFiles(program: ts.Program): ts.SourceFile[] {
  return program.getSourceFiles().filter((file) => !isExternal(file));
}
