import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { listPackages, repositoryRoot } from "../../packages.js";

/**
 * Lays out the built packages and this folder's programs as a user's app, and gives its folder. Inside the
 * repository, esbuild and Bun would follow tsconfig.json to the sources instead.
 */
export function install(scratch: string): string {
  const app = join(scratch, "installed", "app");
  cpSync(fileURLToPath(new URL(".", import.meta.url)), app, { recursive: true });
  for (const { folder, manifest } of listPackages()) {
    for (const entry of ["package.json", "dist"])
      cpSync(join(folder, entry), join(app, "node_modules", manifest.name, entry), { recursive: true });
  }
  // Third-party dependencies are found one folder further up.
  symlinkSync(join(repositoryRoot, "node_modules"), join(app, "..", "node_modules"), "junction");
  return app;
}
