// A plugin's servers in the shape that any other has, with their variables filled in and their approval checked.
import { type Diagnostic, type McpServerConfig, transportOf, type Workspace } from "@saddlery/contracts";
import { REDACTED, redactServer } from "@saddlery/contracts/redact";
import { type ServerEntry, switchedOffIn } from "@saddlery/mcp-config";
import type { Approval } from "@saddlery/workspace";
import type { Install } from "../installs/install.js";
import type { LoadedPlugin, LoadPluginsOptions } from "../load-types.js";
import { failure } from "../reading/data-file.js";
import type { PluginServer } from "../types.js";
import { fill, literal } from "../variables.js";
import { pluginApprovals, pluginTrustStore, serverNameOf } from "./approvals.js";

/** What a plugin's servers are made from. */
interface ServerInputs {
  plugin: LoadedPlugin;
  install: Install;
  /** The settings' values by key, secrets included. */
  values: ReadonlyMap<string, string>;
  options: LoadPluginsOptions;
  report(diagnostic: Diagnostic): void;
}

const isUsersOwn = ({ plugin, install }: ServerInputs): boolean =>
  install.isAskedFor === true && plugin.scope !== "project";

function filledConfig(
  inputs: ServerInputs,
  { config }: PluginServer,
  hidesSecrets: boolean,
): McpServerConfig {
  const { plugin, values } = inputs;
  const {
    root = [],
    data = [],
    project = [],
    isExported,
    settingPrefix = "",
    settingEnvPrefix,
  } = plugin.variables;
  const references = new Map(Object.entries(plugin.values).map(([name, value]) => [name, literal(value)]));
  const isLocal = transportOf(config) === "stdio";
  const exported = new Map<string, string>();
  for (const name of isExported && isLocal ? [...root, ...data, ...project] : [])
    exported.set(name, references.get(name) ?? "");
  // Stop Python from writing bytecode caches into the plugin: changed files would invalidate its approval.
  if (isLocal && !isUsersOwn(inputs)) exported.set("PYTHONDONTWRITEBYTECODE", "1");
  for (const { key, isSecret } of plugin.settings) {
    const value = values.get(key);
    // An unset setting becomes empty. Without a prefix its reference is left alone, so that an environment variable
    // can fill it.
    if (value === undefined && settingPrefix !== "") references.set(settingPrefix + key, "");
    if (value === undefined) continue;
    const text = isSecret && hidesSecrets ? REDACTED : literal(value);
    references.set(settingPrefix + key, text);
    // Put a remote server's secrets in `env` too, since the pool redacts every `env` value from a server's errors.
    if (isLocal || isSecret)
      exported.set(settingEnvPrefix ? settingEnvPrefix + key.toUpperCase() : key, text);
  }
  const filled = fill(config, references);
  return exported.size > 0 ? { ...filled, env: { ...Object.fromEntries(exported), ...filled.env } } : filled;
}

/** Why a server must not start, whatever its approval. */
async function obstacleTo(inputs: ServerInputs, server: PluginServer): Promise<string | undefined> {
  const { plugin, install, values, options } = inputs;
  const missing = plugin.settings.find(({ key, isRequired }) => isRequired && !values.has(key));
  if (missing) return `its plugin needs a setting. Run "saddlery plugins set ${plugin.name} ${missing.key}"`;
  const { client, serversOff } = install;
  if (serversOff?.includes(server.name)) return "its client's settings turn it off";
  const pattern = client?.pluginInstalls?.serverName;
  if (!client || !pattern) return undefined;
  const name = pattern.replace(/\{(plugin|server)\}/g, (_, part) =>
    part === "plugin" ? plugin.name : server.name,
  );
  const scope = plugin.scope === "project" ? "project" : "user";
  const config = filledConfig(inputs, server, false);
  const path = await switchedOffIn({ client, scope, workspace: options.workspace }, name, config);
  return path && `${path} turns it off, or cannot be read`;
}

async function isApproved(
  { scope }: LoadedPlugin,
  approval: Approval,
  workspace: Workspace,
): Promise<boolean> {
  if (await pluginTrustStore(workspace, "project").isApproved(approval)) return true;
  return scope !== "project" && pluginTrustStore(workspace, "user").isApproved(approval);
}

/**
 * Builds the plugin's server entries. Rejects if its files or the approvals cannot be read, in which case the plugin
 * gets no servers.
 */
async function entriesOf(inputs: ServerInputs): Promise<ServerEntry[]> {
  const { plugin, install, options, report } = inputs;
  const { workspace, signal } = options;
  const ignore = install.client?.pluginInstalls?.ownEntries;
  const approvals = isUsersOwn(inputs) ? [] : await pluginApprovals(plugin, { workspace, ignore, signal });
  const entries: ServerEntry[] = [];
  for (const [index, server] of plugin.servers.entries()) {
    const name = serverNameOf(plugin, server);
    const approval = approvals[index] ?? { id: `host:${name}`, content: server.config };
    const obstacle = await obstacleTo(inputs, server);
    if (obstacle) {
      const message = `"${name}" is off, since ${obstacle}.`;
      report({ code: "server-unavailable", severity: "warning", path: server.path, message });
    }
    entries.push({
      name,
      config: redactServer(filledConfig(inputs, server, true)),
      client: plugin.client ?? "plugin",
      plugin: plugin.name,
      scope: plugin.scope === "project" ? "project" : "user",
      path: server.path,
      enabled: obstacle === undefined,
      approved: isUsersOwn(inputs) || (await isApproved(plugin, approval, workspace)),
      shadows: [],
      reveal: () => filledConfig(inputs, server, false),
      review: () => filledConfig(inputs, server, true),
      approval: () => approval,
      unknownKeys: () => [],
    });
  }
  return entries;
}

export async function serverEntriesOf(inputs: ServerInputs): Promise<ServerEntry[]> {
  try {
    return await entriesOf(inputs);
  } catch (error) {
    inputs.options.signal?.throwIfAborted();
    const fault = failure(error, inputs.plugin.root);
    inputs.report({
      ...fault,
      message: `The servers of "${inputs.plugin.name}" are left out: ${fault.message}`,
    });
    return [];
  }
}
