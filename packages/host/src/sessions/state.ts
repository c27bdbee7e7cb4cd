// The format of a saved session.
import { createHash } from "node:crypto";
import type { PromptState } from "@saddlery/agents-md";
import { isRecord, SaddleryError } from "@saddlery/contracts";
import type { Role } from "@saddlery/roles";
import type { InlineSkill } from "@saddlery/skills-core";
import type { SkillSessionState } from "@saddlery/skills-session";
import type { RegistryState, RegistryViewOptions } from "@saddlery/tool-registry";
import type { SessionOptions, SessionState } from "../types.js";
import type { FixedPromptState } from "./fixed-prompt.js";

const VERSION = 1;

/** The session options that are saved in a state. The others are functions, or apply to a single request. */
const KEPT_OPTIONS = [
  "role",
  "skills",
  "flow",
  "task",
  "model",
  "skillDirs",
  "agentDirs",
  "inlineSkills",
] as const;

/** Hashes of a session's skills and servers. A resumed session compares them to detect changes. */
export interface Fingerprints {
  /** The names and descriptions of all its skills. */
  listing: string;
  /** The text and the tools of each active skill, by name. */
  bodies: [string, string][];
  /** The config of each server with its secrets hidden, by name. */
  servers: [string, string][];
}

/** What a role, or a parent, keeps from a session. */
export type Limits = Pick<RegistryViewOptions, "allowedTools" | "disallowedTools"> &
  Pick<Role, "skills" | "servers">;

/** What a state holds. */
export interface Saved {
  id: string;
  options: Pick<SessionOptions, (typeof KEPT_OPTIONS)[number]>;
  limits: Limits[];
  added: InlineSkill[];
  skills: SkillSessionState;
  tools: RegistryState;
  prompt: PromptState;
  fixedPrompt?: FixedPromptState;
  fingerprints: Fingerprints;
}

export function hashOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 32);
}

/** A deep copy of plain data, so that what a caller later does to its own objects does not change a state. */
export function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (!isRecord(value) || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item)])) as T;
}

export function keptOptions(options: SessionOptions): Saved["options"] {
  const given = KEPT_OPTIONS.filter((key) => options[key] !== undefined && options[key] !== null);
  return Object.fromEntries(given.map((key) => [key, copyOf(options[key])]));
}

/**
 * Serializes a session's state, with a version and a checksum. The content is a JSON string so that any database
 * returns it unchanged: Postgres's `jsonb` would reorder an object's keys, and reject a NUL in a tool result. The
 * checksum detects corruption, which could otherwise make a state look like a session without a role.
 */
export function sealState(saved: Saved): SessionState {
  const content = JSON.stringify(saved);
  return { version: VERSION, content, checksum: hashOf(content) };
}

export function openState(state: unknown): Saved {
  const refusal = (reason: string): SaddleryError => new SaddleryError("state-invalid", reason);
  if (typeof state === "string")
    throw refusal("A session's state is an object, and this is text. Give JSON.parse(text).");
  if (!isRecord(state) || typeof state.version !== "number")
    throw refusal("This is not a session's state: it has no version. Give what session.saveState() gave.");
  if (state.version > VERSION)
    throw refusal(
      `This session's state has version ${state.version}, and this Saddlery reads version ${VERSION}. It needs a newer Saddlery.`,
    );
  const { version, content, checksum } = state;
  if (version !== VERSION || typeof content !== "string" || checksum !== hashOf(content))
    throw refusal(
      "This session's state is damaged: it is not as session.saveState() gave it. Use an earlier one, or start a new session.",
    );
  return JSON.parse(content);
}
