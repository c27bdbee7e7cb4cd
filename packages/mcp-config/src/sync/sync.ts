import { type Diagnostic, errorMessage, SaddleryError } from "@saddlery/contracts";
import { realPath } from "@saddlery/workspace";
import { removeServer, setServerEnabled } from "../editing/edit.js";
import { findServer, locationForNew, notFound } from "../editing/locate.js";
import { combined } from "../editing/transaction.js";
import type { ConfigLocation } from "../format.js";
import type { ProfileFormat } from "../formats/from-profile.js";
import { formatOf } from "../formats/index.js";
import { differingConfigFields } from "../loading/drift.js";
import { loadServers, type ServerEntry } from "../loading/load.js";
import type { ConfigTarget, EditOptions, EditResult } from "../types.js";
import { checkFaithful, keepsUnapproved, keptSettings } from "./config.js";
import { configToCopy, copyOne } from "./copy.js";
import { checkSwitchInScope, holdsOn } from "./switches.js";

/** What to bring into agreement. */
export interface SyncOptions extends EditOptions {
  /** The names of the servers to sync. Default: all. */
  names?: readonly string[];
  /** The servers to leave as they are, on both sides. */
  except?: readonly string[];
  /** Also write a copy that may not work, or that offers more than its original. */
  allowLoss?: boolean;
  /** Also remove the target's servers that the source does not have. */
  prune?: boolean;
}

/** One thing that a sync did to the target, or in a dry run, would do. */
export interface SyncChange {
  name: string;
  action: "add" | "update" | "enable" | "disable" | "remove";
  /** For an update: the fields that differed. */
  fields?: string[];
}

interface Step {
  change?: SyncChange;
  result: EditResult;
}

interface Sync {
  from: ConfigTarget;
  to: ConfigTarget;
  options: SyncOptions;
}

const saying = (...diagnostics: Diagnostic[]): EditResult => ({ paths: [], diff: "", diagnostics });

function serversOf(
  { client, workspace, scope, secretStore }: ConfigTarget,
  { maxBytes, signal }: EditOptions,
): ReturnType<typeof loadServers> {
  return loadServers({ workspace, scope, secretStore, clients: [formatOf(client)], maxBytes, signal });
}

async function checkCopy(entry: ServerEntry, destination: ConfigLocation, sync: Sync): Promise<void> {
  const { from, to, options } = sync;
  if (options.allowLoss) return;
  const { name } = entry;
  const { config } = await configToCopy(entry, from, to, options);
  const { location: origin } = (await findServer(from, name, options)).context;
  await checkFaithful({ name, config, origin, destination }, to);
}

async function add(source: ServerEntry, sync: Sync): Promise<Step> {
  const { from, to, options } = sync;
  const location = locationForNew(to);
  await checkCopy(source, location, sync);
  const result = await copyOne(source, from, to, options).catch((error: unknown) => {
    if (!(error instanceof SaddleryError) || error.code !== "server-exists") throw error;
    const message = `its entry in ${location.path} is not a whole server. Mend it, or remove it.`;
    throw new SaddleryError(error.code, message);
  });
  return { change: { name: source.name, action: "add" }, result };
}

async function update(source: ServerEntry, copy: ServerEntry, sync: Sync): Promise<Step[]> {
  const { from, to, options } = sync;
  const wanted = { ...source.reveal(), ...(await keptSettings(source, copy.reveal(), from, options)) };
  const fields = differingConfigFields(wanted, copy.reveal());
  if (fields.length === 0) return [];
  // Update the copy in the file that holds it. Enabling or disabling it is a separate step.
  const { server, context } = await findServer(to, source.name, options);
  const { location } = context;
  // Use only what the copy's own entry states. Fields that it inherits from other files, which may be the user's,
  // stay in those files.
  const stated = server.decode(() => {});
  const kept = await keptSettings(source, stated, from, options);
  const entry = { ...source, enabled: true, approved: source.approved && !keepsUnapproved(kept, copy) };
  await checkCopy(entry, location, sync);
  const write = (dryRun: boolean): Promise<EditResult> =>
    copyOne(entry, from, to, { ...options, dryRun }, { location, kept });
  const planned = await write(true);
  // Nothing would be written, so the only differences are fields that the target cannot hold. Report just those
  // warnings.
  if (planned.paths.length === 0)
    return [{ result: saying(...planned.diagnostics.filter(({ code }) => code === "config-loss")) }];
  const result = options.dryRun ? planned : await write(false);
  return [{ change: { name: source.name, action: "update", fields }, result }];
}

/**
 * Disables the copy. A switch outside the source's own file may be personal, so it is not carried into a project's
 * files; the result then has only a warning.
 */
async function disable({ name }: ServerEntry, copy: ServerEntry, { from, to, options }: Sync): Promise<Step> {
  const { isInOwnFile, others } = await holdsOn(from, name, options);
  if (!isInOwnFile && to.scope === "project") {
    const message = `"${name}" stays on in ${copy.path}. It is off in ${formatOf(from.client).name} by ${others[0]?.path ?? "another file"}, which a sync does not carry into a project's files.`;
    return { result: saying({ code: "switch-scope", severity: "warning", path: copy.path, message }) };
  }
  await checkSwitchInScope(to, name, options);
  return { change: { name, action: "disable" }, result: await setServerEnabled(to, name, false, options) };
}

