// Reads another tool's settings files, for the switches and lists that bear on skills, instructions and rules.
import type { ScopedPlace } from "@saddlery/clients";
import { type Diagnostic, errorMessage, isDeeperThan, isRecord, SaddleryError } from "@saddlery/contracts";
import { type Files, trustsHome } from "../files/files.js";
import { type FoundPlace, type PlaceFinder, placeFinder } from "../paths/places.js";

const MAX_PROJECT_BYTES = 1024 * 1024;
const MAX_USER_BYTES = 64 * 1024 * 1024;
const MAX_DEPTH = 200;

/** One of a client's settings files that exists. */
export interface ClientSettingsFile extends FoundPlace {
  scope: ScopedPlace["scope"];
  /** The value at some keys, if the file has one. */
  get(...keys: readonly string[]): unknown;
  /** True if the file has no comments or trailing commas. Some clients skip a file that has them. */
  isPlainJson?: boolean;
  /** Why the file could not be read. `get` then finds nothing, though the file may hold a switch or a deny rule. */
  fault?: Diagnostic;
}

/** Reports only the line, since the parser's own message can quote the file, which may hold secrets. */
const invalid = (path: string, line: number | undefined): SaddleryError =>
  new SaddleryError("config-invalid", `${path} cannot be parsed${line ? ` at line ${line}` : ""}. Mend it.`);

async function parseToml(path: string, text: string): Promise<unknown> {
  const toml = await import("smol-toml");
  try {
    return toml.parse(text, { integersAsBigInt: "asNeeded" });
  } catch (error) {
    throw invalid(path, error instanceof toml.TomlError ? error.line : undefined);
  }
}

async function parseJsonWithComments(path: string, text: string): Promise<unknown> {
  const jsonc = await import("jsonc-parser");
  const errors: Parameters<typeof jsonc.parse>[1] = [];
  const value: unknown = jsonc.parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw invalid(path, text.slice(0, errors[0].offset).split(/\r\n|\r|\n/).length);
  return value ?? {};
}

async function parse(path: string, text: string): Promise<{ data: unknown; isPlainJson: boolean }> {
  if (path.endsWith(".toml")) return { data: await parseToml(path, text), isPlainJson: false };
  try {
    return { data: JSON.parse(text), isPlainJson: true };
  } catch {
    return { data: await parseJsonWithComments(path, text), isPlainJson: false };
  }
}

async function contentOf(
  files: Files,
  path: string,
  maxBytes: number,
): Promise<Pick<ClientSettingsFile, "get" | "isPlainJson"> | undefined> {
  const text = files.readText(path, { maxBytes });
  if (text === undefined) return undefined;
  const { data, isPlainJson } = await parse(path, text);
  if (!isRecord(data)) throw new SaddleryError("config-invalid", `${path} must hold an object. Mend it.`);
  if (isDeeperThan(data, MAX_DEPTH))
    throw new SaddleryError(
      "config-too-deep",
      `${path} is nested deeper than the limit of ${MAX_DEPTH} levels.`,
    );
  return { get: (...keys) => valueAt(data, keys), isPlainJson };
}

function valueAt(data: unknown, keys: readonly string[]): unknown {
  return keys.reduce(
    (value, key) => (isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    data,
  );
}

function faultAt(path: string, error: unknown): Diagnostic {
  if (error instanceof SaddleryError)
    return { code: error.code, severity: "error", path, message: error.message };
  return { code: "config-invalid", severity: "error", path, message: `${path}: ${errorMessage(error)}` };
}

/**
 * Reads the files at some places, such as a profile's `settings`, in their order. Call it inside `readFiles`.
 * Calls that share one `find` look for the project once.
 */
export async function readClientSettings(
  files: Files,
  places: readonly ScopedPlace[] = [],
  find: PlaceFinder = placeFinder(files.workspace),
): Promise<ClientSettingsFile[]> {
  const candidates = places.flatMap((place) =>
    find(place).map((found) => ({ ...found, scope: place.scope })),
  );
  // In the home folder, a "project" file is the user's own.
  const notProjects = new Set(candidates.filter(({ scope }) => scope !== "project").map(({ path }) => path));
  const read: ClientSettingsFile[] = [];
  const seen = new Set<string>();
  for (const candidate of candidates) {
    const { path } = candidate;
    if (candidate.scope === "project" && notProjects.has(path)) continue;
    if (seen.has(path)) continue;
    seen.add(path);
    const scope = trustsHome(files.workspace) ? candidate.scope : "project";
    try {
      const content = await contentOf(files, path, scope === "project" ? MAX_PROJECT_BYTES : MAX_USER_BYTES);
      if (content) read.push({ ...candidate, scope, ...content });
    } catch (error) {
      read.push({ ...candidate, scope, get: () => undefined, fault: faultAt(path, error) });
    }
  }
  return read;
}
