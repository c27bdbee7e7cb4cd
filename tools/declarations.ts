import { join } from "node:path";
import ts from "typescript";
import { listPackages, repositoryRoot } from "./packages.js";

export function compilerOptions(): ts.CompilerOptions {
  const { config } = ts.readConfigFile(join(repositoryRoot, "tsconfig.json"), ts.sys.readFile);
  return ts.parseJsonConfigFileContent(config, ts.sys, repositoryRoot).options;
}

export function throwOn(diagnostics: readonly ts.Diagnostic[]): void {
  if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost({})));
}

/** Declares all packages in one compiler run; tsup's own `dts` would start a compiler for each. `file` is below `src`. */
export function emitDeclarations(write: (name: string, file: string, text: string) => void): void {
  const sources = listPackages().flatMap(({ manifest, sources: own }) => (manifest.exports ? own : []));
  const program = ts.createProgram(sources, {
    ...compilerOptions(),
    noEmit: false,
    declaration: true,
    emitDeclarationOnly: true,
  });
  const { diagnostics } = program.emit(undefined, (path, text) => {
    const [, name = "", file = ""] = /.*\/packages\/([^/]+)\/src\/(.*)/.exec(path) ?? [];
    write(name, file, text);
  });
  throwOn(diagnostics);
}
