// The hooks of the middleware, for LangChain's agents and for deep agents and their sub-agents.
import {
  AIMessage,
  type BaseMessage,
  type SystemMessage,
  type ToolCall,
  ToolMessage,
} from "@langchain/core/messages";
import { DynamicStructuredTool } from "@langchain/core/tools";
import { errorResult, isRecord, type Tool } from "@saddlery/contracts";
import { type Bridge, type HarnessOptions, joinTexts } from "@saddlery/contracts/harness";
import { answerTo, askUser, noteQuestions } from "./approvals.js";
import { beginTurnAt, fittedTo, startingWith, toolMessage } from "./messages.js";

/** A LangChain agent middleware. The type omits the hooks, so that it fits an agent with any state and context. */
export interface AgentMiddleware {
  name: string;
}

interface State {
  messages: BaseMessage[];
}
interface Runtime {
  signal?: AbortSignal;
  interrupt(request: unknown): unknown;
}
interface ModelRequest extends State {
  model: unknown;
  systemMessage: SystemMessage;
  /** A tool without `invoke` is run by the provider. */
  tools: { name?: unknown; type?: unknown; invoke?: unknown }[];
}
interface ToolRequest {
  toolCall: ToolCall;
  /** Absent for a tool that the agent was not made with. */
  tool?: unknown;
  state: State;
}
type Handler<Request> = (request: Request) => Promise<unknown>;

interface Hooks extends AgentMiddleware {
  beforeAgent?(state: State, runtime: Runtime): Promise<Partial<State> | undefined>;
  wrapModelCall(request: ModelRequest, handler: Handler<ModelRequest>): Promise<unknown>;
  afterModel(state: State, runtime: Runtime): Partial<State> | undefined;
  wrapToolCall(request: ToolRequest, handler: Handler<ToolRequest>): Promise<unknown>;
}

const updateWith = (message: BaseMessage | undefined): Partial<State> | undefined =>
  message && { messages: [message] };

function followedBy(message: SystemMessage, text: string): SystemMessage {
  if (text === "") return message;
  return message.concat(message.text === "" ? text : `\n\n${text}`);
}

/**
 * Prepends nested instructions to a successful tool result. A tool may return a `Command`, in which case the result is
 * inside its `update`.
 */
async function withInstructions(output: unknown, instructions: () => Promise<string>): Promise<unknown> {
  const update = isRecord(output) && isRecord(output.update) ? output.update : undefined;
  const messages: unknown[] = Array.isArray(update?.messages) ? update.messages : [output];
  const result = messages.find(ToolMessage.isInstance);
  // Check the text too, since the file tools of deepagents report a failure only there.
  if (!result || result.status === "error" || result.text.startsWith("Error")) return output;
  const text = await instructions();
  if (text === "") return output;
  if (!update) return startingWith(text, result);
  update.messages = messages.map((message) => (message === result ? startingWith(text, result) : message));
  return output;
}

