import { join, relative, resolve } from "node:path";
import { type Diagnostic, errorMessage, type McpServerConfig, type Workspace } from "@saddlery/contracts";
import { type Approval, findProject, openTrustStore, readText } from "@saddlery/workspace";

/** A configured server, and where it came from. */
export interface ServerEntry {
  name: string;
  config: McpServerConfig;
  path: string;
  enabled: boolean;
  approved: boolean;
  approval?: Approval;
}

/** Reads each `.mcp.json` from `cwd` up to the project's root. The nearest entry of a name wins. */
export async function loadServers({
  workspace,
}: {
  workspace: Workspace;
}): Promise<{ servers: ServerEntry[]; diagnostics: Diagnostic[] }> {
  const servers: ServerEntry[] = [];
  const diagnostics: Diagnostic[] = [];
  const { root, folders } = findProject(workspace);
  for (const folder of folders) {
    const path = join(folder, ".mcp.json");
    try {
      const entries: Record<string, McpServerConfig> = JSON.parse(readText(path) ?? "{}").mcpServers ?? {};
      for (const [name, written] of Object.entries(entries)) {
        if (servers.some((server) => server.name === name)) continue;
        const approval = { id: `mcp-server:${relative(root, path)}:${name}`, content: written };
        const config = { ...written, cwd: resolve(folder, written.cwd ?? ".") };
        servers.push({
          name,
          config,
          path,
          enabled: true,
          approval,
          approved: await openTrustStore(workspace).isApproved(approval),
        });
      }
    } catch (error) {
      diagnostics.push({ code: "config-invalid", severity: "error", path, message: errorMessage(error) });
    }
  }
  return { servers, diagnostics };
}

/** The enabled and approved servers, as a pool takes them. */
export function runnableServers(
  servers: ServerEntry[],
  options: { trustProject?: boolean } = {},
): Record<string, McpServerConfig> {
  return Object.fromEntries(
    servers
      .filter(({ enabled, approved }) => enabled && (approved || options.trustProject))
      .map(({ name, config }) => [name, config]),
  );
}
