// Reads values from a client's settings files, and reports those that cannot be used.
import { dirname, sep } from "node:path";
import type { InstructionSetting } from "@saddlery/clients";
import { type Diagnostic, isRecord } from "@saddlery/contracts";
import type { ClientSettingsFile, Files } from "@saddlery/workspace";

/** The limit on a list's length, since each item may cost a lookup in every folder. */
const MAX_ITEMS = 200;
const MAX_ITEM_LENGTH = 1024;

/** A value, and where a person stated it. */
export interface SettingValue<Value> {
  value: Value;
  /** The setting's name. */
  name: string;
  path: string;
  /** The folder that the settings file is for. */
  base: string;
  /** Whether the value comes from a project's file, which anyone may have written. */
  isProjects: boolean;
}

/** One client's settings. */
export interface SettingValues {
  /** Each file's value, highest precedence first. */
  all(setting: InstructionSetting | undefined): SettingValue<unknown>[];
  /** Like `all`, for a list of strings. A single string counts as a list of one. */
  lists(setting: InstructionSetting | undefined): SettingValue<string[]>[];
  /** Like `all`, for a map from strings to booleans. It returns an item for each key. */
  flags(setting: InstructionSetting | undefined): [string, SettingValue<boolean>][];
}

export type Report = (diagnostic: Diagnostic) => void;

/** A setting in a file, or a variable. */
export interface SettingOrigin {
  name: string;
  path?: string;
}

export const describe = ({ name, path }: SettingOrigin): string => (path ? `${name} in ${path}` : name);

/** Builds the diagnostic for a setting that is wholly or partly ignored. The message is its name followed by `why`. */
export function ignored(
  { name, path }: SettingOrigin,
  why: string,
  severity: Diagnostic["severity"] = "warning",
): Diagnostic {
  return { code: "instruction-setting-ignored", severity, ...(path && { path }), message: `${name} ${why}` };
}

/**
 * Wraps `files` so that a file is read only if it exists. Settings are looked for in many places and found in few, and
 * an existence check costs less than a failed read. Over a `FileSystem` that is true only inside the project, whose
 * listings are fetched anyway.
 */
export function lookingFirst(files: Files, root: string): Files {
  function mayExist(path: string): boolean {
    if (files.workspace.fs && !path.startsWith(root + sep)) return true;
    try {
      const folder = dirname(path);
      return (folder === root || files.typeOf(folder) !== undefined) && files.typeOf(path) !== undefined;
    } catch {
      return true;
    }
  }
  return {
    ...files,
    readText: (path, options) => (mayExist(path) ? files.readText(path, options) : undefined),
  };
}

/** `projectPaths` gives what `{project}` in a key may stand for, the first choice first. */
export function statedValues(
  files: ClientSettingsFile[],
  projectPaths: () => string[],
  report: Report,
): SettingValues {
  function all(setting: InstructionSetting | undefined): SettingValue<unknown>[] {
    if (!setting) return [];
    const keys = setting.key;
    const valueIn = (get: ClientSettingsFile["get"]): unknown =>
      (keys.includes("{project}") ? projectPaths() : [""])
        .map((project) => get(...keys.map((key) => (key === "{project}" ? project : key))))
        .find((value) => value !== undefined);
    const name = keys.length > 2 ? (keys.at(-1) ?? "") : keys.join(".");
    return files.flatMap(({ get, path, base, scope }) => {
      const stated = { value: valueIn(get), name, path, base, isProjects: scope === "project" };
      if (stated.value === undefined || stated.value === null) return [];
      if (!(stated.isProjects && setting.ignoresProject)) return [stated];
      report(ignored(stated, "does not count in a project's file. Set it in your own."));
      return [];
    });
  }

  function asList(stated: SettingValue<unknown>): SettingValue<string[]>[] {
    const items: unknown[] = [stated.value].flat();
    const texts = items.filter((item) => typeof item === "string");
    if (texts.length < items.length)
      report(ignored(stated, "must be a list of texts. The rest is left out."));
    if (texts.length === 0 && items.length > 0) return [];
    const kept = texts.filter((text) => text.length <= MAX_ITEM_LENGTH).slice(0, MAX_ITEMS);
    const limit = `${MAX_ITEMS} items of ${MAX_ITEM_LENGTH} characters`;
    if (kept.length < texts.length)
      report(ignored(stated, `is over the limit of ${limit}. The rest is left out.`));
    return [{ ...stated, value: kept.map((text) => text.trim()).filter(Boolean) }];
  }

  function asFlags(stated: SettingValue<unknown>): [string, SettingValue<boolean>][] {
    const { value } = stated;
    if (!isRecord(value)) {
      report(ignored(stated, "must map each folder to true or false."));
      return [];
    }
    const keys = asList({ ...stated, value: Object.keys(value) })[0]?.value ?? [];
    return keys.map((key) => [key, { ...stated, value: value[key] === true }]);
  }

  return {
    all,
    lists: (setting) => all(setting).flatMap(asList),
    flags: (setting) => all(setting).flatMap(asFlags),
  };
}
