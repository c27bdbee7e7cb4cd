// Checks one entry of a server's list of skills.
import { createHash } from "node:crypto";
import { compareText, isRecord, SaddleryError } from "@saddlery/contracts";
import type { RemoteSkill, RemoteSkillFile } from "@saddlery/skills-core";
import { folderOf, pathIn, SKILL_FILE, stepsTo } from "./uris.js";

export const MAX_HEADER_BYTES: number = 64 * 1024;
const MAX_URI_LENGTH = 2048;
const DIGEST = /^sha256:[0-9a-f]{64}$/;
/**
 * The skill names that are accepted. This is wider than the standard's rule, but allows nothing that could pose as a
 * server's prefix or start a new line.
 */
const NAME = /^[\p{L}\p{M}\p{N}_.-]{1,64}$/u;

export interface Limits {
  maxFiles: number;
  maxBytes: number;
}

/** A file with the URI that its server gave it. */
export interface ListedFile extends RemoteSkillFile {
  uri: string;
}

/** An entry that has passed every check. */
export interface Entry extends Pick<RemoteSkill, "uri" | "version" | "header"> {
  name: string;
  description: string;
  /** The canonical URI of its folder. It tells one server's skills apart. */
  folder: string;
  /** Sorted by path. Absent if the server makes the skill on demand. */
  files?: ListedFile[];
}

export const digestOf = (data: Uint8Array | string): string =>
  `sha256:${createHash("sha256").update(data).digest("hex")}`;

/** Quotes a value from a server for a message, truncated and on one line. */
export const quoted = (value: unknown): string => JSON.stringify(String(value).slice(0, 200));

const invalid = (fault: string): SaddleryError => new SaddleryError("skill-invalid", fault);
const tooLarge = (fault: string): SaddleryError => new SaddleryError("skill-too-large", fault);

function readFile(folder: string, resource: unknown): ListedFile {
  const { uri, digest, size } = isRecord(resource) ? resource : {};
  if (typeof uri !== "string") throw invalid("one of its files has no uri");
  const path = pathIn(folder, uri);
  if (path === undefined) throw invalid(`its file ${quoted(uri)} is not in its folder`);
  if (typeof digest !== "string" || !DIGEST.test(digest))
    throw invalid(
      `the digest of its file ${quoted(path)} is not "sha256:" and 64 lowercase hexadecimal digits`,
    );
  if (typeof size !== "number" || !Number.isSafeInteger(size) || size < 0)
    throw invalid(`its file ${quoted(path)} has no size in bytes`);
  return { uri, path, digest, size };
}

function readFiles(folder: string, resources: unknown, { maxFiles, maxBytes }: Limits): ListedFile[] {
  if (!Array.isArray(resources)) throw invalid('its "resources" are neither a list nor "dynamic"');
  if (resources.length > maxFiles)
    throw tooLarge(`it has ${resources.length} files, over the limit of ${maxFiles} (maxFiles)`);
  const files = resources.map((resource) => readFile(folder, resource));
  files.sort((a, b) => compareText(a.path, b.path));
  const repeated = files.find(({ path }, index) => path === files[index - 1]?.path);
  if (repeated) throw invalid(`it lists its file ${quoted(repeated.path)} twice`);
  if (!files.some(({ path }) => path === SKILL_FILE))
    throw invalid(`its files do not include its ${SKILL_FILE}`);
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  if (bytes > maxBytes) throw tooLarge(`it has ${bytes} bytes, over the limit of ${maxBytes} (maxBytes)`);
  return files;
}

/**
 * Hashes a skill's files and its listed header. The header is included because it is what the user is shown, and what
 * grants are taken from.
 */
function versionOf(header: object, files: ListedFile[]): string {
  const sorted = (_key: string, value: unknown): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value;
  return digestOf(JSON.stringify([header, files.map(({ uri, digest }) => [uri, digest])], sorted));
}

/** Validates one entry. Throws a `SaddleryError` whose message is a clause such as "it has no description". */
export function readEntry(value: unknown, limits: Limits): Entry {
  const { uri, frontmatter, resources } = isRecord(value) ? value : {};
  const folder = folderOf(uri);
  if (
    typeof uri !== "string" ||
    folder === undefined ||
    uri.length > MAX_URI_LENGTH ||
    /[\p{Cc}\p{Cf}]/u.test(uri)
  )
    throw invalid(`its uri is not that of a ${SKILL_FILE}`);
  if (!isRecord(frontmatter)) throw invalid('it has no "frontmatter"');
  if (Buffer.byteLength(JSON.stringify(frontmatter)) > MAX_HEADER_BYTES)
    throw tooLarge(`its header is over the limit of ${MAX_HEADER_BYTES} bytes`);
  const { name, description } = frontmatter;
  if (typeof name !== "string" || !NAME.test(name))
    throw invalid("its name is not up to 64 letters, digits and hyphens");
  if (name !== stepsTo(folder).at(-1)) throw invalid(`its name, ${quoted(name)}, is not that of its folder`);
  if (typeof description !== "string") throw invalid("it has no description");

  const entry = { uri, folder, name, description, header: frontmatter as Entry["header"] };
  if (resources === "dynamic") return entry;
  const files = readFiles(folder, resources, limits);
  return { ...entry, files, version: versionOf(frontmatter, files) };
}
