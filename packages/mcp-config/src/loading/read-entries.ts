// Reads the entries of one source, each with whether it is on and approved.
import { type Diagnostic, errorMessage, SaddleryError, serverConfigFault } from "@saddlery/contracts";
import { REDACTED, redactServer } from "@saddlery/contracts/redact";
import { openTrustStore, type TrustStore } from "@saddlery/workspace";
import { isEmpty, mapValues } from "../data.js";
import type { ConfigData, FormatContext, FoundServer } from "../format.js";
import type { ProfileFormat } from "../formats/from-profile.js";
import { MAX_SERVERS } from "../limits.js";
import { hideOwnSecrets } from "../secrets/own-secrets.js";
import { isFileStore } from "../secrets/secrets.js";
import { notesOn, uncopiedKeys } from "./entry-notes.js";
import { addsTo, approvedForm, formsOf, quietDecoder } from "./forms.js";
import {
  clashWith,
  decidingLayer,
  layersIn,
  type Merged,
  mergeLayers,
  mergesByField,
  readLayers,
} from "./layers.js";
import type { LoadOptions, ServerEntry } from "./load.js";
import { contextFor, isOff, problemWith, serversIn } from "./reading.js";
import { folderFor } from "./server-folder.js";
import { type RuleCheck, readRules } from "./server-rules.js";
import { isLoaded, type Source } from "./sources.js";
import type { LoadInputs } from "./unloaded.js";

/** The state of one call to `loadServers`. */
export interface LoadState extends LoadInputs {
  options: LoadOptions;
  report(diagnostic: Diagnostic): void;
  /** The entries so far, keyed by source identity and server name. The value is undefined for a skipped entry. */
  entries: Map<string, ServerEntry | undefined>;
  rules: Map<ProfileFormat, RuleCheck>;
  /** The trust store, opened when the first server needs it. */
  trust?: TrustStore;
}

/** A server in its file. */
interface Found {
  source: Source;
  data: ConfigData;
  context: FormatContext;
  server: FoundServer;
  /** With the secrets that the user stored hidden. */
  forReview: FoundServer;
}

/**
 * Creates a `catch` handler that reports the error and returns `fallback`. Callers fail closed: if a check cannot tell
 * whether a server may run, it may not.
 */
const orElse =
  <T>({ report }: LoadState, fallback: T, path: string) =>
  (error: unknown): T => {
    report(problemWith(error, path));
    return fallback;
  };

/**
 * The secrets as an approval shows them. A project's secrets file can come with a clone, so only values that the
 * user is known to have stored are hidden. In an `fs`, or with the host's own `SecretStore`, all values are the
 * user's.
 */
async function secretsForReview(loading: LoadState, context: FormatContext): Promise<Record<string, string>> {
  const { secretStore } = loading.options;
  const mayBeProjects = !context.workspace.fs && (!secretStore || isFileStore(secretStore));
  if (context.location.scope === "project" && mayBeProjects)
    return hideOwnSecrets(context).catch(orElse(loading, context.secrets, context.location.path));
  return mapValues(context.secrets, () => REDACTED);
}

/** Merges an entry with the same-named entries in the client's other files, and says whether the result is disabled. */
async function mergedWith(
  loading: LoadState,
  { source, server, context }: Found,
): Promise<{ merged?: Merged; isOff: boolean }> {
  const { sources, read, isNamed, scope, report } = loading;
  const own = sources.filter(({ format }) => format === source.format);
  const isMuted = (other: Source): boolean =>
    !isLoaded(other, isNamed) || (scope === "user" && other.scope === "project");
  const { layers, unreadable } = await readLayers(server.name, own, read, isMuted);
  const unreadableSource = unreadable.find((path) => read.mayHold(path, server.name));
  if (unreadableSource) {
    const message = `"${server.name}" is off while ${unreadableSource} cannot be read, since that may turn it off.`;
    report({ code: "server-unavailable", severity: "warning", path: unreadableSource, message });
  }
  const [top, ...lower] = layers.filter(({ kind }) => kind);
  const clash = top?.source === source ? clashWith(top, lower) : undefined;
  if (clash) {
    const message = `For the server "${server.name}" in ${source.location.path}, ${clash}.`;
    report({ code: "config-partial", severity: "warning", path: source.location.path, message });
  }
  return {
    merged: mergeLayers(layers, quietDecoder(context)),
    isOff: unreadableSource !== undefined || decidingLayer(layers)?.isOn === false,
  };
}

