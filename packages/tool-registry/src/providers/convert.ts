import type { Provider, Tool, ToolRouter } from "@saddlery/contracts";
import { adaptTools, type Converted } from "../schema/adapt-schema.js";
import { isRouted } from "./routed.js";

/** The most tools that each provider accepts in a request. Anthropic states no limit, so Gemini's is used. */
export const PROVIDER_LIMITS: Record<Provider, number> = { openai: 128, anthropic: 512, gemini: 512 };

/** Drops deferred tools for every provider but Anthropic, the only one that can hide a tool from its model. */
export function sentTo(provider: Provider, tools: readonly Tool[]): readonly Tool[] {
  return provider === "anthropic" ? tools : tools.filter(({ deferLoading }) => !deferLoading);
}

/**
 * Converts tools to a provider's format. A registry defers the tools over the provider's limit behind `search_tools`. A
 * plain list that is over the limit only gets a warning.
 */
export async function convert<Definition>(
  source: ToolRouter | readonly Tool[],
  provider: Provider,
  define: (tool: Tool) => Definition,
): Promise<Converted<Definition>> {
  const maxTools = PROVIDER_LIMITS[provider];
  const listed = "list" in source ? await source.list({ maxTools }) : source;
  const { tools, diagnostics } = adaptTools(sentTo(provider, listed), provider, isRouted);
  const count = tools.filter(({ deferLoading }) => !deferLoading).length;
  if (count > maxTools) {
    diagnostics.push({
      code: "too-many-tools",
      severity: "warning",
      message: `${count} tools are over ${provider}'s limit of ${maxTools}. Pass the registry itself, which defers the rest.`,
    });
  }
  return { tools: tools.map(define), diagnostics };
}
