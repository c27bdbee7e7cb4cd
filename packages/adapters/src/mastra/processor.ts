import type { Tool, ToolResult } from "@saddlery/contracts";
import {
  aiSdkTraits,
  createBridge,
  type HarnessOptions,
  type HarnessSource,
} from "@saddlery/contracts/harness";
import { createApprovals } from "./approvals.js";
import {
  fittedTo,
  modelOutput,
  type PromptMessage,
  type StoredMessage,
  succeededCalls,
  withTurnBegun,
} from "./messages.js";
import { ALIASES, type CoreTool, guarded } from "./own-tools.js";
import { createWorkspacePaths, type InWorkspace } from "./workspace-paths.js";

type Tools = Record<string, CoreTool>;

interface Step extends InWorkspace {
  tools?: Tools;
  messages: StoredMessage[];
  systemMessages: { role: "system"; content: unknown }[];
  sendSignal?(signal: object): Promise<unknown>;
}

/** A Mastra input processor. The type omits its other hooks, since Mastra's own types are too many to repeat here. */
export interface MastraProcessor {
  id: "saddlery";
  processInputStep(step: unknown): Promise<object>;
}

interface Hooks extends MastraProcessor {
  processInput(run: { messages: StoredMessage[]; abortSignal?: AbortSignal }): Promise<StoredMessage[]>;
  /** Mastra asks for a processor's tools as a run starts, and as it resumes with a call that waited for approval. */
  getLoadedToolsForRequestContext(run: { tools?: Tools }): Promise<Tools>;
  processLLMRequest(request: { prompt: PromptMessage[]; model: unknown }): { prompt: PromptMessage[] };
}

interface CallContext {
  abortSignal?: AbortSignal;
  agent?: { toolCallId: string };
}

/** Truncates a tool name to Mastra's limit. Mastra truncates longer names itself, but not everywhere. */
const keyOf = (name: string): string => name.slice(0, 63);

/** A Standard Schema that accepts anything. The registry validates the input, and gives the model a better error. */
function uncheckedSchema({ inputSchema }: Tool): object {
  const jsonSchema = {
    input: () => structuredClone(inputSchema),
    output: () => structuredClone(inputSchema),
  };
  return {
    "~standard": { version: 1, vendor: "saddlery", validate: (value: unknown) => ({ value }), jsonSchema },
  };
}

/**
 * Creates an input processor that adds a session to an `Agent`. The session's system prompt comes after your
 * instructions, and its tools are added to yours. An "ask" decision suspends the run, as `requireApproval` does.
 */
export function saddleryProcessor(source: HarnessSource, options: HarnessOptions = {}): MastraProcessor {
  const paths = createWorkspacePaths();
  const bridge = createBridge(source, options, { aliases: ALIASES, resolvePath: paths.resolvePath });
  const approvals = createApprovals();
  /** The keys of all tools that we have offered. */
  const ourKeys = new Set<string>();
  /** The calls that the last step's messages had. */
  let seenCalls = new Set<string>();

  async function mastraTool(tool: Tool): Promise<CoreTool> {
    // Import this lazily: the file system driver shares this entry point, and does not need it.
    const { createTool } = await import("@mastra/core/tools");
    const { name, description } = tool;
    const definition = {
      id: keyOf(name),
      description,
      inputSchema: uncheckedSchema(tool),
      requireApproval: async (input: unknown) =>
        approvals.note(name, input, (await bridge.check(name, input)).decision === "ask"),
      execute: (input: unknown, { agent, abortSignal }: CallContext) =>
        bridge.call(name, input, {
          callId: agent?.toolCallId,
          signal: abortSignal,
          approved: approvals.take(name, input),
        }),
      toModelOutput: (result: ToolResult) => modelOutput(result),
    };
    return createTool(definition as never) as CoreTool;
  }

  /**
   * Returns the agent's tools, guarded, plus ours. `converted` holds tools that Mastra has already converted for this
   * run, which are reused.
   */
  async function allTools(theirs: Tools, converted: Tools): Promise<Tools> {
    const tools = Object.fromEntries(
      Object.entries(theirs).map(([name, tool]) => [
        name,
        guarded(name, tool, { own: bridge.own, approvals, paths }),
      ]),
    );
    for (const tool of await bridge.tools(Object.keys(theirs))) {
      const key = keyOf(tool.name);
      const known = converted[key];
      ourKeys.add(key);
      tools[key] = known?.description === tool.description ? known : await mastraTool(tool);
    }
    return tools;
  }

  /**
   * Sends the nested instructions that new calls triggered, and any that Mastra's memory has dropped. They go in a
   * system reminder after the results, which is how Mastra delivers instruction files itself.
   */
  async function sendInstructions({ messages, sendSignal }: Step): Promise<void> {
    const calls = succeededCalls(messages).filter(({ name }) => !ourKeys.has(name));
    const byKey = new Map(calls.map((call) => [JSON.stringify([call.id, call.name]), call]));
    for (const [key, call] of byKey) if (!seenCalls.has(key)) await bridge.own.instructionsFor(call);
    seenCalls = new Set(byKey.keys());
    const contents = await bridge.reinject(messages);
    if (contents !== "") await sendSignal?.({ type: "reactive", tagName: "system-reminder", contents });
  }

  const hooks: Hooks = {
    id: "saddlery",
    getLoadedToolsForRequestContext: ({ tools = {} }) => allTools(tools, {}),
    processInput: ({ messages, abortSignal }) => withTurnBegun(messages, bridge, abortSignal),
    async processInputStep(step: Step) {
      const { tools = {}, systemMessages } = step;
      await paths.noteStep(step);
      await sendInstructions(step);
      const theirs = Object.entries(tools).filter(([name]) => !ourKeys.has(name));
      const content = await bridge.systemPrompt();
      return {
        tools: await allTools(Object.fromEntries(theirs), tools),
        ...(content !== "" && { systemMessages: [...systemMessages, { role: "system", content }] }),
      };
    },
    processLLMRequest({ prompt, model }) {
      const api = aiSdkTraits(model);
      api.takesImages = options.images ?? api.takesImages;
      return { prompt: fittedTo(api, prompt, (name) => ourKeys.has(name)) };
    },
  };
  return hooks;
}