async function entryFor(loading: LoadState, found: Found): Promise<ServerEntry | undefined> {
  const { report, isNamed } = loading;
  const { source, data, context, server, forReview } = found;
  const { format, scope } = source;
  const { name } = server;
  const { path } = source.location;
  const warn = (code: string, message: string): void => report({ code, severity: "warning", path, message });
  const [layer] = layersIn(name, source, data);
  const extensionKey = layer?.kind ? undefined : layer?.dialect.extensionKey;
  if (extensionKey && layer?.entry[extensionKey] !== undefined) {
    const message = `"${name}" in ${path} belongs to an extension, which only ${format.title} can start.`;
    report({ code: "servers-not-loaded", severity: "info", path, message });
    return undefined;
  }
  for (const note of layer ? notesOn(name, layer) : []) report(note);

  const stack = layer && mergesByField(format) ? await mergedWith(loading, found) : undefined;
  const isOwner = stack?.merged?.owner.source === source;
  if (stack && !isOwner && !layer?.kind) return undefined;
  const merged = isOwner ? stack?.merged : undefined;
  if (merged && isEmpty(merged.entry)) {
    warn("config-partial", `"${name}" in ${path} only adjusts a server, and no loaded file has that server.`);
    return undefined;
  }
  const lose = (what: string): void => warn("config-partial", `For the server "${name}", ${what}.`);
  const forms = formsOf(server, { ...context, lose }, merged, forReview);
  const fault = serverConfigFault(forms.whole.config);
  if (fault) throw new Error(fault);

  loading.trust ??= openTrustStore(context.workspace);
  const { trust } = loading;
  const approved =
    scope === "user"
      ? forms.whole
      : await approvedForm(forms, trust).catch(orElse(loading, undefined, trust.path));
  const { config, review, approval } = approved ?? forms.whole;
  const isWhole = config === forms.whole.config;
  if (!isWhole)
    warn(
      "approval-partial",
      `"${name}" runs as it was approved, without its envFile or what other files add to it. For those, run "saddlery trust --revoke ${name}", and approve it again.`,
    );
  const givers = isWhole && addsTo(merged, server) ? merged.givers : [];
  const mergedFrom = givers.flatMap((giver) => (giver.source === source ? [] : giver.source.location.path));
  // Overruling the user's off switch needs approval of the merged entry, so this entry taken alone counts as off.
  const isOffAlone = layer?.isOn === false || stack?.merged?.overrulesUser === true;
  return {
    name,
    config: redactServer(config),
    client: format.name,
    scope,
    path,
    ...(mergedFrom.length > 0 && { mergedFrom }),
    folder: folderFor(source, config, loading.find, isNamed),
    enabled: !stack?.isOff && (isOwner || !isOffAlone),
    approved: approved !== undefined,
    shadows: [],
    reveal: () => structuredClone(config),
    review,
    approval: () => approval,
    unknownKeys: () => uncopiedKeys(layer, server.unknownKeys ?? []),
  };
}

async function isSwitchedOff(loading: LoadState, found: Found, entry: ServerEntry): Promise<boolean> {
  const { read, find, rules, report } = loading;
  const { source, data, context, server } = found;
  const { format } = source;
  let isSwitched = false;
  for (const item of format.switches?.(server.name, data, context) ?? []) {
    // Skip the entry's own flag: merging has already resolved it against the other files' flags.
    if (mergesByField(format) && item.path === source.location.path && item.keys.at(-1) === item.kind)
      continue;
    const off = await read(item.path).then(
      (switches) => isOff(item, server.name, switches),
      orElse(loading, true, item.path),
    );
    if (off) isSwitched = true;
  }
  if (!format.profile?.rules) return isSwitched;
  const onFault = (error: unknown, path: string): void => report(problemWith(error, path));
  const check = rules.get(format) ?? (await readRules(format, context.workspace, find, read, onFault));
  rules.set(format, check);
  return isSwitched || check(server.name, entry.reveal(), source.scope) !== undefined;
}

/** Adds a source's entries to `loading.entries`. Throws if the file as a whole cannot be used. */
export async function readEntries(loading: LoadState, source: Source): Promise<void> {
  const { files, find, read, options, entries, report } = loading;
  const { format, location, identity, scope } = source;
  const { path } = location;
  const data = await read(path);
  const context = { ...(await contextFor(location, files.workspace, options.secretStore)), find };
  const maxServers = options.maxServers ?? (scope === "project" ? MAX_SERVERS : Number.POSITIVE_INFINITY);
  const withinLimit = <T>(items: T[]): T[] => {
    if (items.length <= maxServers) return items;
    throw new SaddleryError(
      "config-too-large",
      `${path} is over the limit of ${maxServers} servers. Remove some.`,
    );
  };
  // `select` stops a built-in format before it reads too many entries. A custom format is checked afterwards.
  const servers = withinLimit(serversIn(format, data, { ...context, select: withinLimit }));
  const reviewed = isEmpty(context.secrets)
    ? servers
    : serversIn(format, data, { ...context, secrets: await secretsForReview(loading, context) });
  for (const [index, server] of servers.entries()) {
    const found: Found = { source, data, context, server, forReview: reviewed[index] ?? server };
    const skip = (error: unknown): undefined => {
      const message = `The server "${server.name}" was skipped: ${errorMessage(error)}.`;
      report({ code: "server-invalid", severity: "error", path, message });
    };
    const key = `${identity}\0${server.name}`;
    // If two clients share a file, the first one's entry is used, but either client's switches can turn it off.
    if (!entries.has(key)) entries.set(key, await entryFor(loading, found).catch(skip));
    const entry = entries.get(key);
    if (entry && (await isSwitchedOff(loading, found, entry))) entry.enabled = false;
  }
}
