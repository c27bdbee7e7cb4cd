// Decides what one client's settings mean for a skill.
import type { ClientProfile, SkillState } from "@saddlery/clients";
import type { Diagnostic } from "@saddlery/contracts";
import type { SkillOverride } from "@saddlery/skills-core";
import { type Files, trustsHome } from "@saddlery/workspace";
import { type Location, shortNameOf } from "../conventions/convention.js";
import { type Candidate, type Rule, rulesOf } from "./rules.js";
import type { SettingsFile } from "./settings.js";

const STRICTNESS: SkillState[] = ["on", "name-only", "user-only", "off"];

export const strictnessOf = (setting: { state: SkillState } | undefined): number =>
  STRICTNESS.indexOf(setting?.state ?? "on");

/** One client's switches. */
export interface ClientSwitches {
  profile: ClientProfile;
  rules: Rule[];
  /** The rules that apply when the project's files are left out. */
  usersRules: Rule[];
}

interface Context {
  files: Files;
  isAll: boolean;
  report(diagnostic: Diagnostic): void;
}

function rulesIn(
  settings: SettingsFile[],
  { skills, title, name }: ClientProfile,
  { files, isAll, report }: Context,
): Rule[] {
  return (skills?.switches ?? []).flatMap((setting) => {
    const ignore = (
      { path }: SettingsFile,
      problem: string,
      severity: Diagnostic["severity"] = "warning",
    ): void =>
      report({
        code: "skill-setting-ignored",
        severity,
        path,
        message: `${setting.key.join(".")} ${problem}.`,
      });
    const stating = settings.filter((file) => file.get(...setting.key) !== undefined).reverse();
    // Where the home folder is not trusted, the user's own file has the project's scope too, and must still count.
    const skipsProject = setting.ignoredInProjects && !isAll && trustsHome(files.workspace);
    const dropped = skipsProject ? stating.filter(({ scope }) => scope === "project") : [];
    for (const file of dropped)
      ignore(file, `has no effect, since ${title ?? name} does not read it from a project's file`);
    return rulesOf(setting, { stating: stating.filter((file) => !dropped.includes(file)), files, ignore });
  });
}

export function switchesOf(
  profile: ClientProfile,
  settings: SettingsFile[],
  context: Context,
): ClientSwitches {
  for (const key of profile.skills?.unsupportedSettings ?? []) {
    for (const { path } of settings.filter((file) => [file.get(...key) ?? []].flat().length > 0)) {
      const message = `${key.join(".")} is not followed, so the skills that it brings are missing.`;
      context.report({
        code: "skill-setting-ignored",
        severity: context.isAll ? "info" : "warning",
        path,
        message,
      });
    }
  }
  const ofUser = settings.filter(({ scope }) => scope !== "project");
  return {
    profile,
    rules: rulesIn(settings, profile, context),
    usersRules: rulesIn(ofUser, profile, { ...context, report: () => {} }),
  };
}

function readsFolder({ skills, ...names }: ClientProfile, { owners = [], nested }: Location): boolean {
  const locations = skills?.locations ?? [];
  // A client reads a sub-folder's skills when it is started there, so any client with a matching project folder
  // counts.
  if (nested)
    return locations.some(
      ({ scope, path }) =>
        scope === "project" && nested.some((folder) => [path].flat().includes(`${folder}/skills`)),
    );
  return locations.some(
    ({ kind, owner = shortNameOf(names) }) =>
      kind !== "subfolders" && owner !== null && owners.includes(owner),
  );
}

/**
 * Limits a client's rules under `all`. A rule by name applies in the folders that the client reads, and a rule for all
 * skills only in the client's own folders: turning off skills in one tool must not turn them off in others.
 */
function scopedToClient(rules: Rule[], profile: ClientProfile, location: Location): Rule[] {
  const reaches = {
    file: true,
    name: readsFolder(profile, location),
    all: location.owner === shortNameOf(profile),
  };
  return rules.filter(({ picks }) => reaches[picks]);
}

/**
 * Returns a function that gives a skill's override from one client's switches, for one location. It calls `onKept` when
 * a project tries to lift a stricter rule of the user's.
 */
export function judgeOf(
  { profile, rules, usersRules }: ClientSwitches,
  location: Location,
  isAll: boolean,
): (skill: Candidate, onKept: (rule: Rule) => void) => SkillOverride | undefined {
  const scoped = (list: Rule[]): Rule[] => (isAll ? scopedToClient(list, profile, location) : list);
  const ofAll = scoped(rules);
  // A project may enable its own skills again, since it could just rename them. It cannot enable a skill of the
  // user's that the user turned off.
  const ofUser = isAll || location.scope !== "project" ? scoped(usersRules) : [];
  return (skill, onKept) => {
    const overall = ofAll.findLast(({ matches }) => matches(skill));
    const users = ofUser.findLast(({ matches }) => matches(skill));
    const rule = strictnessOf(users) > strictnessOf(overall) ? users : overall;
    if (!rule || rule.state === "on") return undefined;
    if (rule !== overall) onKept(rule);
    return {
      state: rule.state,
      setBy: rule.setBy,
      ...(isAll && rule.picks === "name" && { coversCopies: true }),
    };
  };
}
