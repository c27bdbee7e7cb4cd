import { errorMessage, SaddleryError } from "@saddlery/contracts";
import { createHost, type Notice } from "@saddlery/host";
import { createFetchHandler, type OpenSession, type ServeOptions, serveStdio } from "@saddlery/mcp-server";
import { clientAnnouncedAs } from "../clients.js";
import type { CommandContext } from "../context.js";
import { parsePort } from "../input.js";
import { serverCache } from "../servers.js";
import type { Terminal } from "../terminal/terminal.js";
import { filterFor, parseSelection, serversOf } from "./filter.js";
import { NESTED, withoutSelf } from "./self.js";
import { awaitQuickServers, parseWait, requiredWait } from "./wait.js";

interface Flags {
  http?: boolean;
  port?: string;
  role?: string;
  trust?: boolean;
  allow?: string[];
  deny?: string[];
  from?: string[];
  except?: string[];
  wait?: string;
  skillsExtension?: boolean;
}

/** Every session has the same notices about the project, so each is printed once. */
function noticePrinter(terminal: Terminal): (notice: Notice) => void {
  const printed = new Set<string>();
  return (notice) => {
    const key = JSON.stringify([notice.code, notice.path, notice.message]);
    if (notice.severity === "info" || printed.has(key)) return;
    printed.add(key);
    terminal.diagnostics([notice]);
  };
}

export async function serve({ workspace, terminal }: CommandContext, flags: Flags): Promise<void> {
  if (workspace.env[NESTED])
    throw new SaddleryError("serve-nested", "saddlery serve does not run as one of its own servers.");
  const port = parsePort(flags.port);
  const selection = parseSelection(flags);
  const wait = parseWait(flags.wait);
  const isHttp = Boolean(flags.http || flags.port);
  const host = await createHost({
    workspace,
    trustProject: flags.trust,
    permissions: { allow: flags.allow, deny: flags.deny },
    clients: selection.from?.filter(({ mcp }) => mcp),
    adaptServers: (servers) => withoutSelf(servers, port),
    skillOptions: { stateless: true },
    // Only the handshake waits for servers. Some clients list tools just once, so a stale cached list is better
    // than an empty one.
    poolOptions: { cacheDir: serverCache(workspace), graceMs: 0, staleWhileRevalidate: true },
  });
  const printNotice = noticePrinter(terminal);
  // Open a trial session, so that an unknown role fails now instead of when a client connects. It starts no server.
  const trial = await host.createSession({ role: flags.role });
  trial.subscribe(printNotice);
  trial.close();

  const open: OpenSession = async ({ name }) => {
    // Over stdio the client started this process, so its wait began at process start, which is time 0.
    const since = isHttp ? performance.now() : 0;
    const client = clientAnnouncedAs(name);
    const caller = client && { client, servers: await serversOf(client, workspace) };
    const filter = await filterFor(caller, selection, host, workspace);
    const session = await host.createSession({ role: flags.role, filter });
    session.subscribe(printNotice);
    const patienceMs = client?.asMcpClient?.patienceMs ?? Number.POSITIVE_INFINITY;
    const inTime = { deadline: since + patienceMs };
    await awaitQuickServers(host, session, wait ?? requiredWait(caller?.servers ?? [], port) ?? inTime);
    return session;
  };
  const options: ServeOptions = {
    howToAllow: (tool) => `To run it unasked, the user can add --allow ${tool} to saddlery serve.`,
    skillsExtension: flags.skillsExtension,
    onDiagnostic: printNotice,
    onError: (error) =>
      terminal.diagnostics([{ code: "serve-failed", severity: "warning", message: errorMessage(error) }]),
  };

  if (!isHttp) {
    const connection = await serveStdio(open, options);
    await connection.closed;
    return host.close();
  }
  // The token identifies a single user. That user's clients are told apart by their clientInfo and by ?client=NAME.
  const identify = ({ url }: Request): string => new URL(url).searchParams.get("client") ?? "";
  const handler = createFetchHandler(open, { ...options, identify });
  const { serveLocally } = await import("@saddlery/settings-ui");
  const { origin, token } = await serveLocally(handler.fetch, {
    port,
    token: workspace.env.SADDLERY_TOKEN || undefined,
  });
  terminal.json({ url: `${origin}/mcp`, headers: { Authorization: `Bearer ${token}` } });
}
