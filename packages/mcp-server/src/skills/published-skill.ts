// How a skill becomes a list of files and their bytes. Every resource and every manifest is read through here.
import { abortable, callSafely, type Diagnostic, SaddleryError } from "@saddlery/contracts";
import { type CatalogSkill, skillFilePath } from "@saddlery/skills-core";
import type { ServedRegistry, ServedSkills, ServeOptions } from "../types.js";
import { documentOf, type SkillDocument } from "./skill-document.js";
import { skillsForModel, skillToolName } from "./skill-tools.js";
import { addressOfSkill, parseUri, SKILL_FILE, type SkillAddress } from "./skill-uri.js";

/** The limits in the skills extension. Every client accepts a skill that is within them. */
export const MAX_SKILL_FILES = 512;
export const MAX_SKILL_BYTES: number = 16 * 1024 * 1024;

/** What serving skills needs of one client's state. */
export interface SkillsContext {
  skills: ServedSkills;
  registry: ServedRegistry;
  options: ServeOptions;
}

/** A skill that the client may read. Nothing is kept: each call reads what is there now. */
export interface PublishedSkill {
  skill: CatalogSkill;
  address: SkillAddress;
  document(signal: AbortSignal): Promise<SkillDocument>;
  /** Its files other than SKILL.md, each once. */
  paths(signal: AbortSignal): Promise<string[]>;
  read(path: string, signal: AbortSignal): Promise<Uint8Array>;
}

/** Tells the host something about a skill. */
export function report(
  { options }: SkillsContext,
  { path }: CatalogSkill,
  diagnostic: Omit<Diagnostic, "path">,
): void {
  callSafely(() => options.onDiagnostic?.({ ...diagnostic, ...(path !== undefined && { path }) }));
}

export function reportFileLeftOut(context: SkillsContext, skill: CatalogSkill, reason: string): void {
  const message = `Some files of "${skill.name}" are not served: ${reason}`;
  report(context, skill, { code: "skill-files-unserved", severity: "warning", message });
}

async function pathsOf(context: SkillsContext, skill: CatalogSkill, signal: AbortSignal): Promise<string[]> {
  const onGap = (reason: string): void => reportFileLeftOut(context, skill, reason);
  const paths = new Set<string>();
  for (const listed of await context.skills.files(skill.name, { by: "model", signal, onGap })) {
    if (!skill.readFile) onGap("Its source has no readFile().");
    else if (/[\p{Cs}\\]/u.test(listed)) onGap(`No URI can spell ${JSON.stringify(listed)}.`);
    else paths.add(skillFilePath(listed));
  }
  paths.delete(SKILL_FILE);
  return [...paths];
}

function published(context: SkillsContext, skill: CatalogSkill): PublishedSkill {
  const { skills, options } = context;
  const { name } = skill;
  const { maxSkillBytes = MAX_SKILL_BYTES } = options;

  async function document(signal: AbortSignal): Promise<SkillDocument> {
    const body = await skills.body(name, { by: "model", signal });
    const served = await abortable(documentOf(skill, body, signal), signal);
    if (served.changes.length > 0) {
      const message = `To be valid for MCP clients, "${name}" is served with changes: ${served.changes.join("; ")}.`;
      report(context, skill, { code: "skill-header-changed", severity: "warning", message });
    }
    return served;
  }

  return {
    skill,
    address: addressOfSkill(skill),
    document,
    paths: (signal) => pathsOf(context, skill, signal),
    async read(path, signal) {
      if (path === SKILL_FILE && !skill.remote) return (await document(signal)).bytes;
      const maxBytes = Math.max(maxSkillBytes, MAX_SKILL_BYTES);
      return skills.readFile(name, path, { by: "model", signal, maxBytes });
    },
  };
}

/**
 * Throws unless the policy allows the skill without asking. A client's model can read resources freely, so there is
 * no chance to ask.
 */
async function requireAllowed({ skills, registry }: SkillsContext, name: string): Promise<void> {
  const { decision, reason } = await registry.check((await skillToolName(skills)) ?? "skill", { name });
  if (decision !== "allow")
    throw new SaddleryError("skill-forbidden", `The skill "${name}" is not allowed: ${reason}.`);
}

/**
 * Checks that the client may read a skill from `skillsForModel`, and wraps it for serving. Rejects with
 * `skill-forbidden` otherwise.
 */
export async function publish(context: SkillsContext, skill: CatalogSkill): Promise<PublishedSkill> {
  await requireAllowed(context, skill.name);
  if (skill.remote && !skill.remote.files)
    throw new SaddleryError(
      "skill-forbidden",
      `Its server makes "${skill.name}" on demand, so it is not passed on.`,
    );
  return published(context, skill);
}

/**
 * The skill that a URI points into, and the path within it. Rejects with why the client may not have it. There is no
 * `target` if `name` is an alias that was registered with the catalog, which only the session can follow.
 */
export async function resolveUri(
  context: SkillsContext,
  uri: string,
  signal: AbortSignal,
): Promise<{ target?: PublishedSkill; name: string; path: string }> {
  const all = await skillsForModel(context.skills);
  const { name, path } = parseUri(uri, all);
  const skill = all.find((item) => item.name === name) ?? all.find((item) => item.aliases?.includes(name));
  if (skill) return { target: await publish(context, skill), name, path };
  await requireAllowed(context, name);
  // Ask the session for the body, so that it throws the right error if the skill is unknown or withheld.
  await context.skills.body(name, { by: "model", signal });
  return { name, path };
}
