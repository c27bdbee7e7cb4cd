// Reads a plugin's servers, which use the same config format as its client's other servers.
import { isAbsolute } from "node:path";
import type { ClientProfile } from "@saddlery/clients";
import { errorMessage, isRecord, type McpServerConfig, serverConfigFault } from "@saddlery/contracts";
import { formatOf } from "@saddlery/mcp-config";
import { MAX_SERVERS } from "../limits.js";
import type { PluginServer } from "../types.js";
import { asReferences, literal, mapTexts } from "../variables.js";
import { dataOf, type Manifest } from "./manifest.js";

function decode(
  client: ClientProfile,
  { folder, profile }: Manifest,
  name: string,
  entry: unknown,
  path: string,
): McpServerConfig {
  const lose = (what: string): void => {
    const message = `For the server "${name}", ${what}.`;
    folder.report({ code: "config-partial", severity: "warning", path, message });
  };
  const [server] = formatOf(client).read(
    { servers: { [name]: entry } },
    {
      workspace: folder.workspace,
      location: { scope: "project", path, keys: ["servers"] },
      secrets: {},
      lose,
    },
  );
  if (!server) throw new Error("it must be an object");
  const config = server.decode(lose);
  const fault = serverConfigFault(config);
  if (fault) throw new Error(fault);
  for (const key of server.unknownKeys ?? []) if (key !== "type") lose(`"${key}" is ignored`);
  // Drop `required`: a plugin's server that fails must not stop the host from starting.
  const { required, ...kept } = config;
  if (required) lose('"required" is ignored');
  const { cwd } = kept;
  if (!profile.cwdStartsAtRoot || cwd === undefined || isAbsolute(cwd)) return kept;
  const found = folder.find(cwd);
  if (!found) throw new Error('its "cwd" is no folder in the plugin');
  return { ...kept, cwd: literal(found.path) };
}

/**
 * Reads the servers that a manifest defines. `names` lists the plugin's own variables. If two servers share a name, the
 * later one wins, so a server in the manifest overrides one in a file.
 */
export async function readServers(
  client: ClientProfile,
  manifest: Manifest,
  names: string[],
): Promise<PluginServer[]> {
  const { report } = manifest.folder;
  const servers = new Map<string, PluginServer>();
  for (const { data, path } of await dataOf(manifest, "servers")) {
    // Accept a bare map of servers too, since most published files omit the `mcpServers` wrapper.
    const entries = Object.entries(isRecord(data.mcpServers) ? data.mcpServers : data);
    if (servers.size + entries.length > MAX_SERVERS) {
      const message = `A plugin may have ${MAX_SERVERS} servers, so those of this file are left out.`;
      report({ code: "config-too-large", severity: "error", path, message });
      continue;
    }
    for (const [name, entry] of entries) {
      if (name === "$schema") continue;
      try {
        const config = mapTexts(decode(client, manifest, name, entry, path), (text) =>
          asReferences(text, names),
        );
        const earlier = servers.get(name)?.path;
        if (earlier) {
          const message = `"${name}" in ${earlier} is shadowed by the one in ${path}.`;
          report({ code: "server-shadowed", severity: "info", path: earlier, message });
        }
        servers.set(name, { name, config, path });
      } catch (error) {
        const message = `The server "${name}" was skipped: ${errorMessage(error)}.`;
        report({ code: "server-invalid", severity: "error", path, message });
      }
    }
  }
  return [...servers.values()];
}