export function middlewareOf(
  bridge: Bridge,
  { images, bySubagent = false }: Pick<HarnessOptions, "images"> & { bySubagent?: boolean },
): AgentMiddleware {
  let offered: { tools: Tool[]; definitions: DynamicStructuredTool[] } | undefined;
  const runners = new Map<string, DynamicStructuredTool>();
  /**
   * The JSON input of each approved call that is running, by call id. It is compared again when the tool runs, since an
   * inner middleware may change the input.
   */
  const approved = new Map<string | undefined, string>();

  function sdkTool({ name, description, inputSchema }: Omit<Tool, "call">): DynamicStructuredTool {
    return new DynamicStructuredTool({
      name,
      description,
      schema: inputSchema,
      async func(given, _manager, config) {
        const { toolCall, signal } = config as { toolCall?: ToolCall; signal?: AbortSignal };
        const callId = toolCall?.id;
        // Prefer the call's raw `args`: LangChain unwraps an input that itself looks like a tool call.
        const input = toolCall?.args ?? given;
        const result = await bridge.call(name, input, {
          callId,
          signal,
          bySubagent,
          approved: approved.has(callId) && approved.get(callId) === JSON.stringify(input),
        });
        return toolMessage({ id: callId, name }, result);
      },
    });
  }

  async function definitionsBeside(ownNames: string[]): Promise<DynamicStructuredTool[]> {
    const tools = await bridge.tools(ownNames);
    if (offered?.tools !== tools) offered = { tools, definitions: tools.map(sdkTool) };
    return offered.definitions;
  }

  /**
   * Returns the LangChain tool that runs one of our tools. Its schema accepts any object, since the registry validates
   * the input and gives the model a more helpful error.
   */
  function runnerOf(name: string): DynamicStructuredTool {
    const runner = runners.get(name) ?? sdkTool({ name, description: "", inputSchema: { type: "object" } });
    runners.set(name, runner);
    return runner;
  }

  function runOurs(
    request: ToolRequest,
    handler: Handler<ToolRequest>,
    isApproved: boolean,
  ): Promise<unknown> {
    const { name, id, args } = request.toolCall;
    const run = (): Promise<unknown> => handler({ ...request, tool: runnerOf(name) });
    if (!isApproved) return run();
    approved.set(id, JSON.stringify(args));
    return run().finally(() => approved.delete(id));
  }

  async function runTheirs(
    request: ToolRequest,
    handler: Handler<ToolRequest>,
    isApproved: boolean,
  ): Promise<unknown> {
    const { toolCall } = request;
    const call = { name: toolCall.name, input: toolCall.args, id: toolCall.id };
    const refusal = await bridge.own.refusal(call, isApproved);
    if (refusal !== undefined) return toolMessage(toolCall, errorResult(refusal));
    const output = await handler(request);
    // For an unknown tool, use the registry's error, which suggests the closest of our tools. LangChain's error lists
    // only the agent's own.
    if (!request.tool && ToolMessage.isInstance(output) && output.text.includes("is not a valid tool"))
      return toolMessage(toolCall, await bridge.call(toolCall.name, toolCall.args, { bySubagent }));
    return bySubagent ? output : withInstructions(output, () => bridge.own.instructionsFor(call));
  }

  const hooks: Hooks = {
    name: "SaddleryMiddleware",
    ...(!bySubagent && {
      beforeAgent: async ({ messages }, { signal }) =>
        updateWith(await beginTurnAt(messages.at(-1), bridge, signal)),
    }),

    async wrapModelCall(request, handler) {
      const ownNames = request.tools.map(({ name, type }) => String(name ?? type));
      for (const { name, type, invoke } of request.tools)
        if (!invoke) bridge.own.requireUnguarded(String(name ?? type), "the provider runs it");
      // Add back any skill or nested instructions that were lost when a summary replaced the earlier messages.
      const lacking = bySubagent ? "" : await bridge.reinject(request.messages);
      const prompt = joinTexts(await bridge.systemPrompt(), lacking);
      const ours = await definitionsBeside(ownNames);
      const answer = await handler({
        ...request,
        systemMessage: followedBy(request.systemMessage, prompt),
        tools: request.tools.concat(ours),
        messages: await fittedTo(request.model, request.messages, images),
      });
      if (AIMessage.isInstance(answer))
        await noteQuestions(answer, async ({ name, args }) => {
          const { decision, reason } = await (ownNames.includes(name)
            ? bridge.own.check({ name, input: args })
            : bridge.check(name, args));
          return decision === "ask" ? reason : undefined;
        });
      return answer;
    },

    afterModel: ({ messages }, { interrupt }) => updateWith(askUser(messages, interrupt)),

    async wrapToolCall(request, handler) {
      const { toolCall } = request;
      const answer = answerTo(toolCall, request.state.messages);
      if (answer?.type === "reject")
        return toolMessage(
          toolCall,
          errorResult(`${toolCall.name} was not run: ${answer.message ?? "the user declined."}`),
        );
      const isOurs = request.tool === undefined && (await bridge.has(toolCall.name));
      return (isOurs ? runOurs : runTheirs)(request, handler, answer !== undefined);
    },
  };
  return hooks;
}
