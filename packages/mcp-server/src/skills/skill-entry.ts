// A skill's entry in the extension: its header, and the digest and size of each file.

import { createHash } from "node:crypto";
import { abortable, errorMessage, SaddleryError } from "@saddlery/contracts";
import { capDelay } from "@saddlery/contracts/internal";
import {
  MAX_SKILL_BYTES,
  MAX_SKILL_FILES,
  type PublishedSkill,
  reportFileLeftOut,
  type SkillsContext,
} from "./published-skill.js";
import { remoteEntry } from "./remote-skill.js";
import { fileUri, SKILL_FILE } from "./skill-uri.js";

const TIMEOUT_MS = 10_000;

interface FileEntry {
  uri: string;
  digest: string;
  size: number;
}

export interface SkillEntry {
  uri: string;
  frontmatter: Record<string, unknown>;
  resources: FileEntry[];
}

function fileEntry(uri: string, bytes: Uint8Array): FileEntry {
  return { uri, digest: `sha256:${createHash("sha256").update(bytes).digest("hex")}`, size: bytes.length };
}

/**
 * Builds a skill's entry, keeping only one file in memory at a time. An unreadable file is left out, since the client
 * could not read it either.
 */
async function readEntry(
  context: SkillsContext,
  target: PublishedSkill,
  signal: AbortSignal,
): Promise<SkillEntry> {
  const { maxSkillFiles = MAX_SKILL_FILES, maxSkillBytes = MAX_SKILL_BYTES } = context.options;
  const { skill, address } = target;
  const tooLarge = (limit: string): Error =>
    new SaddleryError("skill-too-large", `The skill "${skill.name}" is over the limit of ${limit}.`);
  const tooManyBytes = (): Error => tooLarge(`${maxSkillBytes} bytes (maxSkillBytes)`);

  const paths = await target.paths(signal);
  if (paths.length + 1 > maxSkillFiles) throw tooLarge(`${maxSkillFiles} files (maxSkillFiles)`);
  const { frontmatter, bytes } = await target.document(signal);
  const uri = fileUri(address.root, SKILL_FILE);
  const resources = [fileEntry(uri, bytes)];
  let total = bytes.length;
  for (const path of paths) {
    if (total > maxSkillBytes) break;
    try {
      const file = fileEntry(fileUri(address.root, path), await target.read(path, signal));
      resources.push(file);
      total += file.size;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof SaddleryError && error.code === "file-too-large") throw tooManyBytes();
      reportFileLeftOut(context, skill, `"${path}" could not be read. ${errorMessage(error)}`);
    }
  }
  if (total > maxSkillBytes) throw tooManyBytes();
  return { uri, frontmatter, resources };
}

/** Runs work on one skill, and gives up on a source that hangs. */
export async function inTime<Result>(
  { options: { skillTimeoutMs = TIMEOUT_MS } }: SkillsContext,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const limit = new AbortController();
  const giveUp = (): void =>
    limit.abort(
      new SaddleryError("skill-timeout", `Reading it took over ${skillTimeoutMs} ms (skillTimeoutMs).`),
    );
  const timer = setTimeout(giveUp, capDelay(skillTimeoutMs));
  const signal = AbortSignal.any([outer, limit.signal]);
  try {
    return await abortable(work(signal), signal);
  } finally {
    clearTimeout(timer);
  }
}

/** Rejects for a skill that is over a limit, or whose SKILL.md cannot be read. */
export function entryOf(
  context: SkillsContext,
  target: PublishedSkill,
  signal: AbortSignal,
): Promise<SkillEntry> {
  const { remote } = target.skill;
  return inTime(context, signal, (limited) =>
    remote ? remoteEntry(target, remote, limited) : readEntry(context, target, limited),
  );
}
