// Reads one settings.json. An invalid value is dropped alone, and damaged rules are never read as "no rules".
import type { ClientRules } from "@saddlery/clients";
import { type Diagnostic, isRecord, SaddleryError } from "@saddlery/contracts";
import type { Files } from "../files/files.js";
import { MAX_STORED_BYTES, parseStoredFile, type StoredData } from "../storage/stored-file.js";

/** Who chooses for a role: the user, or a selector. */
export type Mode = "manual" | "auto";

/** What `settings.json` can hold, besides servers. */
export interface Settings {
  convention?: string;
  skillDirs?: string[];
  agentDirs?: string[];
  /** Each is a plugin's folder, or a folder of plugins. */
  pluginDirs?: string[];
  /** The clients whose installed plugins are loaded too, besides that of the `convention`. */
  pluginsFrom?: string[];
  /** Turns plugins on or off, by name. */
  enabledPlugins?: Record<string, boolean>;
  mandatorySkills?: string[];
  inlineSkills?: { name: string; content: string; description?: string }[];
  /** Maps an alias to a skill's name. */
  aliases?: Record<string, string>;
  /** `clientRules` never comes from a file. `mergeSettings` adds it, so that a policy gets all rules together. */
  permissions?: { allow?: string[]; ask?: string[]; deny?: string[]; clientRules?: ClientRules[] };
  /** The clients whose permission rules apply too, besides that of the `convention`. */
  permissionsFrom?: string[];
  /** Who chooses each role's models, skills and servers. An absent dimension is not chosen per role. */
  automation?: { models?: Mode; skills?: Mode; mcpServers?: Mode };
  model?: string;
  /** The models that can be chosen for a role. */
  models?: string[];
  /** The model's endpoint. */
  baseUrl?: string;
}

/** What could be read of a file. */
export interface SettingsFile {
  settings: Settings;
  diagnostics: Diagnostic[];
  /** Set if the file may hold deny or ask rules that are missing from `settings`. Describes the problem. */
  damage?: string;
  /** True if the file exists but is empty, as it can be while an editor saves it. */
  isBlank: boolean;
}

type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === "string";
const isInlineSkill: Test = (item) =>
  isRecord(item) &&
  typeof item.name === "string" &&
  item.name.trim() !== "" &&
  isText(item.content) &&
  isText(item.description ?? "");

/** For each key: what it must be, in words, and the test of its value or of each of its items. */
const SHAPES: Record<Exclude<keyof Settings, "permissions">, [string, "one" | "list" | "map", Test]> = {
  convention: ["a name", "one", isText],
  permissionsFrom: ["a list of clients' names", "list", isText],
  skillDirs: ["a list of folders", "list", isText],
  agentDirs: ["a list of folders", "list", isText],
  pluginDirs: ["a list of folders", "list", isText],
  pluginsFrom: ["a list of clients' names", "list", isText],
  enabledPlugins: ["an object of true or false", "map", (value) => typeof value === "boolean"],
  mandatorySkills: ["a list of names", "list", isText],
  inlineSkills: ['a list of objects, each with a "name" and a "content"', "list", isInlineSkill],
  aliases: ["an object of names", "map", isText],
  automation: ["an object of modes", "one", isRecord],
  model: ["a name", "one", isText],
  // A-Society keeps objects of its own in this list.
  models: ["a list of names", "list", (item) => isText(item) || isRecord(item)],
  baseUrl: ["an address", "one", isText],
};

/** Limits the size of ask and deny rules: a project's apply without approval, and every check scans them all. */
const MAX_RESTRICTION_LENGTH = 256 * 1024;
const VERDICTS = ["allow", "ask", "deny"];
/** Keys that are read elsewhere, and keys that start with `$`, `_` or `/`, which people use as comments. */
const OTHER_KEY = /^(version|mcpServers|disabledMcpServers|permissions|[$_/].*)$/s;

/** The part of a value that fits its shape, and whether that is all of it. */
function fitting(value: unknown, container: string, fits: Test): { kept: unknown; isWhole: boolean } {
  if (container === "list" && Array.isArray(value))
    return { kept: value.filter(fits), isWhole: value.every(fits) };
  if (container === "map" && isRecord(value)) {
    const kept = Object.fromEntries(Object.entries(value).filter(([, item]) => fits(item)));
    return { kept, isWhole: Object.values(value).every(fits) };
  }
  return container === "one" && fits(value)
    ? { kept: value, isWhole: true }
    : { kept: undefined, isWhole: false };
}

const isRestriction = (key: string): boolean =>
  /^(ask|den(y|ied)|disallow|forbid|blocked)(ed|den)?_?(tools)?$/i.test(key);