/** Enables the copy by clearing the flag in its own entry, but only if nothing else keeps it disabled. */
async function enable({ name, approved }: ServerEntry, { to, options }: Sync): Promise<Step> {
  const { isInOwnFile, others } = await holdsOn(to, name, options);
  if (!isInOwnFile || others.length > 0) return { result: saying(...others) };
  if (!approved && to.scope === "user")
    throw new SaddleryError(
      "needs-approval",
      'it is not approved, so it does not turn on a server of your own. Run "saddlery trust" first.',
    );
  return { change: { name, action: "enable" }, result: await setServerEnabled(to, name, true, options) };
}

async function* stepsFor(
  source: ServerEntry,
  copy: ServerEntry | undefined,
  sync: Sync,
): AsyncIterable<Step> {
  if (!copy) {
    // Do not add a disabled server: a missing copy already agrees with it.
    if (source.enabled) yield await add(source, sync);
    return;
  }
  // Disable before updating and enable after, so that the copy is never on with a config that is off in the source.
  if (copy.enabled && !source.enabled) yield await disable(source, copy, sync);
  yield* await update(source, copy, sync);
  if (!copy.enabled && source.enabled) yield await enable(source, sync);
}

async function* stepsForSurplus(
  { name, path }: ServerEntry,
  { from, to, options }: Sync,
): AsyncIterable<Step> {
  if (options.prune) {
    yield { change: { name, action: "remove" }, result: await removeServer(to, name, options) };
    return;
  }
  const message = `"${name}" is in ${formatOf(to.client).name} and not in ${formatOf(from.client).name}. It stays, unless you ask to prune.`;
  yield { result: saying({ code: "server-surplus", severity: "info", path, message }) };
}

/**
 * Throws unless the source loaded without errors and has servers. An unreadable or missing source looks empty, so
 * pruning would remove all of the target's servers.
 */
function checkPrunable(
  { servers, diagnostics }: Awaited<ReturnType<typeof loadServers>>,
  from: ConfigTarget,
): void {
  const fault = diagnostics.find(({ severity }) => severity === "error");
  if (fault)
    throw new SaddleryError(
      fault.code,
      `Nothing was changed, since pruning needs the whole source. ${fault.message}`,
    );
  if (servers.length === 0)
    throw new SaddleryError(
      "server-not-found",
      `Nothing was changed: the ${from.scope} config of ${formatOf(from.client).name} has no servers, so pruning would remove all.`,
    );
}

function unconfirmedNotes({ client }: ConfigTarget, paths: string[]): Diagnostic[] {
  const { name, profile }: ProfileFormat = formatOf(client);
  if (profile?.evidence !== "unconfirmed") return [];
  const message = `The format of ${name} is known only at second hand. Check that it starts these servers.`;
  return paths.map((path) => ({ code: "config-partial", severity: "info", path, message }));
}

/**
 * Makes the servers of `to` match those of `from`: adds the missing ones, updates those that differ, and enables or
 * disables them to match. With `dryRun`, a result with no `changes` and no error means that they match as far as the
 * target allows. A server that cannot be synced is reported as an error, and the others are still synced. A copy is
 * approved only if its original is.
 */
export async function syncServers(
  from: ConfigTarget,
  to: ConfigTarget,
  options: SyncOptions = {},
): Promise<EditResult & { changes: SyncChange[] }> {
  const [source, target] = await Promise.all([serversOf(from, options), serversOf(to, options)]);
  if (options.prune) checkPrunable(source, from);
  const sync = { from, to, options };
  const byName = (servers: ServerEntry[]): Map<string, ServerEntry> =>
    new Map(servers.map((entry) => [entry.name, entry]));
  const [originals, copies] = [byName(source.servers), byName(target.servers)];
  const problems = [...source.diagnostics, ...target.diagnostics].filter(
    ({ severity }) => severity !== "info",
  );
  const steps: Step[] = [{ result: saying(...problems) }];
  for (const name of new Set(options.names ?? [...originals.keys(), ...copies.keys()])) {
    if (options.except?.includes(name)) continue;
    const [original, copy] = [originals.get(name), copies.get(name)];
    try {
      // Skip an entry that both clients read from the same file.
      if (original && copy && from.scope === to.scope && realPath(original.path) === realPath(copy.path))
        continue;
      if (original) for await (const step of stepsFor(original, copy, sync)) steps.push(step);
      else if (copy) for await (const step of stepsForSurplus(copy, sync)) steps.push(step);
      else throw notFound(from, name);
    } catch (error) {
      if (!(error instanceof SaddleryError)) throw error;
      const message = `"${name}" does not agree in ${formatOf(to.client).name}: ${errorMessage(error)}`;
      steps.push({ result: saying({ code: error.code, severity: "error", message }) });
    }
  }
  const result = combined(steps.map((step) => step.result));
  return {
    ...result,
    diagnostics: [...result.diagnostics, ...unconfirmedNotes(to, result.paths)],
    changes: steps.flatMap(({ change }) => change ?? []),
  };
}
