import { createMcpHandler } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { type McpServerConfig, SaddleryError } from "@saddlery/contracts";
import { createHost } from "@saddlery/host";
import { serveLocally } from "@saddlery/settings-ui";
import type { CommandContext } from "./context.js";
import { parsePort } from "./input.js";
import { createMcpServer } from "./mcp-server.js";
import { serverCache } from "./servers.js";

/** Set for our servers, so that one that turns out to be us, behind a script for instance, stops at once. */
const NESTED = "SADDLERY_SERVING";

function withoutSelf(
  servers: Record<string, McpServerConfig>,
  port: number,
): Record<string, McpServerConfig> {
  const isSelf = ({ command, args = [], url = "" }: McpServerConfig): boolean =>
    (args.includes("serve") &&
      [command, ...args].some(
        (word) => word === process.argv[1] || /(^|[\\/])saddlery(@[^/]*|\.cmd)?$/.test(word ?? ""),
      )) ||
    new RegExp(`^http://(127\\.0\\.0\\.1|localhost):${port}\\b`).test(url);
  const others = Object.entries(servers).filter(([, config]) => !isSelf(config));
  return Object.fromEntries(
    others.map(([name, config]) => [
      name,
      config.command ? { ...config, env: { ...config.env, [NESTED]: "yes" } } : config,
    ]),
  );
}

export async function serve(
  { workspace, terminal }: CommandContext,
  flags: { http?: boolean; port?: string; role?: string; trust?: boolean; allow?: string[]; deny?: string[] },
): Promise<void> {
  if (workspace.env[NESTED])
    throw new SaddleryError("serve-nested", "saddlery serve does not run as one of its own servers.");
  const port = parsePort(flags.port);
  const host = await createHost({
    workspace,
    trustProject: flags.trust,
    permissions: flags,
    adaptServers: (servers) => withoutSelf(servers, port),
    skillOptions: { stateless: true },
    poolOptions: { cacheDir: serverCache(workspace) },
  });
  const session = await host.createSession({ role: flags.role });
  session.subscribe((notice) => notice.severity !== "info" && terminal.diagnostics([notice]));

  if (flags.http || flags.port) {
    const handler = createMcpHandler(() => createMcpServer(session, host.catalog));
    session.registry.subscribe(() => handler.notify.toolsChanged());
    host.catalog.subscribe(() => {
      handler.notify.promptsChanged();
      handler.notify.resourcesChanged();
    });
    const { origin, token } = await serveLocally((request) => handler.fetch(request), {
      port,
      token: workspace.env.SADDLERY_TOKEN || undefined,
    });
    return terminal.json({ url: `${origin}/mcp`, headers: { Authorization: `Bearer ${token}` } });
  }
  serveStdio(() => {
    const server = createMcpServer(session, host.catalog);
    session.registry.subscribe(() => void server.sendToolListChanged().catch(() => {}));
    host.catalog.subscribe(
      () => void Promise.allSettled([server.sendPromptListChanged(), server.sendResourceListChanged()]),
    );
    return server;
  });
  await new Promise((resolve) => process.stdin.once("end", resolve).once("close", resolve));
  await host.close();
}
