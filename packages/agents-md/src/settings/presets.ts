import { basename } from "node:path";
import {
  type Client,
  type ClientProfile,
  clientProfiles,
  findProfile,
  type InstructionFiles,
  type InstructionsProfile,
  type ProjectInstructions,
  type RuleFolder,
} from "@saddlery/clients";
import { SaddleryError } from "@saddlery/contracts";

/** The original preset names. Any name of a client that has instruction files also works as a preset. */
export const presetNames = ["all", "seepient", "mew", "codex", "claude", "gemini", "opencode"] as const;

/** One tool's way of finding instruction files, or `all` of them together. */
export type PresetName = (typeof presetNames)[number];

/** A client that has instruction files. */
export type Preset = ClientProfile & { instructions: InstructionsProfile };

/** One thing to look for in a folder. */
export type Entry = (FileEntry | RuleEntry) & {
  /** It is not read above the root, since a project's setting named it. */
  staysInProject?: boolean;
};

export interface RuleEntry extends RuleFolder<string> {
  /** A setting named the folder, which may be large and hold other files. It is listed only once. */
  isShared?: boolean;
}

export interface FileEntry extends InstructionFiles<string> {
  /** As `unless`, but only its own folder counts. */
  unlessBeside?: readonly string[];
}

const isPreset = (profile: ClientProfile | undefined): profile is Preset =>
  profile?.instructions !== undefined;

export const nameOf = ({ name, shortName }: ClientProfile): string => shortName ?? name;

/** The clients that a preset takes files and settings from, besides its own. */
export function othersOf({ instructions }: Preset): Preset[] {
  if (!instructions.includesOthers) return [];
  return clientProfiles.filter(isPreset).filter((other) => !other.instructions.includesOthers);
}

export function presetOf(preset: Client = "all"): Preset {
  const profile =
    preset === "all"
      ? clientProfiles.find(({ instructions }) => instructions?.includesOthers)
      : findProfile(preset);
  if (isPreset(profile)) return profile;
  const fault = profile ? `"${profile.name}" has no instruction files` : `There is no preset "${preset}"`;
  const names = othersOf(presetOf()).map(nameOf).join(", ");
  throw new SaddleryError("preset-unknown", `${fault}. Choose one of: all, ${names}.`);
}

export function entriesOf(list: readonly ProjectInstructions[] = ["AGENTS.md"]): Entry[] {
  return list.map((entry) => (typeof entry === "string" ? { files: [entry] } : entry));
}

/** The files that an entry looks for, or its folder of rules. */
export function namesIn<Where>(entry: InstructionFiles<Where> | RuleFolder<Where>): readonly Where[] {
  return "files" in entry ? entry.files : [entry.rules];
}

/** The names of the files that `all` takes from other clients. */
export function adoptedNames(): string[] {
  const entries = othersOf(presetOf()).flatMap(({ instructions }) => entriesOf(instructions.project));
  return entries
    .filter(({ inAll }) => inAll)
    .flatMap(namesIn)
    .map((name) => basename(name));
}
