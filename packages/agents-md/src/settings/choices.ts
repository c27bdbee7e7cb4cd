// What a person has chosen in the settings of a preset's client, or under `all` of every client.
import { isAbsolute } from "node:path";
import type { Base, InstructionSettings, InstructionSwitch, Place, ScopedPlace } from "@saddlery/clients";
import type { Diagnostic } from "@saddlery/contracts";
import { type Files, type PlaceFinder, placeFinder, readClientSettings } from "@saddlery/workspace";
import { type Exclusion, exclusionOf } from "./exclusions.js";
import { adoptedNames, nameOf, othersOf, type Preset } from "./presets.js";
import {
  describe,
  ignored,
  lookingFirst,
  type Report,
  type SettingOrigin,
  type SettingValue,
  type SettingValues,
  statedValues,
} from "./stated.js";

/** The most that a project's own setting can ask for. */
const MAX_PROJECT_BYTES = 1024 * 1024;

const PROJECT_BASES: Base[] = ["cwd", "root", "mainCheckout"];

interface FileNames extends SettingValue<string[]> {
  client: Preset;
  globalFolder?: Place;
  replaces?: readonly string[];
  /** The names that the user's own settings give, whether or not a project's take their place. */
  ofUser?: string[];
}

export interface Choices {
  exclusions: Exclusion[];
  /** The active switches, each with the setting or variable that activated it. */
  switches: (InstructionSwitch & { by: string })[];
  fallbackNames: SettingValue<string[]>[];
  fileNames: FileNames[];
  /** The settings that list more files, in the order of the prompt. */
  listed: SettingValue<string[]>[];
  /** Whether each rules folder is read, keyed by the folder as the setting writes it. */
  ruleFolders: Map<string, SettingValue<boolean>>;
  rootMarkers?: SettingValue<string[]>;
  maxProjectBytes?: SettingValue<number>;
}

export interface ChoiceOptions {
  files: Files;
  root: string;
  /** False leaves out the project's settings. */
  project: boolean;
  systemRoot?: string;
  report: Report;
}

/** The first list of a setting, without the names that lead out of their folder. */
function namesOf(
  [first]: SettingValue<string[]>[],
  report: Report,
  { isBare = false } = {},
): SettingValue<string[]>[] {
  if (!first) return [];
  const isSound = (name: string): boolean => {
    const steps = name.split(/[\\/]/);
    return (
      !isAbsolute(name) && !steps.includes("..") && !name.includes("\0") && !(isBare && steps.length > 1)
    );
  };
  const odd = first.value.find((name) => !isSound(name));
  if (odd !== undefined) report(ignored(first, `takes names of files, so "${odd}" is left out.`));
  return [{ ...first, value: first.value.filter(isSound) }];
}

/** A project may lower the user's limit, and not raise it. */
function limitOf(all: SettingValue<unknown>[], report: Report): SettingValue<number> | undefined {
  const limits = all.flatMap((stated) => {
    const { value } = stated;
    if (typeof value === "number" && value >= 0) return [{ ...stated, value }];
    report(ignored(stated, "must be a number of bytes."));
    return [];
  });
  const [first] = limits;
  if (!first?.isProjects) return first;
  const ceiling = limits.find(({ isProjects }) => !isProjects) ?? { ...first, value: MAX_PROJECT_BYTES };
  if (first.value <= ceiling.value) return first;
  report(ignored(first, `cannot be raised above ${ceiling.value} by a project. Raise it in your own file.`));
  return ceiling;
}

const cannotLift = (projects: SettingOrigin, users: SettingOrigin): Diagnostic =>
  ignored(projects, `cannot lift ${describe(users)}. Change it there.`, "info");

/**
 * The environment variable or setting that turns a switch on, if any. A project cannot undo a switch that the user
 * set.
 */
function causeOf(
  { variables, setting }: InstructionSwitch,
  values: SettingValues,
  { files, report }: ChoiceOptions,
): SettingOrigin | undefined {
  const variable = variables?.find((name) => /^(1|true)$/i.test(files.workspace.env[name] ?? ""));
  if (variable) return { name: variable };
  const all = values.all(setting);
  const [first] = all;
  const cause = [first, all.find(({ isProjects }) => !isProjects)].find((stated) =>
    setting?.is.some((value) => value === stated?.value),
  );
  if (first && cause && cause !== first) report(cannotLift(first, cause));
  return cause;
}

