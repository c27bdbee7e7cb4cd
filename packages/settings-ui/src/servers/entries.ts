// Where each server is stored, and whether it is still as the browser saw it.
import { createHmac } from "node:crypto";
import { findProfile } from "@saddlery/clients";
import { SaddleryError } from "@saddlery/contracts";
import type { Report } from "@saddlery/host";
import {
  type ConfigFormat,
  type ConfigTarget,
  clientNames,
  describeServer,
  formatOf,
  loadServers,
  type McpClient,
  type ServerEntry,
} from "@saddlery/mcp-config";
import { pluginTrustStore } from "@saddlery/plugins";
import { openTrustStore } from "@saddlery/workspace";
import type { Destination, Scope, ServerControls } from "../api.js";
import type { PageContext } from "../context.js";
import { markEntry } from "./fields.js";

/** The clients whose files the host reads. */
const clientsOf = ({ host }: PageContext): readonly McpClient[] => host.storage().clients ?? clientNames;

const clientNamed = (page: PageContext, name: string): McpClient | undefined =>
  clientsOf(page).find((client) => formatOf(client).name === name);

const titleOf = (client: string): string => findProfile(client)?.title ?? client;

export function targetFor(page: PageContext, name: string, scope: Scope): ConfigTarget {
  const client = clientNamed(page, name);
  if (!client) throw new SaddleryError("client-unknown", `This host does not read the servers of "${name}".`);
  return { client, scope, workspace: page.workspace, secretStore: page.host.storage().secretStore };
}

/** Throws for a server that is in no config file. */
export function targetOf(
  page: PageContext,
  { name, client, scope, plugin, path }: ServerEntry,
): ConfigTarget {
  if (plugin !== undefined)
    throw new SaddleryError(
      "usage",
      `"${name}" belongs to a plugin, and is not edited here. To turn it off, run "saddlery plugins disable ${plugin}".`,
    );
  if (path === "")
    throw new SaddleryError("usage", `"${name}" is part of this program, and is not edited here.`);
  return targetFor(page, client, scope);
}

export function destinationsOf(page: PageContext): Destination[] {
  const scopesOf = (format: ConfigFormat): Scope[] => [
    ...new Set(format.locate(page.workspace).flatMap(({ scope, takesNew }) => (takesNew ? scope : []))),
  ];
  const all = clientsOf(page)
    .map(formatOf)
    .flatMap((format) =>
      scopesOf(format).map((scope) => ({ client: format.name, scope, owner: titleOf(format.name) })),
    );
  const rank = ({ client, scope }: Destination): number =>
    (client === formatOf(page.client).name ? 0 : 2) + (scope === page.store.scope ? 0 : 1);
  return all.toSorted((a, b) => Math.min(rank(a), 2) - Math.min(rank(b), 2));
}

/** An HMAC keyed by the page's token. A plain hash would let a weak secret be guessed from it. */
const digestOf = ({ token }: PageContext, content: unknown): string =>
  createHmac("sha256", token).update(JSON.stringify(content)).digest("hex");

export const revisionOf = (page: PageContext, entry: ServerEntry): string =>
  digestOf(page, [entry.path, entry.approval(), entry.reveal()]);

function digestsOf(page: PageContext, entry: ServerEntry): ServerControls["digests"] {
  const config = entry.reveal();
  const rows = (["env", "headers"] as const).flatMap((field) =>
    Object.entries(config[field] ?? {}).map(([key, value]) => [`${field} ${key}`, value] as const),
  );
  // Include the server's name and the field in the hash, so that equal secrets do not get equal digests.
  const digests = [...Object.entries(config), ...rows].map(([place, value]) => [
    place,
    digestOf(page, [entry.name, place, value]),
  ]);
  return Object.fromEntries(digests);
}

const gone = (name: string): SaddleryError =>
  new SaddleryError("server-not-found", `There is no server "${name}" any more.`);

/** Returns a server's entry as the host last read it. Throws if there is none. */
export function entryNamed({ host }: PageContext, name: string): ServerEntry {
  const entry = host.servers().find((server) => server.name === name);
  if (!entry) throw gone(name);
  return entry;
}

function requireRevision(page: PageContext, entry: ServerEntry, revision: string | undefined): void {
  if (revisionOf(page, entry) !== revision)
    throw new SaddleryError(
      "server-changed",
      `"${entry.name}" has changed since it was shown. Look at it again.`,
    );
}

/**
 * Rereads a server's entry from its file, which may be newer than the host's copy. Throws unless it still has the given
 * `revision`.
 */
export async function unchangedEntry(
  page: PageContext,
  name: string,
  revision: string,
): Promise<ServerEntry> {
  const { clients, secretStore, configOptions } = page.host.storage();
  const { servers } = await loadServers({
    ...configOptions,
    workspace: page.workspace,
    clients,
    secretStore,
  });
  const entry = servers.find((server) => server.name === name);
  if (!entry) throw gone(name);
  requireRevision(page, entry, revision);
  return entry;
}

/** For an edit's `beforeWrite`: only the entry that was shown may be written, and only in its own file. */
export function conflictCheck(
  page: PageContext,
  name: string,
  revision: string,
): (path: string) => Promise<void> {
  return async (path) => {
    const entry = await unchangedEntry(page, name, revision);
    if (![entry.path, ...(entry.mergedFrom ?? [])].includes(path))
      throw new SaddleryError(
        "config-unsupported",
        `${path} has a "${name}" too. Edit ${entry.path} by hand.`,
      );
  };
}

export async function approveServer(
  page: PageContext,
  name: string,
  revision: string | undefined,
): Promise<void> {
  const entry = entryNamed(page, name);
  requireRevision(page, entry, revision);
  const { workspace } = page;
  const store =
    entry.plugin === undefined ? openTrustStore(workspace) : pluginTrustStore(workspace, entry.scope);
  await store.approve([entry.approval()]);
}

function controlsOf(page: PageContext, entry: ServerEntry): ServerControls {
  const { name, plugin } = entry;
  const client = plugin === undefined ? clientNamed(page, entry.client) : undefined;
  return {
    name,
    revision: revisionOf(page, entry),
    details: describeServer(entry),
    owner: plugin === undefined ? titleOf(entry.client) : `the plugin ${plugin}`,
    isEnabled: entry.enabled,
    isApproved: entry.approved,
    canDisable: client !== undefined && formatOf(client).switches !== undefined,
    fields: client && markEntry(entry).fields,
    digests: digestsOf(page, entry),
    loginUrl: page.logins.get(name),
  };
}

/** A server of a pool that the host was given has no entry, so all that can be done is to log in. */
function controlsWithoutEntry({ logins }: PageContext, name: string): ServerControls {
  const state = { isEnabled: true, isApproved: true, canDisable: false };
  return {
    name,
    revision: "",
    details: [],
    digests: {},
    owner: "host",
    ...state,
    loginUrl: logins.get(name),
  };
}

export function controlsFor(page: PageContext, { servers }: Report): ServerControls[] {
  const entries = page.host.servers();
  const others = servers.filter(
    ({ name, path }) => path === "" && !entries.some((entry) => entry.name === name),
  );
  return [
    ...entries.map((entry) => controlsOf(page, entry)),
    ...others.map(({ name }) => controlsWithoutEntry(page, name)),
  ];
}
