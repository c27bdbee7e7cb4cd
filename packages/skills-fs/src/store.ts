import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { findProfile } from "@saddlery/clients";
import { type Diagnostic, errorMessage, SaddleryError, type Workspace } from "@saddlery/contracts";
import { parseSkill, skillFilePath } from "@saddlery/skills-core";
import {
  checkProjectLinks,
  expandPath,
  filesOf,
  readText,
  requireLocalDisk,
  type StoreTarget,
  storeFolder,
  withLock,
} from "@saddlery/workspace";
import { filesIn } from "./skill-folder.js";
import { isSkillFile, STAGING_PREFIX } from "./walk.js";

/** How a skill is imported. */
export interface ImportOptions {
  /** Overwrite a stored skill of the same name. */
  replace?: boolean;
  /** Default: 5,000. */
  maxFiles?: number;
  /** The limit on the total size of all files. Default: 128 MiB. */
  maxBytes?: number;
  signal?: AbortSignal;
}

/** The folder of a store. Throws if a project links it to somewhere outside itself. */
export function skillStorePath(target: StoreTarget): string {
  requireLocalDisk(target.workspace, "Changing a store");
  const path = join(storeFolder(target), "skills");
  // The store's lock lies beside it, so the folder above must stay in the project too.
  if (target.scope !== "user")
    for (const folder of [path, dirname(path)]) checkProjectLinks(folder, target.workspace);
  return path;
}

