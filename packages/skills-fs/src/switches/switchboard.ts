// Reads the clients' switches once for all the sources of a convention, and marks the skills that they name.
import { setImmediate } from "node:timers/promises";
import type { ClientProfile, ScopedPlace } from "@saddlery/clients";
import type { Diagnostic, Workspace } from "@saddlery/contracts";
import type { LoadedSkills, Skill, SkillSource } from "@saddlery/skills-core";
import { type Files, isTransient, readFiles } from "@saddlery/workspace";
import type { Convention, ConventionOptions, Location } from "../conventions/convention.js";
import { type ClientSwitches, judgeOf, strictnessOf, switchesOf } from "./client-switches.js";
import { readSkillSettings, type SettingsFile } from "./settings.js";
import { settingsWatcher } from "./watch-settings.js";

interface Board {
  clients: ClientSwitches[];
  diagnostics: Diagnostic[];
  /** The files that could be read, by their paths. */
  sound: Map<string, SettingsFile>;
}

export interface Switchboard {
  /** Wraps a source, so that each skill that a switch matches gets an `override`. */
  govern(source: SkillSource, location: Location): SkillSource;
  /** Has no skills, and reports on the settings files. */
  reporter: SkillSource;
}

/** Makes a settings place search upward from `cwd`, since `all` searches a client's skill folders that far too. */
const widened = ({ unless, ...place }: ScopedPlace): ScopedPlace =>
  place.in === "cwd" ? { ...place, in: "upward" } : place;

/** The clients of a convention that have switches, each with the `settings` in which to look for them. */
export function withSwitches({ profile, profiles }: Convention): ClientProfile[] {
  const clients = profiles.filter(({ skills }) => skills?.switches ?? skills?.unsupportedSettings);
  return profile
    ? clients
    : clients.map((client) => ({ ...client, settings: client.settings?.map(widened) }));
}

function marked(loaded: LoadedSkills, { clients }: Board, location: Location, isAll: boolean): LoadedSkills {
  const judges = clients
    .filter(({ rules, usersRules }) => rules.length + usersRules.length > 0)
    .map((client) => judgeOf(client, location, isAll));
  if (judges.length === 0) return loaded;
  const diagnostics = [...(loaded.diagnostics ?? [])];
  const { scope, owners = [] } = location;
  const mark = (skill: Skill): Skill => {
    const { name, path, identity: realPath, aliases = [name], placeName = [] } = skill;
    const places = [aliases, placeName, isAll ? name : []].flat();
    const onKept = ({ setBy }: { setBy: string }): void => {
      const message = `The project's settings turn "${name}" on, but cannot lift ${setBy}.`;
      diagnostics.push({ code: "skill-setting-ignored", severity: "info", path, message });
    };
    const overrides = [
      skill.override,
      ...judges.map((judge) => judge({ name, places, realPath, scope, owners }, onKept)),
    ];
    const override = overrides.reduce((a, b) => (strictnessOf(b) > strictnessOf(a) ? b : a));
    return override ? { ...skill, override } : skill;
  };
  const skills = loaded.skills.map(mark);
  return { ...loaded, skills, diagnostics };
}

/** `settingsPaths` are the files to watch. Undefined for a convention that has no switches. */
export function createSwitchboard(
  convention: Convention,
  workspace: Workspace,
  settingsPaths: readonly string[],
  options: ConventionOptions,
): Switchboard | undefined {
  const profiles = withSwitches(convention);
  if (profiles.length === 0) return undefined;
  const isAll = !convention.profile;
  const watchFaults = new Map<string, Diagnostic>();
  const canWatch = options.watch && (!workspace.fs || workspace.fs.watch);
  const subscribe = canWatch
    ? settingsWatcher(workspace, settingsPaths, (fault) => watchFaults.set(fault.code, fault))
    : undefined;
  let lastSound = new Map<string, SettingsFile>();
  let upcoming: Promise<Board> | undefined;

  async function read(files: Files): Promise<Board> {
    const board: Board = { clients: [], diagnostics: [], sound: new Map() };
    const report = (diagnostic: Diagnostic): void => void board.diagnostics.push(diagnostic);
    // Use the last good copy of an unreadable file, so that a half-saved file does not turn skills back on.
    const orLastSound = (file: SettingsFile): SettingsFile => {
      const sound = file.fault ? lastSound.get(file.path) : file;
      if (sound) board.sound.set(file.path, sound);
      const effect = sound
        ? "What was read earlier stays in use."
        : "Skills that it turns off are offered meanwhile.";
      if (file.fault)
        report({ ...file.fault, severity: "warning", message: `${file.fault.message} ${effect}` });
      return sound ?? file;
    };
    for (const profile of profiles) {
      const settings = (await readSkillSettings(files, profile, options)).map(orLastSound);
      board.clients.push(switchesOf(profile, settings, { files, isAll, report }));
    }
    return board;
  }

  /** Sources that start to load together share one read, which begins after all of them have asked. */
  function current(): Promise<Board> {
    upcoming ??= setImmediate().then(async () => {
      upcoming = undefined;
      const board = await readFiles(workspace, read);
      lastSound = board.sound;
      return board;
    });
    return upcoming;
  }

  const isPartial = ({ diagnostics }: Board): boolean =>
    diagnostics.some((fault) => isTransient(fault, workspace));

  function govern(source: SkillSource, location: Location): SkillSource {
    let hasSkills = false;
    const governed: SkillSource = {
      ...source,
      async load(call) {
        const [loaded, board] = await Promise.all([source.load(call), current()]);
        hasSkills = loaded.skills.length > 0;
        if (!hasSkills) return loaded;
        return { ...marked(loaded, board, location, isAll), isPartial: loaded.isPartial || isPartial(board) };
      },
    };
    if (!subscribe) return governed;
    governed.subscribe = (onChange) => {
      const stopFolder = source.subscribe?.(onChange);
      const stopSettings = subscribe(() => {
        if (hasSkills) onChange();
      });
      return () => {
        stopFolder?.();
        stopSettings();
      };
    };
    return governed;
  }

  const reporter: SkillSource = {
    name: `${convention.name} settings`,
    async load() {
      const board = await current();
      return {
        skills: [],
        diagnostics: [...board.diagnostics, ...watchFaults.values()],
        isPartial: isPartial(board),
      };
    },
    ...(subscribe && { subscribe }),
  };
  return { govern, reporter };
}
