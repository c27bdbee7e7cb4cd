import { type CallContext, errorMessage } from "@saddlery/contracts";
import {
  type Bridge,
  createBridge,
  type HarnessOptions,
  type HarnessSource,
} from "@saddlery/contracts/harness";
import { pathsPiMayOpen } from "./paths.js";
import { createPiTools } from "./tools.js";
import type { Context, Pi, PromptOptions, ToolEvent } from "./types.js";

/** Maps pi's tool names to those that rules use. Only `find` needs it: the other tools have the usual names. */
const ALIASES: Record<string, string> = { find: "Glob" };

/**
 * Adds the session's prompt to pi's. pi finds instruction files and skills itself, so those that the session also has
 * are removed from pi's lists to avoid duplicates.
 */
async function addPrompt(options: PromptOptions, bridge: Bridge): Promise<void> {
  const prompt = await bridge.systemPrompt();
  const skillNames = bridge.skillNames();
  options.contextFiles = options.contextFiles.filter(({ content }) => !prompt.includes(content.trim()));
  options.skills = options.skills.filter(({ name }) => !skillNames.includes(name));
  if (prompt !== "") options.sections.saddlery = prompt;
}

/**
 * Creates a pi extension for a session. The session's system prompt becomes a section of pi's, and its tools are added
 * to pi's. An "ask" decision opens a confirmation dialog, or goes to the registry's `consent` if pi has no UI.
 */
export function saddleryExtension(source: HarnessSource, options: HarnessOptions = {}): (pi: object) => void {
  let cwd = "";
  const bridge = createBridge(source, options, {
    aliases: ALIASES,
    resolvePath: (path) => pathsPiMayOpen(path, cwd),
  });

  return (api) => {
    const pi = api as Pi;
    /**
     * By call id, the context to run a call with: whether the user approved it, and whether the model may never see
     * its result.
     */
    const contexts = new Map<string, CallContext & { approved?: boolean }>();
    const tools = createPiTools(pi, bridge, {
      images: options.images,
      contextOf: (id) => contexts.get(id) ?? {},
    });

    /**
     * Returns the reason to block a call, if any. A denied call to one of our tools is let through, since the registry
     * refuses it.
     */
    async function refusalOf(event: ToolEvent, { hasUI, ui, signal }: Context): Promise<string | undefined> {
      const { toolName: name, toolCallId: id, input } = event;
      const isOurs = tools.has(name);
      const { decision, reason } = await (isOurs
        ? bridge.check(name, input)
        : bridge.own.check({ name, input, id }));
      const asks = decision === "ask" && hasUI;
      if (
        asks &&
        !(await ui.confirm(`Run ${name}?`, `${JSON.stringify(input, null, 2)}\n\n(${reason})`, { signal }))
      )
        return `${name} was not run: the user declined.`;
      if (!isOurs) return bridge.own.refusal({ name, input, id }, asks);
      if (asks || event.parentToolCallId)
        contexts.set(id, { approved: asks, bySubagent: Boolean(event.parentToolCallId) });
      return undefined;
    }

    pi.on("input", async ({ text, streamingBehavior }, { signal }) => {
      // A message that steers a run is part of that run's turn.
      if (streamingBehavior === "steer") return undefined;
      const changed = await bridge.beginTurn(text, signal);
      return changed === text ? undefined : { action: "transform", text: changed };
    });
    pi.on("before_agent_start", async ({ systemPromptOptions }) => {
      await addPrompt(systemPromptOptions, bridge);
      await tools.update();
      return undefined;
    });
    pi.on("tool_call", async (event, context) => {
      cwd = context.cwd;
      const reason = await refusalOf(event, context).catch(errorMessage);
      return reason === undefined ? undefined : { block: true, reason };
    });
    pi.on("tool_result", async ({ toolName: name, toolCallId, parentToolCallId, input, ...result }) => {
      contexts.delete(toolCallId);
      if (tools.has(name) || result.isError || parentToolCallId) return undefined;
      const text = await bridge.own.instructionsFor({ name, input });
      const { content, structuredContent } = result;
      return text === "" ? undefined : { content: [{ type: "text", text }, ...content], structuredContent };
    });
    pi.on("session_compact", async () => {
      const content = await bridge.reinject();
      if (content !== "") pi.sendMessage({ customType: "saddlery", content, display: false });
      return undefined;
    });
  };
}
