// Shows a server's tools, and tries one as an agent would.
import { abortable, modelText, SaddleryError } from "@saddlery/contracts";
import { redactText, serverSecrets } from "@saddlery/contracts/redact";
import type { Host } from "@saddlery/host";
import { Hono } from "hono";
import type { ToolTrial, ToolView } from "../api.js";
import type { PageContext } from "../context.js";

interface ToolCall {
  id: string;
  server: string;
  name: string;
  input: unknown;
  /** The user has answered the policy's question. */
  approved?: boolean;
}

/** Throws if a settings file is damaged, since it may contain the very rules that should stop this call. */
function requireReadableRules(host: Host): void {
  const damage = host
    .diagnostics()
    // Ignore an invalid server entry. A settings file may define servers too, and a bad one does not hide any rule.
    .filter(({ code }) => code !== "server-invalid")
    .find(({ severity, path = "" }) => severity === "error" && /settings(\.local)?\.json$/.test(path));
  if (damage) throw new SaddleryError(damage.code, `The tool was not run. ${damage.message}`);
}

/**
 * Throws unless the tool belongs to the server. A session also has the host's own tools, which the page must not run.
 */
async function requireToolOfServer({ pool }: Host, server: string, name: string): Promise<void> {
  const tools = await pool.view([server]).tools();
  if (!tools.some((tool) => tool.name === name))
    throw new SaddleryError("usage", `The server "${server}" has no tool "${name}" now.`);
}

/** Calls a tool through a session, so that the host's policy, middleware and limits all apply. */
async function tryTool(
  host: Host,
  { server, name, input, approved }: ToolCall,
  signal: AbortSignal,
): Promise<ToolTrial> {
  await abortable(requireToolOfServer(host, server, name), signal);
  requireReadableRules(host);
  // Hide all skills, so that the server is not gated on a skill being active.
  const filter = { server: (other: string) => other === server, skill: () => false };
  const session = await host.createSession({ filter, signal });
  try {
    const { decision, reason } = await session.registry.check(name, input);
    if (decision === "deny" || (decision === "ask" && !approved)) return { verdict: { decision, reason } };
    const result = await session.tool(name, input, { approved, signal });
    signal.throwIfAborted();
    const config =
      host
        .servers()
        .find((entry) => entry.name === server)
        ?.reveal() ?? {};
    return { text: redactText(modelText(result), serverSecrets(config)), isError: result.isError === true };
  } finally {
    session.close();
  }
}

export function toolRoutes({ host, operations }: PageContext): Hono {
  return new Hono()
    .get("/", async (context) => {
      const tools = await host.pool.view([context.req.query("server") ?? ""]).tools();
      const views = tools.map(({ name, origin, description, inputSchema }): ToolView => {
        return { name, title: origin?.tool ?? name, description, inputSchema };
      });
      return context.json(views);
    })
    .post("/try", async (context) => {
      const call = await context.req.json<ToolCall>();
      return context.json(await operations.run(call.id, (signal) => tryTool(host, call, signal)));
    });
}
