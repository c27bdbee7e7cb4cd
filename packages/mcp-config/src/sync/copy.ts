import {
  type Diagnostic,
  errorMessage,
  type McpServerConfig,
  SaddleryError,
  serverConfigFault,
} from "@saddlery/contracts";
import { addition } from "../editing/edit.js";
import { findServer, notFound } from "../editing/locate.js";
import { allOrNothing } from "../editing/rollback.js";
import { type SaveRequest, save } from "../editing/save.js";
import { combined } from "../editing/transaction.js";
import type { ConfigLocation } from "../format.js";
import { formatOf } from "../formats/index.js";
import { loadServers, type ServerEntry } from "../loading/load.js";
import { isUsersConfig, serverNamed } from "../loading/reading.js";
import { switchServer } from "../switches/switches.js";
import type { ConfigTarget, EditOptions, EditResult } from "../types.js";
import { createSpellings, dropStandIns, type Spellings } from "../variables/spellings.js";

/** What to copy. */
export interface CopyOptions extends EditOptions {
  /** The names of the servers to copy. Default: all. */
  names?: readonly string[];
  replace?: boolean;
}

async function spellingsOf(from: ConfigTarget, name: string, options: EditOptions): Promise<Spellings> {
  const { data, context } = await findServer(from, name, options);
  const spellings = createSpellings();
  serverNamed(name, formatOf(from.client), data, { ...context, spellings })?.decode(() => {});
  return spellings;
}

/** What the user should know of the placeholders in a copy. Loading has already reported each stand-in. */
function placeholderNotes({ placeholders, wereUsed }: Spellings, isSameScope: boolean): string[] {
  return [...placeholders.values()].flatMap(({ source, decoded, kind }) => {
    if (!wereUsed) return kind === "folder" ? `${source} was replaced by ${decoded}` : [];
    if (isSameScope || source === "${userHome}") return [];
    return `${source} was copied as it is, and may stand for something else, or nothing, in the other scope`;
  });
}

/**
 * Returns the config to copy. A copy between project files omits the fields that the entry inherits from the user's own
 * config, since those files are shared.
 */
export async function configToCopy(
  entry: ServerEntry,
  from: ConfigTarget,
  to: ConfigTarget,
  options: EditOptions,
): Promise<{ config: McpServerConfig; notes: string[] }> {
  const users = entry.mergedFrom?.find((path) => isUsersConfig(path, formatOf(from.client), from.workspace));
  if (!users || from.scope === "user" || to.scope === "user") return { config: entry.reveal(), notes: [] };
  const config = (await findServer(from, entry.name, options)).server.decode(() => {});
  if (serverConfigFault(config))
    throw new SaddleryError(
      "config-unsupported",
      `it only adjusts your own server in ${users}. Copy that one, from the user scope.`,
    );
  return { config, notes: [`what it takes from ${users} was not copied`] };
}

/** An entry that a copy takes the place of. */
interface Replaced {
  location: ConfigLocation;
  /** Its settings that stay. */
  kept: McpServerConfig;
}

/**
 * Copies one server. With `replaced`, it overwrites that entry. Otherwise it is added like a new server, and its name
 * must be valid for one.
 */
export async function copyOne(
  entry: ServerEntry,
  from: ConfigTarget,
  to: ConfigTarget,
  options: CopyOptions,
  replaced?: Replaced,
): Promise<EditResult> {
  const { name, approved, enabled, path } = entry;
  if (!approved && to.scope === "user")
    throw new SaddleryError(
      "needs-approval",
      'it is not approved, and a user\'s own servers run unasked. Run "saddlery trust" first.',
    );
  if (!enabled && !formatOf(to.client).switches)
    throw new SaddleryError(
      "config-unsupported",
      "it is disabled, and the copy could not be. Enable it first.",
    );
  const spellings = await spellingsOf(from, name, options);
  if (formatOf(from.client).name !== formatOf(to.client).name) dropStandIns(spellings);
  const { config, notes } = await configToCopy(entry, from, to, options);
  const saving: Omit<SaveRequest, "approval"> = replaced
    ? { target: to, location: replaced.location, name, configFor: () => ({ ...config, ...replaced.kept }) }
    : addition(to, name, config, options.replace);
  // Roll the copy back if it cannot be disabled like its original.
  const results = await allOrNothing(async (rollback) => {
    const approval = approved ? "carry" : "withhold";
    const saved = await save({ ...saving, spellings, approval }, { ...options, allowLoss: true }, rollback);
    if (enabled || options.dryRun) return [saved];
    return [saved, await switchServer(to, name, false, options, rollback)];
  });
  const losses = [
    ...notes,
    ...placeholderNotes(spellings, from.scope === to.scope),
    ...entry.unknownKeys().map((key) => `the field "${key}" was not copied`),
  ];
  const diagnostics = losses.map(
    (what): Diagnostic => ({
      code: "config-loss",
      severity: "warning",
      path,
      message: `For "${name}", ${what}.`,
    }),
  );
  return combined([...results, { paths: [], diff: "", diagnostics }]);
}

/**
 * Copies servers from one client's config to another's, translating variables and units. A placeholder that both
 * clients know is kept. Anything lost is reported as a warning. A server that cannot be copied is reported as an error,
 * and the others are still copied. A copy is approved only if its original is.
 */
export async function copyServers(
  from: ConfigTarget,
  to: ConfigTarget,
  options: CopyOptions = {},
): Promise<EditResult & { copied: string[] }> {
  const { workspace, scope, secretStore } = from;
  const { servers, diagnostics } = await loadServers({
    workspace,
    scope,
    secretStore,
    clients: [formatOf(from.client)],
    maxBytes: options.maxBytes,
  });
  // Drop the `field-ignored` diagnostics, since each copy reports the fields that it loses.
  const others = diagnostics.filter(({ code }) => code !== "field-ignored");
  const results: EditResult[] = [{ paths: [], diff: "", diagnostics: others }];
  const copied: string[] = [];
  for (const name of options.names ?? servers.map((server) => server.name)) {
    try {
      const entry = servers.find((server) => server.name === name);
      if (!entry) throw notFound(from, name);
      results.push(await copyOne(entry, from, to, options));
      copied.push(name);
    } catch (error) {
      if (!(error instanceof SaddleryError) || ["client-unknown", "profile-invalid"].includes(error.code))
        throw error;
      results.push({
        paths: [],
        diff: "",
        diagnostics: [
          {
            code: error.code,
            severity: "error",
            message: `"${name}" was not copied: ${errorMessage(error)}`,
          },
        ],
      });
    }
  }
  return { ...combined(results), copied };
}