/** Whether a value holds, at any depth, a text such as `Bash(rm *)` or `mcp__git`. */
const holdsRuleText = (value: unknown): boolean =>
  /"(\w+\([^"]{1,1000}\)|mcp__\w[^"]{0,1000})"/.test(JSON.stringify(value));
const countRuleKeys = (json: string): number => json.match(/"(permissions|ask|deny)"\s*:/g)?.length ?? 0;

/** Describes a mistake that leaves the JSON valid but loses a rule, if there is one. */
function damageToRules(data: StoredData, text: string): string | undefined {
  const { permissions = {} } = data;
  if (!isRecord(permissions)) return '"permissions" is not an object';
  for (const [key, value] of Object.entries(permissions)) {
    if (VERDICTS.includes(key) && !Array.isArray(value)) return `"permissions.${key}" is not a list`;
    // Accept `additionalDirectories`, since people copy their permissions from Claude Code's settings.
    const isKnown = VERDICTS.includes(key) || key === "additionalDirectories" || OTHER_KEY.test(key);
    // Other settings in there, such as `"defaultMode": "plan"`, are flags or words in lower case.
    const isPlainSetting =
      !isRestriction(key) && typeof value !== "object" && /^[a-z\d][A-Za-z\d-]*$/.test(String(value));
    if (!isKnown && !isPlainSetting) return `"permissions.${key}" is none of "allow", "ask" and "deny"`;
  }
  const strays = Object.entries(data).filter(([key]) => !OTHER_KEY.test(key) && !Object.hasOwn(SHAPES, key));
  for (const [key, value] of strays) {
    const keys = [key, ...Object.keys(isRecord(value) ? value : {})];
    const holdsRules = keys.some(isRestriction) || (!/^allow/i.test(key) && holdsRuleText(value));
    if (holdsRules) return `"${key}" holds rules, which count only inside "permissions"`;
  }
  // Detect duplicate keys, since `JSON.parse` silently keeps only the last.
  const hasRepeatedKey = countRuleKeys(text) > 1 && countRuleKeys(text) > countRuleKeys(JSON.stringify(data));
  return hasRepeatedKey ? '"permissions", "ask" or "deny" is written twice' : undefined;
}

function readableRules(permissions: Record<string, unknown>): Settings["permissions"] {
  // Keep rules that are not strings, since the policy reports them and interprets them conservatively.
  const lists = VERDICTS.filter((key) => permissions[key]).map((key) => [key, [permissions[key]].flat()]);
  return Object.fromEntries(lists);
}

/**
 * Throws if the file is not a JSON object of a known version, or has too many rules.
 * `isShared`: another program keeps keys in it too.
 */
export function readSettingsFile(files: Files, path: string, isShared: boolean): SettingsFile {
  const text = files.readText(path, { maxBytes: MAX_STORED_BYTES });
  const data = parseStoredFile(path, text);
  const { ask, deny } = isRecord(data.permissions) ? data.permissions : { ask: [], deny: [] };
  if (JSON.stringify([ask, deny]).length > MAX_RESTRICTION_LENGTH)
    throw new SaddleryError(
      "file-too-large",
      `The ask and deny rules in ${path} are over the limit of ${MAX_RESTRICTION_LENGTH} characters. Shorten them.`,
    );
  const diagnostics: Diagnostic[] = [];
  const values: Record<string, unknown> = {};
  for (const [key, [expected, container, fits]] of Object.entries(SHAPES)) {
    if (data[key] === undefined) continue;
    const { kept, isWhole } = fitting(data[key], container, fits);
    if (kept !== undefined) values[key] = kept;
    const message = `"${key}" must be ${expected}. What does not fit is ignored.`;
    if (!isWhole) diagnostics.push({ code: "setting-invalid", severity: "error", path, message });
  }

  const unknownKeys = [
    ...Object.keys(isShared ? {} : data).filter((key) => !Object.hasOwn(SHAPES, key)),
    ...Object.keys(isRecord(data.permissions) ? data.permissions : {}).filter(
      (key) => !VERDICTS.includes(key),
    ),
  ].filter((key) => !OTHER_KEY.test(key));
  if (unknownKeys.length > 0) {
    const message = `These keys are not settings, and are ignored: ${unknownKeys.map((key) => JSON.stringify(key)).join(", ")}.`;
    diagnostics.push({ code: "setting-unknown", severity: "warning", path, message });
  }

  const settings: Settings = values;
  settings.models &&= settings.models.filter(isText);
  if (isRecord(data.permissions)) settings.permissions = readableRules(data.permissions);
  // Fall back to `manual` if `automation` is invalid: with no mode, a role would get every skill and server.
  if (data.automation && !settings.automation)
    settings.automation = { skills: "manual", mcpServers: "manual" };
  const isDangling = text === undefined && files.typeOf(path) === "link";
  const damage = isDangling ? "the link leads to no file" : damageToRules(data, text ?? "");
  return { settings, diagnostics, damage, isBlank: text?.trim() === "" };
}
