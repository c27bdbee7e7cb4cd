import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { errorMessage, SaddleryError } from "@saddlery/contracts";
import { redactText, serverSecrets } from "@saddlery/contracts/redact";
import { editFile, findProject, isInside, readText, withLock } from "@saddlery/workspace";
import type { ConfigData, ConfigFormat, ConfigLocation, FormatContext } from "./format.js";
import { formatOf } from "./formats/index.js";
import { MAX_CONFIG_BYTES } from "./limits.js";
import { contextFor } from "./reading.js";
import { fileSecretStore } from "./secrets.js";
import { unifiedDiff } from "./text/diff.js";
import { openDocument } from "./text/document.js";
import type { ConfigTarget, EditOptions, EditResult } from "./types.js";

/** Changes a file's data in place. It may run more than once, each time on what the file holds then. */
export type Change = (data: ConfigData, context: FormatContext) => void | Promise<void>;

function secretsIn(format: ConfigFormat, data: ConfigData, context: FormatContext): string[] {
  const attempt = <T>(work: () => T[]): T[] => {
    try {
      return work();
    } catch {
      return [];
    }
  };
  return attempt(() => format.read(data, context)).flatMap((server) =>
    attempt(() => serverSecrets(server.decode(() => {}))),
  );
}

/** Hides the values that a diff could show of other scopes' servers, when a whole file is one line. */
const hideValueMaps = (diff: string): string =>
  diff.replace(/"(env|environment|headers)"\s*:\s*\{.*?"\s*\}/g, (map) =>
    map.replace(/(:\s*)"(?!\$?\{)(?:[^"\\]|\\.)*"/g, '$1"[redacted]"'),
  );

/**
 * Edits the file at `location`. New secrets are stored before the settings that name them, and old ones
 * deleted after, so that a crash in between leaves at worst a secret that nothing uses.
 */
export async function transact(
  target: ConfigTarget,
  location: ConfigLocation,
  change: Change,
  options: EditOptions,
): Promise<EditResult> {
  const { workspace, secretStore = fileSecretStore() } = target;
  const { path, hasSecrets } = location;
  const { dryRun, maxBytes = MAX_CONFIG_BYTES, signal } = options;
  const format = formatOf(target.client);
  let result: EditResult = { paths: [], diff: "", diagnostics: [] };
  let obsolete: string[] = [];

  async function edit(text = ""): Promise<string | undefined> {
    const { data, render } = await openDocument(path, text);
    const before = await contextFor(location, workspace, secretStore);
    const [next, after] = [structuredClone(data), { ...before, secrets: { ...before.secrets } }];
    try {
      await change(next, after);
    } catch (cause) {
      if (cause instanceof SaddleryError) throw cause;
      throw new SaddleryError(
        "config-unsupported",
        `${format.name} cannot take this edit to ${path}: ${errorMessage(cause)}.`,
        { cause },
      );
    }
    const edited = render(next);
    const fresh = Object.entries(after.secrets).filter(([key, value]) => before.secrets[key] !== value);
    obsolete = Object.keys(before.secrets).filter((key) => !(key in after.secrets));
    const diff =
      edited === text
        ? ""
        : hideValueMaps(
            redactText(unifiedDiff(path, text, edited), [
              ...secretsIn(format, data, before),
              ...secretsIn(format, next, after),
            ]),
          );
    result = { paths: edited !== text || fresh.length > 0 ? [path] : [], diff, diagnostics: [] };
    if (hasSecrets && !dryRun) await secretStore.write(path, Object.fromEntries(fresh));
    return edited === text ? undefined : edited;
  }

  if (dryRun) await edit(readText(path, { maxBytes }));
  else if (!hasSecrets) {
    const isShared = isInside(findProject(workspace).root, path) && location.scope === "project";
    await editFile(path, edit, { maxBytes, signal, newFileMode: isShared ? undefined : 0o600 });
  } else {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const editBoth = async (): Promise<void> => {
      await editFile(path, edit, { maxBytes, signal, mode: 0o600 });

      if (obsolete.length > 0)
        await secretStore.write(path, Object.fromEntries(obsolete.map((key) => [key, undefined])));
    };
    await withLock(`${path}.secrets`, editBoth, { signal });
  }
  return result;
}

export function combined(results: EditResult[]): EditResult {
  return {
    paths: [...new Set(results.flatMap(({ paths }) => paths))],
    diff: results.map(({ diff }) => diff).join(""),
    diagnostics: results.flatMap(({ diagnostics }) => diagnostics),
  };
}
