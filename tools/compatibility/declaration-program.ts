import { dirname, resolve, sep } from "node:path";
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

/** TypeScript's own `lib` files. They never change, and parsing them takes longer than comparing small packages. */
const libraryFiles = new Map<string, ts.SourceFile | undefined>();

function createHost(options: ts.CompilerOptions): ts.CompilerHost {
  const host = ts.createCompilerHost(options);
  const libraryFolder = dirname(ts.getDefaultLibFilePath(options));
  const parse = host.getSourceFile;
  host.getSourceFile = (path, ...rest) => {
    if (dirname(path) !== libraryFolder) return parse(path, ...rest);
    if (!libraryFiles.has(path)) libraryFiles.set(path, parse(path, ...rest));
    return libraryFiles.get(path);
  };
  return host;
}

/**
 * Loads several versions into one compiler, each importing its own packages. `globals` names the `@types`
 * that they take for granted. Throws if a file does not compile: a type that cannot be found would fit anything.
 */
export function loadDeclarations(versions: Declarations[], globals: string[]): ts.Program {
  const options = { ...OPTIONS, types: globals };
  const host = createHost(options);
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
