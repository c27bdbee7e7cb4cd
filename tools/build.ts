import { execSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { emitDeclarations } from "./declarations.js";
import { listPackages, repositoryRoot } from "./packages.js";

// turbo restores cached files over what is there, which would keep stale chunks.
for (const { folder } of listPackages()) rmSync(join(folder, "dist"), { recursive: true, force: true });

execSync("turbo run build --output-logs=errors-only --no-update-notifier", {
  cwd: repositoryRoot,
  stdio: "inherit",
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: "1" },
});
emitDeclarations((name, file, text) =>
  ts.sys.writeFile(join(repositoryRoot, "packages", name, "dist", file), text),
);
