import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  type Bridge,
  createBridge,
  type HarnessOptions,
  type HarnessSource,
  joinTexts,
} from "@saddlery/contracts/harness";
import { createHooks, MATCHERS, type PendingCall } from "./hooks.js";
import { MAX_DESCRIPTION_LENGTH, PREFIX, SERVER, serve } from "./server.js";

/** The options of the Claude Agent SDK's adapter. */
export interface ClaudeOptions extends HarnessOptions {
  /**
   * Called for each tool call that needs approval. Return true to end the run with the call as its `deferred_tool_use`;
   * resuming the run then asks again. Otherwise the call goes to `canUseTool`.
   */
  defer?(call: PendingCall): boolean | Promise<boolean>;
}

type Prompt = string | string[];
type SystemPrompt = Prompt | { type: "custom"; prompt: Prompt } | { type: "preset"; append?: string };

/** The options of `query` that are merged with ours. */
interface Merged {
  systemPrompt?: SystemPrompt;
  mcpServers?: Record<string, unknown>;
  hooks?: Record<string, unknown[] | undefined>;
}

function withPrompt(theirs: SystemPrompt, ours: string): SystemPrompt {
  const after = (prompt: Prompt): Prompt =>
    typeof prompt === "string" ? joinTexts(prompt, ours) : [...prompt, ours];
  if (typeof theirs === "string" || Array.isArray(theirs)) return after(theirs);
  if (theirs.type === "custom") return { ...theirs, prompt: after(theirs.prompt) };
  return { ...theirs, append: joinTexts(theirs.append, ours) };
}

/** The session's prompt, and the descriptions that Claude Code would cut, such as a long list of skills. */
async function promptOf(bridge: Bridge): Promise<string> {
  const prompt = await bridge.systemPrompt();
  const long = (await bridge.tools([])).filter(
    ({ description, origin }) => !origin && description.length > MAX_DESCRIPTION_LENGTH,
  );
  return joinTexts(
    prompt,
    ...long.map(({ name, description }) => `The tool ${PREFIX}${name}: ${description}`),
  );
}

/**
 * Returns the options for `query` with a session added. The session's system prompt and hooks come after yours, and its
 * tools are served as the MCP server `saddlery`. An "ask" decision goes to `canUseTool`.
 */
export async function withSaddlery<Options extends object>(
  source: HarnessSource,
  sdkOptions: Options,
  options: ClaudeOptions = {},
): Promise<Options> {
  const theirs: Merged = sdkOptions;
  const bridge = createBridge(source, { provider: "anthropic", ...options }, { shell: "Bash" });
  const { byEvent, takeContext } = createHooks(bridge, options.defer);
  const hooks = { ...theirs.hooks };
  for (const [event, ours] of Object.entries(byEvent))
    hooks[event] = [...(hooks[event] ?? []), { matcher: MATCHERS[event], hooks: ours }];
  // The SDK only calls `connect` on the instance. Creating a server per connection lets these options be reused for
  // several queries.
  const instance = {
    connect: (transport: Transport) => serve(transport, bridge, { images: options.images, takeContext }),
  };
  const prompt = await promptOf(bridge);
  return {
    ...sdkOptions,
    ...(prompt !== "" && { systemPrompt: withPrompt(theirs.systemPrompt ?? "", prompt) }),
    ...(bridge.registry && {
      mcpServers: { ...theirs.mcpServers, [SERVER]: { type: "sdk", name: SERVER, instance } },
    }),
    hooks,
  };
}