function folderFor(store: string, name: string): string {
  if (/^$|^\.|[\\/:*?"<>|\p{Cc}]|[. ]$/u.test(name)) {
    throw new SaddleryError(
      "skill-name-invalid",
      `"${name}" cannot name a folder in the store. Use letters, digits and hyphens.`,
    );
  }
  return join(store, name);
}

function listWithinLimits(
  workspace: Workspace,
  folder: string,
  options: ImportOptions,
  diagnostics: Diagnostic[],
): string[] {
  const { maxFiles = 5000, maxBytes = 128 * 1024 * 1024 } = options;
  const files: string[] = [];
  let bytes = 0;
  for (const file of filesIn(filesOf(workspace), folder, [".git"], (diagnostic) =>
    diagnostics.push(diagnostic),
  )) {
    bytes += statSync(join(folder, file)).size;
    files.push(file);
    if (files.length > maxFiles || bytes > maxBytes) {
      const limit = bytes > maxBytes ? `${maxBytes} bytes (maxBytes)` : `${maxFiles} files (maxFiles)`;
      throw new SaddleryError(
        "skill-too-large",
        `${folder} is over the limit of ${limit}. Trim it, or raise the limit.`,
      );
    }
  }
  return files;
}

async function validName(
  folder: string,
  files: string[],
  target: StoreTarget,
  diagnostics: Diagnostic[],
): Promise<string> {
  const file = files.find(isSkillFile);
  if (!file)
    throw new SaddleryError(
      "skill-file-missing",
      `${folder} has no SKILL.md of its own. Give the folder that holds one.`,
    );
  const path = join(folder, file);
  const text = readText(path) ?? "";
  let parsed = await parseSkill(text, { path });
  // The copy is named by its header, so the name of the folder that it comes from does not matter.
  const rules = findProfile(target.store)?.skills?.rules;
  if (parsed.skill && rules) parsed = await parseSkill(text, { path, name: parsed.skill.name, rules });
  diagnostics.push(...parsed.diagnostics);
  const errors = diagnostics.filter(({ severity }) => severity === "error").map(({ message }) => message);
  if (!parsed.skill || errors.length > 0)
    throw new SaddleryError("skill-invalid", `${path} cannot be imported. ${errors.join(" ")}`);
  return parsed.skill.name;
}

/** Removes a staging folder. A skill that was moved aside for a copy that never took its place is put back first. */
function removeStaging(staging: string): void {
  const replaced = join(staging, "replaced");
  // Do not follow links: a project could ship either folder as a link to files that must not be moved.
  const hasReplaced = [staging, replaced].every((folder) =>
    lstatSync(folder, { throwIfNoEntry: false })?.isDirectory(),
  );
  for (const name of hasReplaced ? readdirSync(replaced) : []) {
    const place = join(dirname(staging), name);
    if (!lstatSync(place, { throwIfNoEntry: false })) renameSync(join(replaced, name), place);
  }
  rmSync(staging, { recursive: true, force: true });
}

/** Clears what killed writers left. The caller holds the store's lock, so no staging folder is in use. */
function clearStaging(store: string): void {
  for (const name of existsSync(store) ? readdirSync(store) : []) {
    if (name.startsWith(STAGING_PREFIX) && /^[a-z\d]{6}$/i.test(name.slice(STAGING_PREFIX.length)))
      removeStaging(join(store, name));
  }
}

function withStaging(store: string, work: (staging: string) => void): void {
  const staging = mkdtempSync(join(store, STAGING_PREFIX));
  try {
    work(staging);
  } finally {
    removeStaging(staging);
  }
}

/** Copies into a hidden folder and renames it, so that the store has all of the skill or none. */
function install(folder: string, files: string[], destination: string): void {
  const store = dirname(destination);
  let isNewStore = false;
  try {
    isNewStore = mkdirSync(store, { recursive: true }) !== undefined;
    withStaging(store, (staging) => {
      const fresh = join(staging, "new");
      for (const file of files) {
        const copy = join(fresh, isSkillFile(file) ? "SKILL.md" : file);
        mkdirSync(dirname(copy), { recursive: true });
        copyFileSync(join(folder, file), copy);
      }
      if (lstatSync(destination, { throwIfNoEntry: false })) {
        mkdirSync(join(staging, "replaced"));
        renameSync(destination, join(staging, "replaced", basename(destination)));
      }
      renameSync(fresh, destination);
    });
  } catch (cause) {
    if (isNewStore && readdirSync(store).length === 0) rmdirSync(store);
    throw new SaddleryError("file-unwritable", `Nothing was imported: ${errorMessage(cause)}.`, { cause });
  }
}

function isPrivate(file: string): boolean {
  try {
    skillFilePath(file);
    return false;
  } catch (error) {
    return error instanceof SaddleryError && error.code === "file-private";
  }
}

/** Warns of a copied private file. A skill's scripts may need its `.env`, but a project's store is often committed. */
const privateFileWarning = (path: string): Diagnostic => ({
  code: "file-private",
  severity: "warning",
  path,
  message: "This may hold secrets, and was copied too. No model gets it. Delete it, or keep it out of git.",
});

/** Copies a skill's folder into a store, under the name in its header. The diagnostics say what was left out. */
export async function importSkill(
  target: StoreTarget,
  source: string,
  options: ImportOptions = {},
): Promise<{ name: string; path: string; diagnostics: Diagnostic[] }> {
  requireLocalDisk(target.workspace, "Importing a skill");
  const given = expandPath(source, target.workspace);
  const folder = isSkillFile(basename(given)) ? dirname(given) : given;
  if (!existsSync(folder)) throw new SaddleryError("file-not-found", `There is no folder ${folder}.`);
  const diagnostics: Diagnostic[] = [];
  const files = listWithinLimits(target.workspace, folder, options, diagnostics);
  const name = await validName(folder, files, target, diagnostics);
  const store = skillStorePath(target);
  const path = folderFor(store, name);
  const copy = async (): Promise<void> => {
    clearStaging(store);
    if (!options.replace && lstatSync(path, { throwIfNoEntry: false })) {
      throw new SaddleryError("skill-exists", `${path} exists already. Remove it, or ask to replace it.`);
    }
    install(folder, files, path);
  };
  await withLock(store, copy, options);
  diagnostics.push(...files.filter(isPrivate).map((file) => privateFileWarning(join(path, file))));
  return { name, path, diagnostics };
}

/** Deletes a skill's folder from a store, and nothing that it links to. Resolves with its path. */
export async function deleteSkill(target: StoreTarget, name: string): Promise<string> {
  const store = skillStorePath(target);
  const path = folderFor(store, name);
  if (!lstatSync(path, { throwIfNoEntry: false })) {
    throw new SaddleryError(
      "skill-not-found",
      `There is no "${name}" in ${store}. Only skills in the store can be removed.`,
    );
  }
  await withLock(store, async () => {
    clearStaging(store);
    // The rename takes the whole skill out at once, however far the deletion gets.
    withStaging(store, (staging) => renameSync(path, join(staging, "deleted")));
  });
  return path;
}
