import { type Client, type ClientRules, findProfile } from "@saddlery/clients";
import { type Diagnostic, errorMessage, isRecord, SaddleryError, type Workspace } from "@saddlery/contracts";
import { type Files, requireLocalDisk, trustsHome } from "../files/files.js";
import { readFiles } from "../files/read-files.js";
import { findProject } from "../paths/locations.js";
import { expandPath, isInside } from "../paths/paths.js";
import { withStoreSnapshot } from "../storage/store-requests.js";
import { editStoredFile } from "../storage/stored-file.js";
import { type Approval, openTrustStore } from "../trust.js";
import { clientRulesFor } from "./chosen-clients.js";
import { type StoreTarget, settingsPath } from "./settings.js";
import { readSettingsFile, type Settings } from "./settings-file.js";

/** Both scopes' settings. Folders are absolute. */
export interface LoadedSettings {
  user: Settings;
  /** The project's settings, without those that still need approval. */
  project: Settings;
  /** The rules of the clients that a convention or `permissionsFrom` names, without those that need approval. */
  clientRules?: ClientRules[];
  /** All that the project asks for, approved or not. */
  requests: { name: string; detail: string; approval: Approval }[];
  diagnostics: Diagnostic[];
}

/** Whose settings are read. */
export interface LoadSettingsOptions extends Omit<StoreTarget, "scope"> {
  /** Treat all that the project asks for as approved. */
  trustProject?: boolean;
  /** The host's own convention, which wins over the files'. That client's permission rules apply. */
  convention?: Client;
  /** Further clients whose permission rules apply. */
  permissionsFrom?: readonly Client[];
  /** Where administrators' folders, such as `etc/`, are. Default: the root of the file system. */
  systemRoot?: string;
  /** The last result. The rules of a file that has been damaged since then stay in effect. */
  previous?: LoadedSettings;
  signal?: AbortSignal;
}

type Rules = NonNullable<Settings["permissions"]>;

const ASK_ABOUT_ALL = "*";
const codeOf = (error: unknown): string => (error instanceof SaddleryError ? error.code : "store-damaged");
const union = (a: string[] = [], b: string[] = []): string[] => [...new Set([...a, ...b])];

/**
 * Returns the rules for a damaged file: its last good rules, or else "ask about everything", plus any ask and deny
 * rules that are still readable.
 */
function fallbackRules(readable: Rules = {}, lastGood: Rules = { ask: [ASK_ABOUT_ALL] }): Rules {
  return {
    allow: lastGood.allow,
    ask: union(lastGood.ask, readable.ask),
    deny: union(lastGood.deny, readable.deny),
  };
}

/** Throws only for a file of the user's that cannot be parsed, when there are no earlier settings to keep. */
function readScope(
  files: Files,
  place: Omit<StoreTarget, "workspace">,
  previous: Settings | undefined,
  diagnostics: Diagnostic[],
): Settings {
  const target = { ...place, workspace: files.workspace };
  const path = settingsPath(target);
  const fallBack = (settings: Settings, code: string, cause: string): Settings => {
    const permissions = fallbackRules(settings.permissions, previous?.permissions);
    const effect = permissions.ask?.includes(ASK_ABOUT_ALL)
      ? "no tool runs unasked"
      : "its earlier rules stay in effect";
    diagnostics.push({ code, severity: "error", path, message: `${cause} Until then, ${effect}.` });
    return { ...settings, permissions };
  };
  try {
    const { settings, damage, isBlank, ...file } = readSettingsFile(
      files,
      path,
      findProfile(target.store)?.store?.isShared === true,
    );
    diagnostics.push(...file.diagnostics);
    if (isBlank && previous?.permissions)
      return fallBack(
        previous,
        "store-damaged",
        `${path} is empty. To have no settings, write {} or delete it.`,
      );
    if (isBlank) {
      const message = "This file is empty, so it gives no rules. If that is meant, write {} or delete it.";
      diagnostics.push({ code: "store-damaged", severity: "warning", path, message });
    }
    const base = target.scope === "user" ? target.workspace.home : findProject(target.workspace).root;
    for (const key of ["skillDirs", "agentDirs", "pluginDirs"] as const)
      settings[key] &&= settings[key].map((dir) => expandPath(dir, target.workspace, base));
    return damage ? fallBack(settings, "store-damaged", `In ${path}, ${damage}. Mend it.`) : settings;
  } catch (error) {
    if (target.scope === "user" && !previous && trustsHome(target.workspace)) throw error;
    return fallBack(previous ?? {}, codeOf(error), errorMessage(error));
  }
}

/** Two files' settings as one. Lists add up, and of two single values the first counts. */
function combined<T>(first: T, second: T): T {
  if (Array.isArray(first) && Array.isArray(second)) return [...new Set([...first, ...second])] as T;
  if (!isRecord(first) || !isRecord(second)) return first ?? second;
  const fields = new Map(Object.entries(second));
  for (const [key, value] of Object.entries(first)) fields.set(key, combined(value, fields.get(key)));
  return Object.fromEntries(fields) as T;
}

