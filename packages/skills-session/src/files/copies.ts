// Copies of skills' files, in a place where the agent can run them.
import { abortable, SaddleryError } from "@saddlery/contracts";
import { type CatalogSkill, skillFilePath } from "@saddlery/skills-core";
import type { Access } from "../access/access.js";
import type { SkillFileWriter } from "../types.js";
import { hexOf, requireBytes } from "./content.js";

const MAX_FILES = 5000;
const MAX_BYTES = 128 * 1024 * 1024;
const FILES_AT_ONCE = 8;
const HASH_LENGTH = 16;

export interface FileCopies {
  /** Writes the files that the model may read, unless this session has written the same ones. Gives their folder. */
  write(skill: CatalogSkill, files: string[], signal?: AbortSignal): Promise<string>;
  /** The skill with its latest copy as its folder, if it has one. */
  located(skill: CatalogSkill): CatalogSkill;
  /** A path in a copy of the skill, made relative. Any other path stays as it is. */
  relativePath(skill: CatalogSkill, path: string): string;
}

interface ReadFile {
  path: string;
  bytes: Uint8Array;
  hash: string;
}

async function hashOf(bytes: Uint8Array): Promise<string> {
  return hexOf(new Uint8Array(await crypto.subtle.digest("SHA-256", new Uint8Array(bytes))));
}

/** Maps items in concurrent batches. On a failure, it lets the current batch finish, starts no other, and rejects. */
async function inBatches<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += FILES_AT_ONCE) {
    for (const outcome of await Promise.allSettled(items.slice(start, start + FILES_AT_ONCE).map(work))) {
      if (outcome.status === "rejected") throw outcome.reason;
      results.push(outcome.value);
    }
  }
  return results;
}

const isScript = (bytes: Uint8Array): boolean => hexOf(bytes.subarray(0, 2)) === "2321"; // "#!"

export function createFileCopies(writer: SkillFileWriter, access: Access): FileCopies {
  const { maxFiles = MAX_FILES, maxBytes = MAX_BYTES } = writer;
  if (typeof writer.folder !== "string" || !/^([\\/]|[A-Za-z]:[\\/])/.test(writer.folder))
    throw new SaddleryError(
      "option-invalid",
      `The folder of the file writer "${writer.name}" must be an absolute path; got ${JSON.stringify(writer.folder)}.`,
    );
  const root = writer.folder.replace(/[\\/]$/, "");
  const written = new Set<string>();
  const latest = new Map<string, string>();

  // A skill's name is untrusted, and ends up in paths and shell commands.
  const prefixOf = ({ name }: CatalogSkill): string =>
    `${root}/${name.replace(/[^\w-]/g, "_").slice(0, 64)}-`;

  async function readAll(skill: CatalogSkill, paths: string[], signal?: AbortSignal): Promise<ReadFile[]> {
    if (paths.length > maxFiles)
      throw new SaddleryError(
        "skill-too-large",
        `It has ${paths.length} files, over the limit of ${maxFiles} (maxFiles).`,
      );
    let size = 0;
    return inBatches(paths, async (path) => {
      const bytes = requireBytes(await access.readFile(skill, path, "model", { signal, maxBytes }), path);
      size += bytes.length;
      if (size > maxBytes)
        throw new SaddleryError(
          "skill-too-large",
          `Its files pass the limit of ${maxBytes} bytes (maxBytes).`,
        );
      return { path, bytes, hash: await hashOf(bytes) };
    });
  }

  return {
    async write(skill, listed, signal) {
      const paths = [...new Set(listed.map(skillFilePath))].sort();
      const files = await readAll(skill, paths, signal);
      // Name the copy by its content hash, so it never holds a file since removed or denied, or overwrites another
      // copy.
      const manifest = JSON.stringify([skill.name, files.map(({ path, hash }) => [path, hash])]);
      const folder =
        prefixOf(skill) + (await hashOf(new TextEncoder().encode(manifest))).slice(0, HASH_LENGTH);
      const unwritten = written.has(folder) ? [] : files;
      const writing = inBatches(unwritten, async ({ path, bytes }) => {
        signal?.throwIfAborted();
        await writer.writeFile(`${folder}/${path}`, bytes, { executable: isScript(bytes), signal });
      });
      await abortable(writing, signal);
      written.add(folder);
      latest.set(skill.name, folder);
      return folder;
    },
    located: (skill) => ({ ...skill, folder: latest.get(skill.name) ?? skill.folder }),
    relativePath(skill, path) {
      const prefix = prefixOf(skill);
      const isInCopy = path.startsWith(prefix) && path[prefix.length + HASH_LENGTH] === "/";
      return isInCopy ? path.slice(prefix.length + HASH_LENGTH + 1) : path;
    },
  };
}
