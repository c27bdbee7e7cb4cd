// Tracks which of a project's secrets the user stored. A project's secrets.json can come with a clone, so a value in it
// is not necessarily the user's. A hash of each value that the user stores is kept in the user's own folder or store,
// and only those values are hidden when asking for approval.
import { join } from "node:path";
import { isRecord, type Workspace } from "@saddlery/contracts";
import { REDACTED } from "@saddlery/contracts/redact";
import {
  editStoredFile,
  readStoredFile,
  type StoredData,
  storedRecord,
  userFolders,
} from "@saddlery/workspace";
import { isSameData, mapValues, valueAt } from "../data.js";
import type { Rollback } from "../editing/rollback.js";
import type { FormatContext } from "../format.js";

const recordAt = (data: unknown, keys: string[]): StoredData => {
  const value = valueAt(data, keys);
  return isRecord(value) ? value : {};
};

/** The hashes that belong with one settings file. */
interface OwnHashes {
  read(): Promise<StoredData>;
  replace(hashes: StoredData): Promise<void>;
}

function openOwnHashes(workspace: Workspace, settingsPath: string): OwnHashes {
  if (workspace.store) {
    const isEntry = (value: unknown): value is unknown => typeof value === "string";
    const record = storedRecord(workspace.store, `own-secrets:${settingsPath}`, { isEntry });
    return { read: record.read, replace: (hashes) => record.update(() => hashes) };
  }
  const path = join(userFolders(workspace).state, "own-secrets.json");
  return {
    read: async () => recordAt(readStoredFile(path), ["files", settingsPath]),
    replace: (hashes) =>
      editStoredFile(path, (data) => ({
        ...data,
        files: { ...recordAt(data, ["files"]), [settingsPath]: hashes },
      })),
  };
}

async function hashesOf(secrets: Record<string, string>): Promise<Record<string, string>> {
  const { createHash } = await import("node:crypto");
  return mapValues(secrets, (value, key) => createHash("sha256").update(`${key}\0${value}`).digest("hex"));
}

/** The secrets of a location, with those that the user stored there hidden. */
export async function hideOwnSecrets({
  workspace,
  location,
  secrets,
}: FormatContext): Promise<Record<string, string>> {
  const own = await openOwnHashes(workspace, location.path).read();
  if (Object.keys(own).length === 0) return secrets;
  const hashes = await hashesOf(secrets);
  return mapValues(secrets, (value, key) => (own[key] === hashes[key] ? REDACTED : value));
}

/** Records `given` as the user's, and forgets the secrets that the location no longer has. */
export async function recordOwnSecrets(
  before: FormatContext,
  { workspace, location, secrets }: FormatContext,
  given: Record<string, string>,
  rollback: Rollback,
): Promise<void> {
  const own = openOwnHashes(workspace, location.path);
  const old = await own.read();
  const kept = Object.entries(old).filter(([key]) => Object.hasOwn(secrets, key));
  // Do not record a value that came with the project as the user's, even if it is now stored under another key.
  const projects = new Set(Object.values(await hideOwnSecrets(before)));
  const added = Object.entries(given).filter(([, value]) => !projects.has(value));
  const hashes = { ...Object.fromEntries(kept), ...(await hashesOf(Object.fromEntries(added))) };
  if (isSameData(hashes, old)) return;
  await own.replace(hashes);
  rollback.add(() => own.replace(old));
}
