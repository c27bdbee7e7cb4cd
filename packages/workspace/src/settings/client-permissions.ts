// Finds the permission rules in other clients' settings files. The policy interprets them.
import { dirname } from "node:path";
import type { ClientProfile, ClientRules, ScopedPlace } from "@saddlery/clients";
import { type Diagnostic, isRecord } from "@saddlery/contracts";
import type { Files } from "../files/files.js";
import { findProject } from "../paths/locations.js";
import { expandPath } from "../paths/paths.js";
import { type PlaceFinder, placeFinder } from "../paths/places.js";
import { type ClientSettingsFile, readClientSettings } from "./client-settings.js";

/** Limits the size of ask and deny rules: a project's apply without approval, and every check scans them all. */
const MAX_RESTRICTION_LENGTH = 256 * 1024;

/** The other tools that an allow rule for a tool may let run. */
const ALSO_ALLOWED: ReadonlyMap<string, readonly string[]> = new Map([
  ["Edit", ["Write", "MultiEdit", "NotebookEdit", "Read", "Grep", "Glob"]],
  ["Read", ["Grep", "Glob"]],
  ["Task", ["Agent"]],
  ["Agent", ["Task"]],
]);

/** What one file grants, which needs approval unless it is the user's own. */
export interface Grant {
  path: string;
  isProjects: boolean;
  allow: string[];
  folders: string[];
}

/** What `readClientRules` needs of the settings that are being loaded. */
export interface RuleReading {
  files: Files;
  systemRoot?: string;
  /** The previous result. Its ask and deny rules stay in effect if their file is now damaged. */
  previous?: readonly ClientRules[];
  isGranted(grant: Grant): Promise<boolean>;
  report(diagnostic: Diagnostic): void;
}

/** A settings file, with the object that holds its rules. */
interface RuleFile extends ClientSettingsFile {
  rules: Record<string, unknown>;
}

const titleOf = ({ title, name }: ClientProfile): string => title ?? name;
/** Keeps rules that are not strings, since the policy reports them and interprets them conservatively. */
const listOf = (value: unknown): string[] => [value ?? []].flat() as string[];
const hasContent = (value: unknown): boolean =>
  value !== undefined && (typeof value !== "object" || Object.keys(value ?? {}).length > 0);

function reportUnread(profile: ClientProfile, file: ClientSettingsFile, reading: RuleReading): void {
  for (const keys of profile.permissions?.unreadAt ?? []) {
    if (!hasContent(file.get(...keys))) continue;
    const message = `${titleOf(profile)} has rules under "${keys.join(".")}", in a syntax that Saddlery does not apply. Write those that you need under "permissions" in Saddlery's settings.`;
    reading.report({ code: "client-rules-unused", severity: "info", path: file.path, message });
  }
}

/** Finds the key paths in `value` that match the given keys case-insensitively and lead to a non-empty value. */
function spellingsOf(value: unknown, [first, ...rest]: readonly string[]): string[][] {
  if (first === undefined) return hasContent(value) ? [[]] : [];
  if (!isRecord(value)) return [];
  return Object.keys(value)
    .filter((key) => key.toLowerCase() === first.toLowerCase())
    .flatMap((key) => spellingsOf(value[key], rest).map((keys) => [key, ...keys]));
}

/** A message for each list of rules that is at the top of a file, or under keys in the wrong letter case. */
function misplacedIn(file: ClientSettingsFile, rulesAt: readonly string[]): string[] {
  return ["deny", "ask", "allow"].flatMap((list) => {
    const meant = [...rulesAt, list].join(".");
    return [...spellingsOf(file.get(), [list]), ...spellingsOf(file.get(), [...rulesAt, list])]
      .map((keys) => keys.join("."))
      .filter((written) => written !== meant)
      .map((written) => `The rules under "${written}" are not applied. They belong under "${meant}".`);
  });
}

/** Finds settings files in parent folders, up to the root, that the client would read only if started there. */
async function filesAbove(
  { settings = [] }: ClientProfile,
  found: ClientSettingsFile[],
  files: Files,
  find: PlaceFinder,
): Promise<ClientSettingsFile[]> {
  const places = settings.flatMap((place): ScopedPlace[] =>
    place.in === "cwd" ? [{ ...place, in: "upward" }] : [],
  );
  const [, ...parents] = find({ in: "upward" });
  if (parents.length === 0) return [];
  const read = new Set(found.map(({ path }) => files.realPath(path)));
  const upward = await readClientSettings(files, places, find);
  return upward.filter(({ path }) => !read.has(files.realPath(path)));
}

