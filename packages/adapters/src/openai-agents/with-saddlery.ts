import { isRecord, type Tool } from "@saddlery/contracts";
import {
  createBridge,
  type HarnessOptions,
  type HarnessSource,
  joinTexts,
} from "@saddlery/contracts/harness";
import { createApprovals } from "./approvals.js";
import { functionTool } from "./function-tool.js";
import { BUILT_IN, ownTool } from "./own-tools.js";
import type { AgentTool, RunContext } from "./types.js";

/** The fields of an agent's configuration that are merged with ours. */
interface Merged {
  name: string;
  instructions?: string | ((context: RunContext, agent: unknown) => string | Promise<string>);
  tools?: AgentTool[];
  mcpServers?: { name: string }[];
  handoffs?: unknown[];
  inputGuardrails?: unknown[];
}

/** The text of the user's message, if a run's input ends with one. */
function userText(input: unknown): string | undefined {
  if (typeof input === "string") return input;
  const last: unknown = Array.isArray(input) ? input.at(-1) : undefined;
  if (!isRecord(last) || last.role !== "user") return undefined;
  if (!Array.isArray(last.content)) return String(last.content);
  return last.content.find((part) => part.type === "input_text")?.text ?? "";
}

/**
 * Returns an `Agent` configuration with a session added. The session's system prompt comes after your instructions, and
 * its tools are added to yours. An "ask" decision interrupts the run, as `needsApproval` does.
 */
export async function withSaddlery<Config extends { name: string }>(
  source: HarnessSource,
  config: Config,
  options: HarnessOptions = {},
): Promise<Config> {
  const theirs: Merged = config;
  const bridge = createBridge(source, options, BUILT_IN);
  for (const { name } of theirs.mcpServers ?? [])
    bridge.own.requireUnguarded(name, "the SDK calls this MCP server itself, and not through the pool");
  const ownTools = (theirs.tools ?? []).map((tool) => ownTool(tool, bridge.own));
  // Count each handoff with a placeholder name, since it is also a tool in the request.
  const ownNames = [...ownTools.map(({ name }) => name), ...(theirs.handoffs ?? []).map(() => "")];
  /** The SDK reads this array at each step, so it is changed in place. */
  const tools = [...ownTools];
  let listed: Tool[] | undefined;
  let offered = new Set<AgentTool>();
  /**
   * By run, the text that the session adds to the user's message. An agent cannot edit that message, so the text
   * goes into its instructions.
   */
  const additions = new WeakMap<RunContext, string>();
  const approvals = createApprovals((context) => !additions.has(context));

  async function update(): Promise<void> {
    const current = await bridge.tools(ownNames);
    if (current === listed) return;
    listed = current;
    const others = tools.filter((tool) => !offered.has(tool));
    const takesImages = options.images ?? true;
    offered = new Set(
      current.map((tool) =>
        functionTool(tool, bridge, { takesImages, approvals, afterCall: updateIfChanged }),
      ),
    );
    tools.splice(0, tools.length, ...others, ...offered);
  }

  /**
   * Updates the tools if they changed. A failure is ignored so that the call's result is not lost. It will surface
   * again on the next turn.
   */
  const updateIfChanged = (): Promise<void> =>
    bridge.hasChanged() ? update().catch(() => {}) : Promise.resolve();

  /** Begins the turn. It is an input guardrail, since only those see a run's input, and it never trips. */
  const turnStart = {
    name: "saddlery",
    runInParallel: false,
    async execute({ input, context }: { input: unknown; context: RunContext }): Promise<object> {
      const typed = userText(input);
      const text = typed === undefined ? undefined : await bridge.beginTurn(typed);
      additions.set(context, text === typed ? "" : `The user's latest message, in full:\n\n${text}`);
      await update();
      return { tripwireTriggered: false, outputInfo: null };
    },
  };

  async function instructions(context: RunContext, agent: unknown): Promise<string> {
    // A restored or handed-off run has no entry here, so give it the active skills' text again.
    if (!additions.has(context)) additions.set(context, (await source.skills?.reinject()) ?? "");
    // This step's tools are already chosen, so the update takes effect at the next step.
    await updateIfChanged();
    const own =
      typeof theirs.instructions === "function"
        ? await theirs.instructions(context, agent)
        : theirs.instructions;
    return joinTexts(own, await bridge.systemPrompt(), additions.get(context));
  }

  await update();
  return { ...config, instructions, tools, inputGuardrails: [...(theirs.inputGuardrails ?? []), turnStart] };
}
