import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Store, Workspace } from "@saddlery/contracts";
import {
  checkProjectLinks,
  checkVersion,
  editFile,
  readText,
  requireLocalDisk,
  type StoredRecord,
  storedRecord,
} from "@saddlery/workspace";
import { MAX_CONFIG_BYTES } from "../limits.js";
import { openDocument } from "../text/document.js";

/** Whose settings the secrets belong with. */
export interface SecretScope {
  /** The workspace, if the settings are a project's. Anyone may have written a project's folder. */
  project?: Workspace;
}

/**
 * Storage for the env and header values of the `saddlery` and `a-society` clients. Implement it to keep them elsewhere,
 * such as in a keychain.
 */
export interface SecretStore {
  name: string;
  /** All secrets that belong with a settings file. */
  read(settingsPath: string, scope?: SecretScope): Promise<Record<string, string>>;
  /**
   * Sets the given secrets, and deletes those whose value is undefined. It must resolve only once they are safely
   * stored.
   */
  write(
    settingsPath: string,
    changes: Record<string, string | undefined>,
    scope?: SecretScope,
  ): Promise<void>;
}

const IGNORED = ["secrets.json", "secrets.json.*"];

const FILE_NAME = "secrets.json";

/** Whether a store keeps its values in the project, where a clone could have put them. */
export const isFileStore = (store: SecretStore): boolean => store.name === FILE_NAME;

function keepOutOfGit(ignoreFile: string): Promise<unknown> {
  return editFile(ignoreFile, (text = "") => {
    const missing = IGNORED.filter((line) => !text.split(/\r?\n/).includes(line));
    return missing.length > 0
      ? `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}${missing.join("\n")}\n`
      : undefined;
  });
}

/** Keeps secrets in `secrets.json` beside the settings, with mode 0600, and out of git. In a project it follows no link. */
export function fileSecretStore(): SecretStore {
  const pathFor = (settingsPath: string): string => join(dirname(settingsPath), FILE_NAME);
  return {
    name: FILE_NAME,
    async read(settingsPath, { project } = {}) {
      const path = pathFor(settingsPath);
      if (!existsSync(path)) return {};
      if (project) checkProjectLinks(path, project, "none");
      const text = readText(path, { maxBytes: MAX_CONFIG_BYTES });
      const data = text === undefined ? {} : (await openDocument(path, text)).data;
      checkVersion(path, data);
      return Object.fromEntries(
        Object.entries(data).filter((entry): entry is [string, string] => typeof entry[1] === "string"),
      );
    },
    async write(settingsPath, changes, { project } = {}) {
      const path = pathFor(settingsPath);
      const ignoreFile = join(dirname(path), ".gitignore");
      if (Object.keys(changes).length === 0 && !existsSync(path)) return;
      // Refuse links. Git ignores a .gitignore that is a symbolic link, so the secrets could then be committed.
      if (project) for (const file of [path, ignoreFile]) checkProjectLinks(file, project, "none");
      await keepOutOfGit(ignoreFile);
      const change = async (text = ""): Promise<string> => {
        const { data, render } = await openDocument(path, text);
        checkVersion(path, data);
        // Write no version to A-Society's file, since that client treats every value in it as a secret.
        const version = basename(dirname(path)) === ".a-society" ? {} : { version: 1 };
        return render(JSON.parse(JSON.stringify({ ...version, ...data, ...changes }))) || "{}\n";
      };
      await editFile(path, change, { mode: 0o600, maxBytes: MAX_CONFIG_BYTES });
    },
  };
}

function secretsInStore(store: Store): SecretStore {
  const recordFor = (settingsPath: string): StoredRecord<string> =>
    storedRecord(store, `secrets:${settingsPath}`, { isEntry: (value) => typeof value === "string" });
  return {
    name: `store:${store.name}`,
    read: (settingsPath) => recordFor(settingsPath).read(),
    async write(settingsPath, changes) {
      if (Object.keys(changes).length === 0) return;
      await recordFor(settingsPath).update((secrets) => ({ ...secrets, ...changes }));
    },
  };
}

/** Opens a workspace's default secret store: its `store` if it has one, or else `secrets.json`. */
export function openSecretStore(workspace: Workspace): SecretStore {
  if (workspace.store) return secretsInStore(workspace.store);
  requireLocalDisk(workspace, "Keeping secrets without a store");
  return fileSecretStore();
}
