import type { Selection, Workspace } from "@saddlery/contracts";
import { estimateTokens, estimateToolTokens } from "@saddlery/contracts/tokens";
import type { Host } from "@saddlery/host";
import { openSelectionStore } from "@saddlery/roles";
import { Hono } from "hono";
import type { Views } from "./api.js";

export function roleRoutes(host: Host, workspace: Workspace): Hono {
  const store = openSelectionStore(workspace);
  return new Hono()
    .get("/", async (context) => {
      const within = (names: string[], allowed: string[] | undefined): string[] =>
        names.filter((name) => allowed?.includes(name) ?? true);
      const roles = (await host.roles()).roles.map(async ({ name, description, skills, servers }) => ({
        name,
        description,
        selection: await store.get(context.req.query("flow") || "default", name),
        choices: {
          models: host.settings().models ?? [],
          skills: within(host.catalog.skillNames(), skills),
          servers: within(
            host.pool.status().map((server) => server.name),
            servers,
          ),
        },
      }));
      return context.json({ roles: await Promise.all(roles) } satisfies Views["roles"]);
    })
    .post("/select", async (context) => {
      const { flow, role, selection } = await context.req.json<{
        flow: string;
        role: string;
        selection: Selection;
      }>();
      await store.set(flow || "default", role, selection);
      return context.json({});
    });
}

/** What a session without a role gets, and what each part of that costs. */
export async function contextView(host: Host): Promise<Views["context"]> {
  const session = await host.createSession();
  try {
    await host.pool.settled();
    const { sections, text } = session.instructions();
    const costs = new Map([
      ["Instructions", estimateTokens(text)],
      ["Skills", estimateTokens(await session.skills.pinnedPrompt())],
    ]);
    for (const tool of await session.tools()) {
      const name = tool.origin ? `Server: ${tool.origin.server}` : "Skills";
      costs.set(name, (costs.get(name) ?? 0) + estimateToolTokens(tool));
    }
    return { sections, costs: [...costs].map(([name, tokens]) => ({ name, tokens })) };
  } finally {
    session.close();
  }
}
