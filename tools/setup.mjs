// Installs dependencies when they are missing or older than the lockfile.
// Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

const root = new URL("..", import.meta.url);

/** @type {(path: string) => number} */
const modified = (path) => statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm writes the two files moments apart, in either order.
const SLACK_MS = 5000;

if (modified("node_modules/.package-lock.json") + SLACK_MS < modified("package-lock.json")) {
  const { status } = spawnSync("npm ci --include=dev", { cwd: root, shell: true, stdio: ["ignore", 2, 2] });
  process.exitCode = status ?? 1;
}
if (!process.exitCode) {
  (await import("./build-page.mjs")).default();
  (await import("./build-engine.mjs")).default();
}