/** Reads a client's rule files. `severity` is used to report rules that the client itself ignores. */
async function ruleFilesOf(
  profile: ClientProfile,
  reading: RuleReading,
  severity: Diagnostic["severity"],
): Promise<RuleFile[]> {
  const { rulesAt } = profile.permissions ?? {};
  const find = placeFinder(reading.files.workspace, reading);
  const found = await readClientSettings(reading.files, profile.settings, find);
  for (const file of found) reportUnread(profile, file, reading);
  if (!rulesAt) return [];
  const report = ({ path }: ClientSettingsFile, message: string): void =>
    reading.report({ code: "client-rules-unused", severity, path, message });
  for (const file of found) for (const message of misplacedIn(file, rulesAt)) report(file, message);
  for (const file of await filesAbove(profile, found, reading.files, find)) {
    if (!["deny", "ask"].some((list) => hasContent(file.get(...rulesAt, list)))) continue;
    report(
      file,
      `The deny and ask rules here are not applied, since ${titleOf(profile)} does not read this file from a sub-folder. Start in ${file.base}, or write them under "permissions" in Saddlery's settings.`,
    );
  }
  return found.map((file) => {
    const rules = file.get(...rulesAt) ?? {};
    const damaged = (problem: string): RuleFile => {
      const message = `In ${file.path}, ${problem}. Mend it.`;
      return {
        ...file,
        rules: {},
        fault: { code: "config-invalid", severity: "error", path: file.path, message },
      };
    };
    // A file is empty for a moment while some editors save it.
    const isBlank = !file.fault && !file.isPlainJson && !hasContent(file.get());
    const last = reading.previous?.find(({ path }) => path === file.path);
    if (isBlank && last && last.ask.length + last.deny.length > 0)
      return damaged("nothing is left of the rules, and a file without settings should hold {}");
    if (!isRecord(rules)) return damaged(`"${rulesAt.join(".")}" is not an object`);
    if (JSON.stringify([rules.ask, rules.deny]).length > MAX_RESTRICTION_LENGTH)
      return damaged(`the ask and deny rules are over the limit of ${MAX_RESTRICTION_LENGTH} characters`);
    return { ...file, rules };
  });
}

/** Reports that a client has permission rules which are not applied, because no setting selects that client. */
export async function reportClientRules(profile: ClientProfile, reading: RuleReading): Promise<void> {
  for (const { path, rules } of await ruleFilesOf(profile, reading, "info")) {
    if (![rules.allow, rules.ask, rules.deny].some(hasContent)) continue;
    const message = `${titleOf(profile)} has permission rules here, which are not applied. To apply them, set "permissionsFrom": ["${profile.name}"] in Saddlery's settings.`;
    reading.report({ code: "client-rules-unused", severity: "info", path, message });
  }
}

/** The tools that a hook may stop before they run. `*` is all of them. */
function hookedTools(file: RuleFile): string[] {
  return [file.get("hooks", "PreToolUse") ?? []].flat().flatMap((hook) => {
    const matcher = isRecord(hook) ? hook.matcher : undefined;
    // Treat a regular expression as matching every tool. Running an untrusted one could be very slow.
    return typeof matcher === "string" && /^[\w|]+$/.test(matcher) ? matcher.split("|") : ["*"];
  });
}

/** Whether an allow rule reaches a tool that a hook may stop. Some rules allow more tools than the one that they name. */
function reachesHook(tool: string, hooked: ReadonlySet<string>): boolean {
  if (tool.startsWith("mcp__") && [...hooked].some((name) => name.startsWith("mcp__"))) return true;
  return ["*", tool, ...(ALSO_ALLOWED.get(tool) ?? [])].some((name) => hooked.has(name));
}

/** Whether plan mode is on. Neither a project nor a file that the client skips can turn the user's plan mode off. */
function isPlanning(all: RuleFile[]): boolean {
  const stating = all.filter(({ rules, isPlainJson }) =>
    isPlainJson ? rules.defaultMode : rules.defaultMode === "plan",
  );
  const deciding = [stating[0], stating.find(({ scope }) => scope !== "project")];
  return deciding.some((file) => file?.rules.defaultMode === "plan");
}

