import { rmSync } from "node:fs";
import { errorMessage, SaddleryError } from "@saddlery/contracts";
import {
  checkProjectLinks,
  editFile,
  findProject,
  isInside,
  readText,
  realPath,
  withLock,
} from "@saddlery/workspace";
import { copyData } from "../data.js";
import type { ConfigData, FormatContext } from "../format.js";
import { formatOf } from "../formats/index.js";
import type { ProfileLocation } from "../formats/locations.js";
import { MAX_CONFIG_BYTES } from "../limits.js";
import { contextFor, secretScope, sizeLimitOf } from "../loading/reading.js";
import { recordOwnSecrets } from "../secrets/own-secrets.js";
import { openSecretStore } from "../secrets/secrets.js";
import { unifiedDiff } from "../text/diff.js";
import { openDocument } from "../text/document.js";
import type { ConfigTarget, EditOptions, EditResult } from "../types.js";
import type { EditContext } from "./context.js";
import type { Rollback } from "./rollback.js";
import { openScaffolding, type Scaffolding } from "./scaffolding.js";
import { redactDiff, secretsIn } from "./shown-diff.js";

/** An edit of one file. Its functions may run more than once, each time on what the file holds then. */
export interface FileEdit {
  location: ProfileLocation;
  /** The name of the server that is edited. */
  name: string;
  /** Changes the file's data in place. */
  change(data: ConfigData, context: EditContext): void | Promise<void>;
  /** Writes what belongs with the edit in other files. It runs just before this file is written. */
  prepare?(): Promise<void>;
  /** Set if the values being stored come from a project's file, and not from the user. */
  isProjectsText?: boolean;
  /** Set if the edit only sets a switch. A file created for that is deleted again when the switch is removed. */
  isForSwitch?: boolean;
  /** Set if the edit removes the server. The comments inside its entry are then removed too. */
  isRemoval?: boolean;
}

/** The planned result of applying an edit to one version of its file. */
interface Plan {
  /** Undefined if there is no file. */
  original: string | undefined;
  edited: string;
  data: ConfigData;
  before: FormatContext;
  after: FormatContext;
  scaffolding: Scaffolding;
  /** Whether the file should be deleted: an earlier edit created it, and it is now empty. */
  isSpent: boolean;
  result: EditResult;
}

function freshSecrets(before: FormatContext, after: FormatContext): Record<string, string> {
  return Object.fromEntries(
    Object.entries(after.secrets).filter(([key, value]) => before.secrets[key] !== value),
  );
}

async function planEdit(
  target: ConfigTarget,
  edit: FileEdit,
  original: string | undefined,
  options: EditOptions,
): Promise<Plan> {
  const { path } = edit.location;
  const format = formatOf(target.client);
  const text = original ?? "";
  const sizeLimit = sizeLimitOf(path, [format], target.workspace, options.maxBytes);
  const { data, render } = await openDocument(path, text, sizeLimit);
  const before = await contextFor(edit.location, target.workspace, target.secretStore);
  const scaffolding = openScaffolding(target.workspace, path, data);
  if (edit.isForSwitch && original === undefined) scaffolding.add([]);
  // Do not record the keys of a file that is created for a server, so that its map of servers stays even when empty.
  // Some clients refuse a file without that map.
  const takesNotes = edit.isForSwitch || text.trim() !== "";
  const after = {
    ...before,
    secrets: { ...before.secrets },
    scaffolding: takesNotes ? scaffolding : undefined,
  };
  const next = copyData(data);
  try {
    await edit.change(next, after);
  } catch (cause) {
    if (cause instanceof SaddleryError) throw cause;
    throw new SaddleryError(
      "config-unsupported",
      `${format.name} cannot take this edit to ${path}: ${errorMessage(cause)}.`,
      { cause },
    );
  }
  const edited = render(next, {
    disposable: scaffolding.list().filter((keys) => keys.length > 0),
    keepsComments: !edit.isRemoval,
  });
  const isChanged = edited !== text;
  const secrets = isChanged
    ? [...secretsIn(edit.name, format, data, before), ...secretsIn(edit.name, format, next, after)]
    : [];
  const result: EditResult = {
    paths: isChanged || Object.keys(freshSecrets(before, after)).length > 0 ? [path] : [],
    diff: isChanged ? redactDiff(unifiedDiff(path, text, edited), secrets) : "",
    diagnostics: [],
  };
  const isSpent = isChanged && scaffolding.has([]) && edited.trim() === "{}";
  return { original, edited, data: next, before, after, scaffolding, isSpent, result };
}