/** The first file that names a folder counts, but a project cannot turn on one that the user turned off. */
function addRuleFolders(
  { ruleFolders }: Choices,
  flags: [string, SettingValue<boolean>][],
  report: Report,
): void {
  for (const [written, stated] of flags) {
    const folder = written.replace(/^\.\/|\/$/g, "");
    const first = ruleFolders.get(folder);
    const isLifted = first?.isProjects && first.value && !stated.isProjects && !stated.value;
    if (isLifted) report(cannotLift(first, stated));
    if (!first || isLifted) ruleFolders.set(folder, stated);
  }
}

function reportUnsupported(
  settings: InstructionSettings,
  values: SettingValues,
  options: ChoiceOptions,
): void {
  const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  for (const setting of settings.unsupported ?? []) {
    const [stated] =
      "key" in setting
        ? values.all(setting)
        : [{ name: setting.variable, value: options.files.workspace.env[setting.variable] }];
    if (stated && isSet(stated.value))
      options.report(ignored(stated, "is not supported, so its instructions are not in the prompt.", "info"));
  }
}

/**
 * Adds one client's settings to `choices`. With `asMeant`, settings that only affect that client's own search for
 * files are reported, and not applied.
 */
async function addChoices(
  choices: Choices,
  client: Preset,
  asMeant: boolean,
  options: ChoiceOptions,
  find: PlaceFinder,
): Promise<void> {
  const { files, root, project, report } = options;
  const { settings } = client.instructions;
  if (!settings) return;
  const places = (client.settings ?? [])
    .filter(({ scope }) => project || scope !== "project")
    // Also read the settings of the folders above `cwd`, since a project's root settings are meant for its sub-folders.
    .map((place): ScopedPlace => (asMeant && place.in === "cwd" ? { ...place, in: "upward" } : place));
  const read = await readClientSettings(lookingFirst(files, root), places, find);
  const usable = read.filter(({ scope }) => project || scope !== "project");
  for (const { fault } of usable)
    if (fault)
      report({
        ...fault,
        severity: "warning",
        message: `${fault.message} Its choice of instructions is not applied.`,
      });
  const projectPaths = (): string[] =>
    PROJECT_BASES.flatMap((base) => find({ in: base })).map(({ path }) => path);
  const values = statedValues(usable, projectPaths, report);

  for (const list of values.lists(settings.excludes))
    choices.exclusions.push(await exclusionOf(files, list, asMeant, report));
  choices.fallbackNames.push(...namesOf(values.lists(settings.fallbackNames), report, { isBare: true }));
  const fileNames = values.lists(settings.fileNames);
  const ofUser = fileNames.find(({ isProjects }) => !isProjects)?.value;
  for (const names of namesOf(fileNames, report))
    choices.fileNames.push({ ...settings.fileNames, ...names, client, ofUser });
  choices.listed.push(...values.lists(settings.listed).reverse());
  addRuleFolders(choices, values.flags(settings.ruleFolders), report);
  reportUnsupported(settings, values, options);

  const [rootMarkers] = namesOf(values.lists(settings.rootMarkers), report);
  const maxProjectBytes = limitOf(values.all(settings.maxProjectBytes), report);
  const thrown = (settings.switches ?? []).flatMap((toggle) => {
    const cause = causeOf(toggle, values, options);
    return cause ? [{ toggle, cause }] : [];
  });
  if (asMeant) {
    const why = `is followed only under the preset "${nameOf(client)}".`;
    for (const stated of [rootMarkers, maxProjectBytes]) if (stated) report(ignored(stated, why, "info"));
    for (const { toggle, cause } of thrown) {
      // Apply the switch if it only stops files that `all` takes from other clients, since its meaning is then
      // clear.
      const { stopsFiles } = toggle;
      if (stopsFiles?.every((name) => adoptedNames().includes(name)))
        choices.switches.push({ stopsFiles, by: describe(cause) });
      else report(ignored(cause, why, "info"));
    }
    return;
  }
  choices.rootMarkers = rootMarkers;
  choices.maxProjectBytes = maxProjectBytes;
  choices.switches = thrown.map(({ toggle, cause }) => ({ ...toggle, by: describe(cause) }));
  if (maxProjectBytes?.value === 0)
    choices.switches.push({ stopsScopes: ["project"], by: describe(maxProjectBytes) });
}

export async function readChoices(preset: Preset, options: ChoiceOptions): Promise<Choices> {
  const choices: Choices = {
    exclusions: [],
    switches: [],
    fallbackNames: [],
    fileNames: [],
    listed: [],
    ruleFolders: new Map(),
  };
  const find = placeFinder(options.files.workspace, options);
  await addChoices(choices, preset, false, options, find);
  for (const other of othersOf(preset)) await addChoices(choices, other, true, options, find);
  return choices;
}
