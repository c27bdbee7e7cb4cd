import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { listPackages, repositoryRoot } from "./packages.js";

/** The named packages, and all of ours that they need. */
export function withDependencies(names: string[]): string[] {
  const packages = listPackages();
  const all = new Set(names);
  for (const name of all) {
    const found = packages.find((item) => item.name === name);
    if (!found)
      throw new Error(
        `There is no package "${name}". There are: ${packages.map((item) => item.name).join(", ")}.`,
      );
    for (const dependency of Object.keys(found.manifest.dependencies ?? {}))
      if (dependency.startsWith("@saddlery/")) all.add(dependency.slice("@saddlery/".length));
  }
  return [...all];
}

/** Packs built packages into a folder. Gives each one's tarball. */
export function pack(names: string[], folder: string): Map<string, string> {
  mkdirSync(folder, { recursive: true });
  const args = [
    "pack",
    "--json",
    "--pack-destination",
    folder,
    ...names.map((name) => `--workspace=packages/${name}`),
  ];
  const packed: { name: string; filename: string }[] = JSON.parse(
    execFileSync("npm", args, { cwd: repositoryRoot, encoding: "utf8", shell: process.platform === "win32" }),
  );
  return new Map(
    packed.map(({ name, filename }) => [name.slice("@saddlery/".length), join(folder, filename)]),
  );
}
