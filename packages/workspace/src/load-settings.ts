import { type Diagnostic, errorMessage, isRecord, SaddleryError } from "@saddlery/contracts";
import { findProject } from "./locations.js";
import { expandPath, isInside, realPath } from "./paths.js";
import { type StoreTarget, settingsPath } from "./settings.js";
import { editStoredFile, readStoredFile } from "./stored-file.js";
import { type Approval, openTrustStore } from "./trust.js";

/** Who chooses for a role: the user, or a selector. */
export type Mode = "manual" | "auto";

/** What `settings.json` can hold, besides servers. */
export interface Settings {
  convention?: string;
  skillDirs?: string[];
  agentDirs?: string[];
  mandatorySkills?: string[];
  inlineSkills?: { name: string; content: string; description?: string }[];
  /** Alias to skill. */
  aliases?: Record<string, string>;
  permissions?: { allow?: string[]; ask?: string[]; deny?: string[] };
  /** A dimension that is absent is not chosen per role. */
  automation?: { models?: Mode; skills?: Mode; mcpServers?: Mode };
  model?: string;
  /** The models that can be chosen for a role. */
  models?: string[];
  /** The model's endpoint. */
  baseUrl?: string;
}

/** Both scopes' settings. Folders are absolute. */
export interface LoadedSettings {
  user: Settings;
  /** Without what still waits for approval. */
  project: Settings;
  /** All that the project asks for, approved or not. */
  requests: { name: string; detail: string; approval: Approval }[];
  diagnostics: Diagnostic[];
}

const isText = (value: unknown): boolean => typeof value === "string";
const isList = (value: unknown): boolean => Array.isArray(value) && value.every(isText);

const SHAPES: Record<keyof Settings, (value: unknown) => boolean> = {
  convention: isText,
  skillDirs: isList,
  agentDirs: isList,
  mandatorySkills: isList,
  inlineSkills: (value) =>
    Array.isArray(value) &&
    value.every((item) => isRecord(item) && isText(item.name) && isText(item.content)),
  aliases: (value) => isRecord(value) && Object.values(value).every(isText),
  permissions: (value) =>
    isRecord(value) &&
    [value.allow, value.ask, value.deny].every((list) => list === undefined || Array.isArray(list)),
  automation: isRecord,
  model: isText,
  models: Array.isArray,
  baseUrl: isText,
};

function read(target: StoreTarget, base: string): Settings {
  const path = settingsPath(target);
  const known = Object.entries(readStoredFile(path)).filter(([key]) => Object.hasOwn(SHAPES, key));
  const misfit = known.find(([key, value]) => !SHAPES[key as keyof Settings](value));
  if (misfit)
    throw new SaddleryError(
      "store-damaged",
      `In ${path}, "${misfit[0]}" has the wrong type. Mend it or remove it.`,
    );
  const settings: Settings = Object.fromEntries(known);
  for (const key of ["skillDirs", "agentDirs"] as const)
    settings[key] &&= settings[key].map((dir) => expandPath(dir, target.workspace, base));
  // A-Society keeps objects of its own under this key.
  settings.models &&= settings.models.filter(isText);
  return settings;
}

/** Reads the settings. A damaged file of the user's throws, since its deny rules would be lost; a project's is reported. */
export async function loadSettings({
  workspace,
  store,
  trustProject,
}: Omit<StoreTarget, "scope"> & { trustProject?: boolean }): Promise<LoadedSettings> {
  const { root } = findProject(workspace);
  const path = settingsPath({ workspace, store });
  const loaded: LoadedSettings = {
    user: read({ workspace, scope: "user" }, workspace.home),
    project: {},
    requests: [],
    diagnostics: [],
  };
  try {
    loaded.project = read({ workspace, store }, root);
  } catch (error) {
    loaded.diagnostics.push({
      code: error instanceof SaddleryError ? error.code : "store-damaged",
      severity: "error",
      path,
      message: errorMessage(error),
    });
  }
  const isGranted = async (name: string, detail: string, content: unknown): Promise<boolean> => {
    const approval = { id: `setting:${name}`, content };
    loaded.requests.push({ name, detail, approval });
    if (trustProject || (await openTrustStore(workspace).isApproved(approval))) return true;
    loaded.diagnostics.push({
      code: "needs-approval",
      severity: "warning",
      path,
      message: `${name} ${detail}. That has no effect until "saddlery trust" approves it.`,
    });
    return false;
  };
  const { project } = loaded;
  const { permissions, baseUrl } = project;
  if (
    permissions?.allow?.length &&
    !(await isGranted(
      "permissions.allow",
      `lets these run unasked: ${permissions.allow.join(", ")}`,
      permissions.allow,
    ))
  )
    permissions.allow = [];
  if (baseUrl && !(await isGranted("baseUrl", `sends your prompts and API key to ${baseUrl}`, baseUrl)))
    project.baseUrl = undefined;
  for (const key of ["skillDirs", "agentDirs"] as const) {
    const outside = (project[key] ?? []).filter((dir) => !isInside(root, realPath(dir)));
    if (
      outside.length > 0 &&
      !(await isGranted(
        key,
        `reads folders outside the project: ${outside.join(", ")}`,
        outside.map(realPath),
      ))
    ) {
      project[key] = project[key]?.filter((dir) => !outside.includes(dir));
    }
  }
  return loaded;
}

/** Changes a store's settings under a lock. Keys that `change` does not give are kept. */
export function updateSettings(target: StoreTarget, change: (current: Settings) => Settings): Promise<void> {
  return editStoredFile(settingsPath(target), (data) => ({ ...data, ...change(data) }));
}
