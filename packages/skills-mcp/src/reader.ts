// Reads a skill's files from its server, and verifies them against the skill's entry before returning any bytes.
import { isRecord, SaddleryError } from "@saddlery/contracts";
import { type Skill, skillFilePath } from "@saddlery/skills-core";
import { filesBelow } from "./directory.js";
import { digestOf, type Entry, type ListedFile, quoted } from "./entry.js";
import { bodyUnder } from "./header.js";
import { isUnknownUri, type SkillServer } from "./skill-server.js";
import { canonical, SKILL_FILE, uriIn } from "./uris.js";

type Reader = Required<Pick<Skill, "body" | "files" | "readFile">>;
type ReadOptions = Parameters<Reader["readFile"]>[1];

function bytesIn({ contents }: Record<string, unknown>, uri: string): Uint8Array | undefined {
  const all = Array.isArray(contents) ? contents.filter(isRecord) : [];
  // A server may spell the URI otherwise in its answer.
  const content = all.length === 1 ? all[0] : all.find((item) => canonical(item.uri) === canonical(uri));
  if (typeof content?.text === "string") return new TextEncoder().encode(content.text);
  return typeof content?.blob === "string" ? Buffer.from(content.blob, "base64") : undefined;
}

function mismatch(bytes: Uint8Array, { size, digest }: ListedFile): string | undefined {
  if (bytes.length !== size) return `it has ${bytes.length} bytes, where the server listed ${size}`;
  return digestOf(bytes) === digest ? undefined : "its digest is not the one that the server listed";
}

/** Creates a reader that is bound to this `entry` for good. A changed skill becomes a new skill, with a new reader. */
export function createReader(server: SkillServer, entry: Entry, name: string): Reader {
  const label = `the skill "${name}" from the MCP server "${server.name}"`;

  /**
   * Builds the error for a failed read. It fetches the entry again, to tell a skill that was updated from one whose
   * files do not match its entry.
   */
  async function failure(path: string, fault: string, signal?: AbortSignal): Promise<SaddleryError> {
    const hasChanged = await server.refresh(entry, signal);
    const problem = `${quoted(path)} of ${label} was not read: ${fault}.`;
    if (hasChanged)
      return new SaddleryError(
        "skill-changed",
        `${problem} The skill has changed or is gone. Load it again.`,
      );
    return new SaddleryError("skill-unverified", `${problem} Nothing of it was used.`);
  }

  async function fetchBytes(
    path: string,
    { signal, maxBytes = server.limits.maxBytes }: ReadOptions = {},
  ): Promise<Uint8Array> {
    const listed = entry.files?.find((file) => file.path === path);
    if (entry.files && !listed) throw await failure(path, "it is not among the skill's files", signal);
    const uri = listed?.uri ?? (path === SKILL_FILE ? entry.uri : uriIn(entry.folder, path));
    const result = await server.request("resources/read", { uri }, signal).catch(async (error: unknown) => {
      throw isUnknownUri(error) ? await failure(path, "the server does not have it", signal) : error;
    });
    const bytes = bytesIn(result, uri);
    if (!bytes) throw await failure(path, "the server's answer does not hold it", signal);
    const fault = listed && mismatch(bytes, listed);
    if (fault) throw await failure(path, fault, signal);
    if (bytes.length > maxBytes)
      throw new SaddleryError(
        "file-too-large",
        `${quoted(path)} of ${label} is over the limit of ${maxBytes} bytes (maxBytes).`,
      );
    return bytes;
  }

  async function readSkillFile(options: ReadOptions): Promise<{ bytes: Uint8Array; body: string }> {
    const bytes = await fetchBytes(SKILL_FILE, options);
    const body = await bodyUnder(entry.header, bytes);
    if (body !== undefined) return { bytes, body };
    throw await failure(SKILL_FILE, "its header is not the one that the server listed", options?.signal);
  }

  return {
    body: async (options) => (await readSkillFile(options)).body,
    async readFile(given, options) {
      const path = skillFilePath(given);
      return path === SKILL_FILE ? (await readSkillFile(options)).bytes : fetchBytes(path, options);
    },
    async files({ signal, onGap } = {}) {
      const isOther = (path: string): boolean => path !== SKILL_FILE;
      if (entry.files) return entry.files.map(({ path }) => path).filter(isOther);
      if (!server.canReadDirectories()) return [];
      const paths = await filesBelow(entry.folder, {
        read: (params) => server.request("resources/directory/read", params, signal),
        maxFiles: server.limits.maxFiles,
        onGap,
      });
      return paths.filter(isOther);
    },
  };
}
