// Reads each shape of switch into one form: a list of rules, of which the last that matches counts.
import { dirname } from "node:path";
import type { SkillState, SkillSwitch } from "@saddlery/clients";
import { isRecord } from "@saddlery/contracts";
import { expandPath, type Files, isTransient } from "@saddlery/workspace";
import { failureAt } from "../walk.js";
import type { SettingsFile } from "./settings.js";

/** What a rule may know of a skill. */
export interface Candidate {
  name: string;
  /** The names that a `states` switch knows it by, such as its folder's. */
  places: string[];
  realPath?: string;
  scope: string;
  owners: readonly (string | undefined)[];
}

export interface Rule {
  state: SkillState;
  /** The setting and its file. */
  setBy: string;
  /** Whether it picks skills by their name, picks one file, or covers whatever the client has. */
  picks: "name" | "file" | "all";
  matches(skill: Candidate): boolean;
}

export interface Reading {
  /** The files that have a value at the switch's key, lowest precedence first. */
  stating: SettingsFile[];
  files: Files;
  /** Tells of a value that has no effect here. */
  ignore(file: SettingsFile, problem: string, severity?: "info"): void;
}

type Shape<Name extends SkillSwitch["shape"]> = Extract<SkillSwitch, { shape: Name }>;

/** Every skill is tested against every wildcard, so an untrusted project file must not bring thousands. */
const MAX_PROJECT_RULES = 1000;
const MAX_PATTERN_LENGTH = 256;

const settingIn = (key: readonly string[], { path }: SettingsFile): string => `${key.join(".")} in ${path}`;

