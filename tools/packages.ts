import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export interface Manifest {
  name: string;
  exports?: Record<string, string>;
  bin?: Record<string, string>;
  dependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

export interface Package {
  /** Without the scope. */
  name: string;
  folder: string;
  manifest: Manifest;
  /** Absolute paths of the shipped TypeScript files. */
  sources: string[];
}

export const repositoryRoot: string = fileURLToPath(new URL("..", import.meta.url));

export function listPackages(root: string = repositoryRoot): Package[] {
  return readdirSync(join(root, "packages")).map((name) => {
    const folder = join(root, "packages", name);
    return {
      name,
      folder,
      manifest: JSON.parse(readFileSync(join(folder, "package.json"), "utf8")),
      sources: readdirSync(join(folder, "src"), { recursive: true, encoding: "utf8" })
        .filter((file) => file.endsWith(".ts") && !/\.test(-d)?\.ts$/.test(file))
        .map((file) => join(folder, "src", file)),
    };
  });
}