/**
 * Makes an edit, and tells `rollback` how to take each step back. New secrets are stored before the settings
 * that name them, and old ones deleted after, so that a crash in between leaves at worst a secret that
 * nothing uses.
 */
export async function transact(
  target: ConfigTarget,
  edit: FileEdit,
  options: EditOptions,
  rollback: Rollback,
): Promise<EditResult> {
  const { workspace, secretStore = openSecretStore(workspace) } = target;
  const { location } = edit;
  const { path, scope, hasSecrets } = location;
  const { maxBytes = MAX_CONFIG_BYTES, signal } = options;
  const project = scope === "project" ? workspace : undefined;
  if (location.isAboveProject)
    throw new SaddleryError("path-outside", `${path} lies above this project. Edit it from its own folder.`);
  // Check links now, although the write does so too: a dry run and the lock must not follow a link out of the
  // project either.
  if (project) checkProjectLinks(path, project);
  if (options.dryRun) return (await planEdit(target, edit, readText(path, { maxBytes }), options)).result;

  const isShared = project !== undefined && isInside(findProject(workspace).root, path);
  const writing = {
    maxBytes,
    project,
    ...(hasSecrets ? { mode: 0o600 } : { newFileMode: isShared ? undefined : 0o600 }),
  };

  async function storeSecrets(
    { secrets }: FormatContext,
    changes: Record<string, string | undefined>,
  ): Promise<void> {
    const keys = Object.keys(changes);
    await secretStore.write(path, changes, secretScope(location, workspace));
    const old = Object.fromEntries(keys.map((key) => [key, secrets[key]]));
    if (keys.length > 0) rollback.add(() => secretStore.write(path, old, secretScope(location, workspace)));
  }

  async function storeFreshSecrets({ before, after }: Plan): Promise<void> {
    const fresh = freshSecrets(before, after);
    if (project) await recordOwnSecrets(before, after, edit.isProjectsText ? {} : fresh, rollback);
    await storeSecrets(before, fresh);
  }

  async function deleteObsoleteSecrets({ before, after }: Plan): Promise<void> {
    const obsolete = Object.keys(before.secrets).filter((key) => !Object.hasOwn(after.secrets, key));
    if (obsolete.length === 0) return;
    try {
      await storeSecrets(before, Object.fromEntries(obsolete.map((key) => [key, undefined])));
    } catch (error) {
      // Do not roll back: the new server is complete, and the old one's secrets may be deleted already.
      rollback.commit();
      throw error;
    }
  }

  /** Deletes the file if it still contains exactly `text`, so that someone else's change is not lost. */
  const deleteIfHolding = (text: string): Promise<void> =>
    withLock(realPath(path), async () => {
      if (readText(path, { maxBytes }) === text) rmSync(path);
    });

  function restore({ original, edited, isSpent }: Plan): Promise<unknown> {
    if (original === undefined) return deleteIfHolding(edited);
    return editFile(
      path,
      (text) => (text === (isSpent ? undefined : edited) ? original : undefined),
      writing,
    );
  }

  async function write(): Promise<EditResult> {
    const plans: Plan[] = [];
    const isWritten = await editFile(
      path,
      async (text) => {
        const plan = await planEdit(target, edit, text, options);
        plans[0] = plan;
        await edit.prepare?.();
        if (hasSecrets) await storeFreshSecrets(plan);
        return plan.edited === (text ?? "") ? undefined : plan.edited;
      },
      { ...writing, signal },
    );
    const [plan] = plans as [Plan];
    if (isWritten) rollback.add(() => restore(plan));
    if (plan.isSpent) await deleteIfHolding(plan.edited);
    await deleteObsoleteSecrets(plan);
    await plan.scaffolding.save(plan.data);
    return plan.result;
  }

  if (!hasSecrets) return write();
  // This lock is created beside `path`, and not beside the target of a link at `path`, so check its own location
  // for links too.
  if (project) checkProjectLinks(`${path}.secrets`, project);
  return withLock(`${path}.secrets`, write, { signal, folderMode: 0o700 });
}

export function combined(results: EditResult[]): EditResult {
  return {
    paths: [...new Set(results.flatMap(({ paths }) => paths))],
    diff: results.map(({ diff }) => diff).join(""),
    diagnostics: results.flatMap(({ diagnostics }) => diagnostics),
  };
}