const loosely = (name: string): string => name.toLowerCase().replace(/[:\\/<>*?"|]/g, "-");

/** `*` is any text and `?` any character. It takes time in proportion to the two lengths multiplied, at worst. */
function matchesWildcard(pattern: string, text: string): boolean {
  let at = 0;
  let star = -1;
  let resume = 0;
  for (let index = 0; index < text.length; ) {
    if (pattern[at] === "*") {
      star = at;
      resume = index;
      at++;
    } else if (pattern[at] === "?" || pattern[at] === text[index]) {
      at++;
      index++;
    } else if (star < 0) return false;
    else {
      at = star + 1;
      resume++;
      index = resume;
    }
  }
  return /^\**$/.test(pattern.slice(at));
}

function bounded<Item>(items: Item[], file: SettingsFile, { ignore }: Reading): Item[] {
  if (file.scope !== "project" || items.length <= MAX_PROJECT_RULES) return items;
  ignore(file, `is past the limit of ${MAX_PROJECT_RULES} entries, so the rest have no effect`);
  return items.slice(0, MAX_PROJECT_RULES);
}

function fromNames({ key, state = "off", isLoose }: Shape<"names">, { stating, ignore }: Reading): Rule[] {
  const plain = isLoose ? loosely : String;
  return stating.map((file) => {
    const listed = [file.get(...key)].flat();
    const names = listed.filter((name) => typeof name === "string");
    if (names.length < listed.length) ignore(file, "holds something other than names, which has no effect");
    const known = new Set(names.map((name) => plain(name)));
    return {
      state,
      setBy: settingIn(key, file),
      picks: "name",
      matches: ({ name }) => known.has(plain(name)),
    };
  });
}

function fromStates({ key, states }: Shape<"states">, { stating, ignore }: Reading): Rule[] {
  return stating.flatMap((file) => {
    const value = file.get(...key);
    const words = new Map(Object.entries(isRecord(value) ? value : {}));
    const isKnown = (word: unknown): boolean => typeof word === "string" && Object.hasOwn(states, word);
    if (!isRecord(value) || ![...words.values()].every(isKnown))
      ignore(
        file,
        `must give each skill one of ${Object.keys(states).join(", ")}. Any other value has no effect`,
      );
    return Object.entries(states).map(
      ([word, state]): Rule => ({
        state,
        setBy: settingIn(key, file),
        picks: "name",
        matches: ({ places }) => places.some((place) => words.get(place) === word),
      }),
    );
  });
}

/** Returns the real path. A path that cannot be resolved, as in a link loop, is kept and matches no skill. */
function resolved(path: string, files: Files): string {
  try {
    return files.realPath(path);
  } catch (error) {
    if (isTransient(failureAt(path, error), files.workspace)) throw error;
    return path;
  }
}

function fromEntries({ key }: Shape<"entries">, reading: Reading): Rule[] {
  const { stating, files, ignore } = reading;
  return stating.flatMap((file) =>
    bounded([file.get(...key)].flat(), file, reading).flatMap((entry): Rule[] => {
      const { name, path, enabled } = isRecord(entry) ? entry : {};
      const selectors = [name, path].filter((selector) => typeof selector === "string");
      if (typeof enabled !== "boolean" || selectors.length !== 1) {
        ignore(file, "needs `enabled` and either `name` or `path` in each entry. Any other has no effect");
        return [];
      }
      const rule = { state: enabled ? "on" : "off", setBy: settingIn(key, file) } as const;
      if (typeof name === "string")
        return [{ ...rule, picks: "name", matches: (skill) => skill.name === name.trim() }];
      const target = resolved(expandPath(String(path), files.workspace, dirname(file.path)), files);
      if (!/\.md$/i.test(target))
        ignore(file, `names ${path}, which has no effect: the path must end in SKILL.md`);
      return [{ ...rule, picks: "file", matches: ({ realPath }) => realPath === target }];
    }),
  );
}

/** The files merge key by key, and a key keeps the place where it first stood. */
function fromPermissions({ key, tool }: Shape<"permissions">, reading: Reading): Rule[] {
  const merged = new Map<string, Map<string, { action: unknown; file: SettingsFile }>>();
  const entriesOf = (value: unknown, file: SettingsFile): [string, unknown][] =>
    bounded(Object.entries(isRecord(value) ? value : { "*": value }), file, reading).filter(
      ([pattern]) => file.scope !== "project" || pattern.length <= MAX_PATTERN_LENGTH,
    );
  for (const file of reading.stating) {
    for (const [tools, value] of entriesOf(file.get(...key), file)) {
      if (tools !== tool && tools !== "*") continue;
      const actions = (isRecord(value) && merged.get(tools)) || new Map();
      for (const [pattern, action] of entriesOf(value, file)) actions.set(pattern, { action, file });
      merged.set(tools, actions);
    }
  }
  return [...merged].flatMap(([tools, actions]) =>
    [...actions].flatMap(([pattern, { action, file }]): Rule[] => {
      if (action !== "allow" && action !== "ask" && action !== "deny") {
        reading.ignore(file, "must say allow, ask or deny. Any other value has no effect");
        return [];
      }
      if (action === "ask" && tools === tool)
        reading.ignore(
          file,
          `asks before "${pattern}" is loaded. Here only a permission rule does that`,
          "info",
        );
      const state = action === "deny" ? "off" : "on";
      const picks = pattern === "*" ? "all" : "name";
      return [
        {
          state,
          setBy: settingIn([...key, tools], file),
          picks,
          matches: ({ name }) => matchesWildcard(pattern, name),
        },
      ];
    }),
  );
}

function fromFlag({ key, is, state = "off", owner, scope }: Shape<"flag">, { stating }: Reading): Rule[] {
  // Lists add up, and of single values the last counts.
  const counting = stating.filter((file) => file === stating.at(-1) || Array.isArray(file.get(...key)));
  const file = counting.findLast((item) => [item.get(...key)].flat().includes(is));
  const matches = (skill: Candidate): boolean =>
    (owner === undefined || skill.owners.includes(owner)) && (scope === undefined || skill.scope === scope);
  return file ? [{ state, setBy: settingIn(key, file), picks: "all", matches }] : [];
}

export function rulesOf(setting: SkillSwitch, reading: Reading): Rule[] {
  switch (setting.shape) {
    case "names":
      return fromNames(setting, reading);
    case "states":
      return fromStates(setting, reading);
    case "entries":
      return fromEntries(setting, reading);
    case "permissions":
      return fromPermissions(setting, reading);
    case "flag":
      return fromFlag(setting, reading);
  }
}
