// The access check for skills. Every route to a skill's text or files goes through it.
import { abortable, type Diagnostic, SaddleryError } from "@saddlery/contracts";
import { type CatalogSkill, skillFilePath, skillLocation } from "@saddlery/skills-core";
import type { ActivateOptions, SkillPolicy, SkillSessionOptions } from "../types.js";

type Invoker = NonNullable<ActivateOptions["by"]>;
type Decision = Awaited<ReturnType<SkillPolicy["check"]>>;
type ReadOptions = { signal?: AbortSignal; maxBytes?: number };
type ListOptions = { signal?: AbortSignal; onGap?(reason: string): void };

export interface Access {
  /**
   * Rejects with `skill-forbidden` if the policy refuses the skill. `wasGated` means that a registry has already asked
   * the user, if a rule required it.
   */
  requireSkill(skill: CatalogSkill, by: Invoker, wasGated?: boolean): Promise<void>;
  /**
   * Returns the reason of an ask rule that matches a server's skill only under a name that a registry does not check.
   */
  askedUnderOtherName(skill: CatalogSkill): Promise<string | undefined>;
  /** Normalizes the path and reads it from the skill. Rejects with the reason if the file may not be read. */
  readFile(skill: CatalogSkill, path: string, by: Invoker, options?: ReadOptions): Promise<Uint8Array>;
  /** Those of a skill's files that `readFile` lets through. */
  filesOf(skill: CatalogSkill, by: Invoker, options?: ListOptions): Promise<string[]>;
  /** Brings `denied` up to date for these skills. */
  screen(skills: readonly CatalogSkill[]): Promise<void>;
  /** The names of the skills that a rule denies by name, as of the last `screen`. The same set until that changes. */
  denied(): ReadonlySet<string>;
}

/**
 * Whether a denial is about this skill in particular. A rule without a pattern only hides the skill tool from the
 * model, and does not stop the host from loading skills.
 */
const deniesByName = ({ decision, rule }: Decision): boolean =>
  decision === "deny" && (rule?.includes("(") ?? true);

function refuses(outcome: Decision, by: Invoker, wasGated: boolean): boolean {
  if (by === "host") return deniesByName(outcome);
  // An "ask" rule refuses only the model, and only if no registry has asked already. A user who types the command
  // has consented by doing so.
  const needsAnswer = by === "model" && !wasGated && outcome.decision === "ask" && outcome.rule !== undefined;
  return outcome.decision === "deny" || needsAnswer;
}

/**
 * Makes a path relative to the skill's folder. A skill's text may prefix it with the skill's location or server URI.
 */
function relativePath(skill: CatalogSkill, path: string): string {
  const location = `${skillLocation(skill)}/`;
  if (path.startsWith(location)) return path.slice(location.length);
  const folder = skill.remote?.uri.replace(/[^/]*$/, "");
  if (!folder || !path.startsWith(folder)) return path;
  try {
    return decodeURIComponent(path.slice(folder.length));
  } catch {
    return path.slice(folder.length);
  }
}

export function denialOf({ name, path, remote, placeName }: CatalogSkill): Diagnostic {
  const message = `A permission rule denies the skill "${name}", so it is not offered.`;
  return { code: "skill-denied", severity: "info", path: remote ? placeName : path, message };
}

export function createAccess({ policy: given, toolName = "skill" }: SkillSessionOptions): Access {
  const currentPolicy = (): SkillPolicy | undefined => (typeof given === "function" ? given() : given);
  let screened: { policy?: SkillPolicy; skills?: readonly CatalogSkill[]; done?: Promise<void> } = {};
  let denied: ReadonlySet<string> = new Set();

  async function requireFile(skill: CatalogSkill, path: string, by: Invoker): Promise<string> {
    const file = skillFilePath(relativePath(skill, path));
    if (file === "")
      throw new SaddleryError("file-not-found", `"${path}" names no file. Give a path that the skill lists.`);
    if (skill.folder === undefined) return file;
    const outcome = await currentPolicy()?.check("Read", { file_path: `${skill.folder}/${file}` });
    if (outcome && refuses(outcome, by, false))
      throw new SaddleryError(
        "skill-forbidden",
        `"${file}" of the skill "${skill.name}" may not be read: ${outcome.reason}.`,
      );
    return file;
  }

  /** Checks a skill under each of its names, the listed one first. Other names count only if a rule matches them. */
  async function decisionsOn(
    policy: SkillPolicy | undefined,
    { name, remote }: CatalogSkill,
  ): Promise<Decision[]> {
    if (!policy) return [];
    const decisions = [await policy.check(toolName, { name })];
    for (const other of remote?.names.filter((item) => item !== name) ?? []) {
      const decision = await policy.check(toolName, { name: other });
      if (decision.rule !== undefined) decisions.push(decision);
    }
    return decisions;
  }

  async function findDenied(policy: SkillPolicy | undefined, skills: readonly CatalogSkill[]): Promise<void> {
    const names = new Set<string>();
    for (const skill of policy ? skills : [])
      if ((await decisionsOn(policy, skill)).some(deniesByName)) names.add(skill.name);
    const isCurrent = screened.policy === policy && screened.skills === skills;
    const isSame = names.size === denied.size && [...names].every((name) => denied.has(name));
    if (isCurrent && !isSame) denied = names;
  }

  return {
    async readFile(skill, path, by, options = {}) {
      const { signal, maxBytes } = options;
      if (!skill.readFile)
        throw new SaddleryError("file-not-found", `The skill "${skill.name}" has no files.`);
      const file = await requireFile(skill, path, by);
      signal?.throwIfAborted();
      const reading = signal || maxBytes !== undefined ? skill.readFile(file, options) : skill.readFile(file);
      return abortable(Promise.resolve(reading), signal);
    },
    async requireSkill(skill, by, wasGated = false) {
      const refusal = (await decisionsOn(currentPolicy(), skill)).find((outcome) =>
        refuses(outcome, by, wasGated),
      );
      if (refusal)
        throw new SaddleryError(
          "skill-forbidden",
          `The skill "${skill.name}" is not allowed: ${refusal.reason}.`,
        );
    },
    async askedUnderOtherName(skill) {
      const [listed, ...others] = await decisionsOn(currentPolicy(), skill);
      const isAsked = ({ decision, rule }: Decision): boolean => decision === "ask" && rule !== undefined;
      return listed && isAsked(listed) ? undefined : others.find(isAsked)?.reason;
    },
    async filesOf(skill, by, options = {}) {
      const files = (await abortable(Promise.resolve(skill.files?.(options)), options.signal)) ?? [];
      const outcomes = await Promise.allSettled(files.map((file) => requireFile(skill, file, by)));
      return files.filter((_, index) => outcomes[index]?.status === "fulfilled");
    },
    async screen(skills) {
      const policy = currentPolicy();
      if (screened.policy !== policy || screened.skills !== skills) {
        screened = { policy, skills };
        screened.done = findDenied(policy, skills);
      }
      await screened.done;
    },
    denied: () => denied,
  };
}
