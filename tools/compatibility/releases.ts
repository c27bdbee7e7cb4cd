// Keeps the surface of each release in a folder named after its version.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import ts from "typescript";
import { repositoryRoot } from "../packages.js";
import { loadDeclarations, ownFiles } from "./declaration-program.js";
import { type Surface, surfaceBreaks } from "./surface.js";

export const releasesFolder: string = join(repositoryRoot, "tools", "released");

/** `surface.json`, in which the paths of `entries` are relative to the release's folder. */
interface StoredSurface extends Omit<Surface, "declarations"> {
  entries: Record<string, string>;
}

/** Throws if the version is recorded already: a new record would accept whatever has broken since. */
export function recordRelease(releases: string, version: string, surface: Surface): void {
  const folder = join(releases, version);
  if (existsSync(folder)) throw new Error(`Release ${version} is recorded already, and is never rewritten.`);

  const { declarations, ...rest } = surface;
  // Git ignores every folder named `dist`.
  const storedPath = (file: string): string =>
    relative(declarations.folder, file).replaceAll(sep, "/").replace("/dist/", "/");
  const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
  const files = new Map<string, string>();
  for (const file of ownFiles(loadDeclarations([declarations], surface.globals)))
    files.set(storedPath(file.fileName), printer.printFile(file));
  const stored: StoredSurface = { entries: mapValues(declarations.entries, storedPath), ...rest };
  files.set("surface.json", `${JSON.stringify(stored, null, 2)}\n`);

  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** What `today` breaks in each recorded release. Throws if there is none, which would let anything pass. */
export function releaseBreaks(releases: string, today: Surface): string[] {
  const versions = readdirSync(releases, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);
  if (versions.length === 0) throw new Error(`No release is recorded in ${releases}.`);
  return versions.flatMap((version) =>
    surfaceBreaks(readRelease(join(releases, version)), today).map((line) => `Breaks ${version}: ${line}`),
  );
}

function readRelease(folder: string): Surface {
  const { entries, ...rest }: StoredSurface = JSON.parse(readFileSync(join(folder, "surface.json"), "utf8"));
  return { declarations: { folder, entries: mapValues(entries, (path) => join(folder, path)) }, ...rest };
}

function mapValues(
  record: Record<string, string>,
  change: (value: string) => string,
): Record<string, string> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
