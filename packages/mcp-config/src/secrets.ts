import { basename, dirname, join } from "node:path";
import { checkVersion, editFile, readText } from "@saddlery/workspace";
import { MAX_CONFIG_BYTES } from "./limits.js";
import { openDocument } from "./text/document.js";

/** A plugin that keeps the env and header values of the `saddlery` and `a-society` stores, in a keychain for instance. */
export interface SecretStore {
  name: string;
  /** All secrets that belong with a settings file. */
  read(settingsPath: string): Promise<Record<string, string>>;
  /** Sets these, and deletes those that are undefined. They must be safely stored when it resolves. */
  write(settingsPath: string, changes: Record<string, string | undefined>): Promise<void>;
}

const IGNORED = ["secrets.json", "secrets.json.*"];

function keepOutOfGit(folder: string): Promise<unknown> {
  return editFile(join(folder, ".gitignore"), (text = "") => {
    const missing = IGNORED.filter((line) => !text.split(/\r?\n/).includes(line));
    return missing.length > 0
      ? `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}${missing.join("\n")}\n`
      : undefined;
  });
}

/** Keeps secrets in `secrets.json` beside the settings, with mode 0600, and out of git. */
export function fileSecretStore(): SecretStore {
  const pathFor = (settingsPath: string): string => join(dirname(settingsPath), "secrets.json");
  return {
    name: "secrets.json",
    async read(settingsPath) {
      const path = pathFor(settingsPath);
      const text = readText(path, { maxBytes: MAX_CONFIG_BYTES });
      const data = text === undefined ? {} : (await openDocument(path, text)).data;
      checkVersion(path, data);
      return Object.fromEntries(
        Object.entries(data).filter((entry): entry is [string, string] => typeof entry[1] === "string"),
      );
    },
    async write(settingsPath, changes) {
      const path = pathFor(settingsPath);
      await keepOutOfGit(dirname(path));
      const change = async (text = ""): Promise<string> => {
        const { data, render } = await openDocument(path, text);
        checkVersion(path, data);
        // A-Society takes every value in its file for a secret.
        const version = basename(dirname(path)) === ".a-society" ? {} : { version: 1 };
        return render(JSON.parse(JSON.stringify({ ...version, ...data, ...changes }))) || "{}\n";
      };
      await editFile(path, change, { mode: 0o600, maxBytes: MAX_CONFIG_BYTES });
    },
  };
}
