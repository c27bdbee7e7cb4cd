// JavaScript comes from tsup, package by package. Declarations come from one compiler run over all
// sources, because tsup's own `dts` starts a compiler for each package.
import { execSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { listPackages, repositoryRoot } from "./packages.js";

const packages = listPackages();
// turbo restores cached files over what is there, which would keep stale chunks.
for (const { folder } of packages) rmSync(join(folder, "dist"), { recursive: true, force: true });

execSync("turbo run build --output-logs=errors-only --no-update-notifier", {
  cwd: repositoryRoot,
  stdio: "inherit",
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1" },
});

const { config } = ts.readConfigFile(join(repositoryRoot, "tsconfig.json"), ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, repositoryRoot);
const program = ts.createProgram(
  packages.filter(({ manifest }) => manifest.exports).flatMap(({ sources }) => sources),
  { ...options, noEmit: false, declaration: true, emitDeclarationOnly: true },
);
const { diagnostics } = program.emit(undefined, (path, text) =>
  ts.sys.writeFile(path.replace(/(.*\/packages\/[^/]+)\/src\//, "$1/dist/"), text),
);
if (diagnostics.length > 0)
  throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
