import type { Provider, Tool, ToolRouter } from "@saddlery/contracts";
import { adaptTools, type Converted } from "./adapt-schema.js";

/** Anthropic states no limit, so it gets Gemini's. */
export const PROVIDER_LIMITS: Record<Provider, number> = { openai: 128, anthropic: 512, gemini: 512 };

/** Given a registry, what passes the provider's limit waits behind `search_tools`. Given a list, it is reported. */
export async function convert<Definition>(
  source: ToolRouter | readonly Tool[],
  provider: Provider,
  define: (tool: Tool) => Definition,
): Promise<Converted<Definition>> {
  const maxTools = PROVIDER_LIMITS[provider];
  const { tools, diagnostics } = adaptTools(
    "list" in source ? await source.list({ maxTools }) : source,
    provider,
  );
  if (tools.length > maxTools) {
    diagnostics.push({
      code: "too-many-tools",
      severity: "warning",
      message: `${tools.length} tools are over ${provider}'s limit of ${maxTools}. Pass the registry itself, which defers the rest.`,
    });
  }
  return { tools: tools.map(define), diagnostics };
}
