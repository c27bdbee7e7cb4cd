// The names and `skill://` URIs under which skills are served.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import type { Skill } from "@saddlery/skills-core";
import { invalidParams } from "../errors.js";

export const SKILL_FILE = "SKILL.md";

const SCHEME = "skill://";
const VALID_NAME = /^[a-z0-9]+(?:-[a-z0-9]+)*$/;
const MAX_NAME_LENGTH = 64;
/**
 * The prefix for the URIs of renamed skills. It cannot clash with another skill's URI, since no valid name has a dot.
 */
const RENAMED = "renamed.";

/** Where a skill is served. */
export interface SkillAddress {
  /** Valid by the Agent Skills standard, and the last step of `root`. */
  name: string;
  /** The URI of its folder. */
  root: string;
}

/** Converts a name to the closest valid one. If letters are lost, part of `hash` is appended to keep it distinct. */
function validName(name: string, hash: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const slug = plain.match(/[a-z0-9]+/g)?.join("-") ?? "";
  const isWhole = slug !== "" && slug.length <= MAX_NAME_LENGTH && !/(?![a-z0-9])[\p{L}\p{N}]/u.test(plain);
  if (isWhole) return slug;
  const suffix = `-${hash.slice(0, 8)}`;
  return (slug.slice(0, MAX_NAME_LENGTH - suffix.length).replace(/-$/, "") || "skill") + suffix;
}

function hashOf(name: string): string {
  return createHash("sha256").update(Buffer.from(name, "utf16le")).digest("hex").slice(0, 16);
}

/**
 * Computes a skill's served name and URI from its name alone, so that no other skill can change or take over the URI.
 */
export function addressOf(name: string): SkillAddress {
  if (name.length <= MAX_NAME_LENGTH && VALID_NAME.test(name)) return { name, root: SCHEME + name };
  const hash = hashOf(name);
  const valid = validName(name, hash);
  return { name: valid, root: `${SCHEME}${RENAMED}${hash}/${valid}` };
}

/**
 * Like `addressOf`, for any skill. A pooled server's skill is passed on unchanged, so its folder must be named after
 * the `name` in its header.
 */
export function addressOfSkill({ name, remote }: Pick<Skill, "name" | "remote">): SkillAddress {
  if (!remote) return addressOf(name);
  const own = String(remote.header.name);
  return { name: own, root: `${SCHEME}${RENAMED}${hashOf(name)}/${encodeURIComponent(own)}` };
}

export function fileUri(root: string, path: string): string {
  return [root, ...path.split("/").map(encodeURIComponent)].join("/");
}

function stepsOf(uri: string): string[] {
  const malformed = (): Error => invalidParams(`There is no resource ${uri}. They are ${SCHEME}NAME/FILE.`);
  if (!uri.startsWith(SCHEME)) throw malformed();
  try {
    return uri.slice(SCHEME.length).split("/").map(decodeURIComponent);
  } catch {
    throw malformed();
  }
}

/**
 * Splits a URI into the catalog's name for its skill and the path within that skill. A URI may also start with any
 * catalog name or alias, so the returned name need not be in `skills`.
 */
export function parseUri(
  uri: string,
  skills: Pick<Skill, "name" | "remote">[],
): { name: string; path: string } {
  const steps = stepsOf(uri);
  const [first = "", second = ""] = steps;
  const root = `${SCHEME}${first}/${encodeURIComponent(second)}`;
  const renamed = first.startsWith(RENAMED) && skills.find((skill) => addressOfSkill(skill).root === root);
  if (renamed) return { name: renamed.name, path: steps.slice(2).join("/") };
  return { name: first, path: steps.slice(1).join("/") };
}
