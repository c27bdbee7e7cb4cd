import type { Diagnostic } from "@saddlery/contracts";
import { estimateTokens, estimateToolTokens } from "@saddlery/contracts/tokens";
import type { Host } from "@saddlery/host";
import type { SkillOrigin } from "@saddlery/skills-core";

/** What an agent would get, and what each part costs in every request. */
export interface Inspection {
  skills: { name: string; description: string; path?: string; origin: SkillOrigin; tokens: number }[];
  instructions: { path: string; layer: string; status: string; reason?: string; tokens: number }[];
  servers: { name: string; path: string; state: string; tools: number; tokens: number }[];
  tools: { name: string; server?: string; tokens: number }[];
  tokens: { prompt: number; tools: number; total: number };
  diagnostics: Diagnostic[];
}

const sum = (items: { tokens: number }[]): number => items.reduce((total, { tokens }) => total + tokens, 0);

export async function inspectHost(host: Host): Promise<Inspection> {
  const session = await host.createSession();
  await host.pool.settled();
  const tools = (await session.tools()).map((tool) => ({
    name: tool.name,
    server: tool.origin?.server,
    tokens: estimateToolTokens(tool),
  }));
  const statuses = host.pool.status();
  const prompt = estimateTokens(await session.systemPrompt());
  return {
    skills: host.catalog.list().map(({ name, description, path, origin, disableModelInvocation }) => ({
      name,
      description,
      path,
      origin,
      tokens: disableModelInvocation ? 0 : estimateTokens(`- ${name}: ${description}`),
    })),
    instructions: session.instructions().files,
    servers: host.servers().map(({ name, path, enabled }) => {
      const own = tools.filter(({ server }) => server === name);
      const state =
        statuses.find((status) => status.name === name)?.state ??
        (enabled ? "waiting for approval" : "disabled");
      return { name, path, state, tools: own.length, tokens: sum(own) };
    }),
    tools,
    tokens: { prompt, tools: sum(tools), total: prompt + sum(tools) },
    diagnostics: session.notices(),
  };
}