/** Creates a function that returns why an allow rule alone would not let the client run a call, or undefined. */
function createObjector(all: RuleFile[]): (file: RuleFile, rule: string) => string | undefined {
  const isPlanMode = isPlanning(all);
  const isManagedOnly = all.some(
    (file) => file.scope === "managed" && file.get("allowManagedPermissionRulesOnly"),
  );
  const isSandboxed = all.some((file) => file.get("sandbox", "enabled") === true);
  const hooked = new Set(all.flatMap(hookedTools));
  return (file, rule) => {
    const [tool = ""] = String(rule).split("(", 1);
    if (!file.isPlainJson) return "the client skips a file with comments or trailing commas";
    if (isManagedOnly && file.scope !== "managed") return "the administrator allows only managed rules";
    if (isPlanMode) return 'the mode is "plan"';
    if (isSandboxed && tool === "Bash") return "they are for commands in a sandbox, and Saddlery has none";
    return reachesHook(tool, hooked)
      ? "a PreToolUse hook may stop their calls, and Saddlery runs no hooks"
      : undefined;
  };
}

function usableAllowRules(
  file: RuleFile,
  objectionTo: ReturnType<typeof createObjector>,
  reading: RuleReading,
): string[] {
  const usable: string[] = [];
  const objections = new Set<string>();
  for (const rule of listOf(file.rules.allow)) {
    const objection = objectionTo(file, rule);
    if (objection) objections.add(objection);
    else usable.push(rule);
  }
  for (const objection of objections) {
    const message = `Some allow rules here are not applied, since ${objection}. Their calls are asked about.`;
    reading.report({ code: "client-rules-partial", severity: "warning", path: file.path, message });
  }
  return usable;
}

function reportMode({ path, rules: { defaultMode = "default" } }: RuleFile, reading: RuleReading): void {
  if (defaultMode === "default" || defaultMode === "manual") return;
  const message = `The defaultMode ${JSON.stringify(defaultMode)} is not applied. A call that no rule decides is asked about.`;
  reading.report({ code: "client-rules-partial", severity: "info", path, message });
}

/** With a file that cannot be read, its last good restrictions hold, and no call runs unasked. */
function rulesOfDamaged({ path, base }: RuleFile, fault: Diagnostic, reading: RuleReading): ClientRules {
  reading.report({ ...fault, message: `${fault.message} Until then, no tool runs unasked.` });
  const lastGood = reading.previous?.find((rules) => rules.path === path);
  return { path, anchor: base, deny: [], folders: [], ...lastGood, allow: [], ask: ["*"] };
}

/** The rules of each of a client's settings files, without the allow rules that are not granted. */
export async function readClientRules(profile: ClientProfile, reading: RuleReading): Promise<ClientRules[]> {
  const { workspace } = reading.files;
  const [cwd = workspace.cwd] = findProject(workspace).folders;
  const all = await ruleFilesOf(profile, reading, "warning");
  const objectionTo = createObjector(all);
  const isConfined = all.some(
    ({ rules }) => rules.blockReadsOutsideWorkingDirectories || rules.blockWritesOutsideWorkingDirectories,
  );
  const folders = [cwd];
  const read: ClientRules[] = [];
  for (const file of all) {
    const { path, rules, fault, scope } = file;
    if (fault) {
      read.push(rulesOfDamaged(file, fault, reading));
      continue;
    }
    reportMode(file, reading);
    const allow = usableAllowRules(file, objectionTo, reading);
    // The client skips a file that is not plain JSON, so its folders must not widen the other files' rules.
    const added = listOf(file.isPlainJson ? rules.additionalDirectories : [])
      .filter((folder) => typeof folder === "string")
      .map((folder) => expandPath(folder, workspace));
    const isProjects = scope === "project";
    const isGranted =
      allow.length + added.length > 0 &&
      (await reading.isGranted({ path, isProjects, allow, folders: added }));
    if (isGranted) folders.push(...added);
    read.push({
      path,
      anchor: scope === "user" ? dirname(path) : cwd,
      allow: isGranted ? allow : [],
      ask: listOf(rules.ask),
      deny: listOf(rules.deny),
      folders,
      isConfined,
      limits: profile.permissions?.limits,
    });
  }
  return read;
}