/** Says how to get approval. `saddlery trust` works only with the local disk and the user's own state folder. */
function remedyFor({ fs, store }: Workspace, client: string | undefined): string {
  if (store) return "it is approved";
  if (fs) return "the host sets trustProject";
  return `"saddlery trust${client ? ` --client ${client}` : ""}" approves it`;
}

/** Records a request from a project's file, and resolves with true if it is not approved yet. */
export type ApprovalCheck = (
  name: string,
  detail: string,
  content: unknown,
  source?: { path: string; client: string },
) => Promise<boolean>;

function createWithholder(
  { workspace }: Files,
  loaded: LoadedSettings,
  { store, trustProject }: LoadSettingsOptions,
): ApprovalCheck {
  const { diagnostics } = loaded;
  const trust = openTrustStore(workspace);
  const isApproved = (approval: Approval): Promise<boolean> =>
    trust.isApproved(approval).catch((error: unknown) => {
      const message = `${errorMessage(error)} Until then, nothing counts as approved.`;
      if (!diagnostics.some(({ path }) => path === trust.path))
        diagnostics.push({ code: codeOf(error), severity: "error", path: trust.path, message });
      return false;
    });
  return async (name, detail, content, source) => {
    const approval = { id: `setting:${name}`, content };
    loaded.requests.push({ name, detail, approval });
    if (trustProject || (await isApproved(approval))) return false;
    diagnostics.push({
      code: "needs-approval",
      severity: "warning",
      path: source?.path ?? settingsPath({ workspace, store }),
      message: `${name} ${detail}. That has no effect until ${remedyFor(workspace, source?.client)}.`,
    });
    return true;
  };
}

/** Takes out of `loaded.project` what the user has not approved. */
async function withholdUnapproved(
  files: Files,
  { project, diagnostics }: LoadedSettings,
  isWithheld: ApprovalCheck,
): Promise<void> {
  const { workspace } = files;
  const { permissions, baseUrl } = project;
  const allow = permissions?.allow ?? [];
  const rules = allow.map((rule) => (typeof rule === "string" ? rule : "(not a rule)")).join(", ");
  if (allow.length > 0 && (await isWithheld("permissions.allow", `lets these run unasked: ${rules}`, allow)))
    project.permissions = { ...permissions, allow: [] };
  if (baseUrl && (await isWithheld("baseUrl", `sends your prompts and API key to ${baseUrl}`, baseUrl)))
    project.baseUrl = undefined;
  const { root } = findProject(workspace);
  const isResolvable = (dir: string): boolean => {
    try {
      files.realPath(dir);
      return true;
    } catch (error) {
      const message = `${errorMessage(error)} Until then, this folder of the settings is left out.`;
      diagnostics.push({ code: codeOf(error), severity: "error", path: dir, message });
      return false;
    }
  };
  for (const key of ["skillDirs", "agentDirs"] as const) {
    project[key] &&= project[key].filter(isResolvable);
    const outside = new Set((project[key] ?? []).filter((dir) => !isInside(root, files.realPath(dir))));
    const detail = `reads folders outside the project: ${[...outside].join(", ")}`;
    const content = (project[key] ?? []).filter((dir) => outside.has(dir)).map((dir) => files.realPath(dir));
    if (outside.size > 0 && (await isWithheld(key, detail, content)))
      project[key] = project[key]?.filter((dir) => !outside.has(dir));
  }
}

/**
 * Reads the settings. A bad value is reported and left out. If a file's rules are damaged, its `previous`
 * rules stay in effect, and with none, every call is asked about. Without `previous`, it throws if the
 * user's own file cannot be parsed.
 */
export async function loadSettings(options: LoadSettingsOptions): Promise<LoadedSettings> {
  const { workspace, store, previous } = options;
  return readFiles(
    withStoreSnapshot(workspace),
    async (files) => {
      const diagnostics: Diagnostic[] = [];
      const isUsers = trustsHome(workspace);
      const inHome = readScope(
        files,
        { scope: "user" },
        isUsers ? previous?.user : previous?.project,
        diagnostics,
      );
      const inProject = readScope(files, { store }, previous?.project, diagnostics);
      const scopes = isUsers
        ? { user: inHome, project: inProject }
        : { user: {}, project: combined(inProject, inHome) };
      const loaded: LoadedSettings = { ...scopes, requests: [], diagnostics };
      const isWithheld = createWithholder(files, loaded, options);
      await withholdUnapproved(files, loaded, isWithheld);
      const clientRules = await clientRulesFor(files, loaded, options, isWithheld);
      if (clientRules.length > 0) loaded.clientRules = clientRules;
      return loaded;
    },
    options,
  );
}

/** Changes a store's settings under a lock. Keys that `change` does not give are kept. */
export async function updateSettings(
  target: StoreTarget,
  change: (current: Settings) => Settings,
): Promise<void> {
  requireLocalDisk(target.workspace, "Changing settings");
  const project = target.scope === "user" ? undefined : target.workspace;
  return editStoredFile(settingsPath(target), (data) => ({ ...data, ...change(data) }), { project });
}
