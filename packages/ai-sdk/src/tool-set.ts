import {
  errorResult,
  type GatedRouter,
  isRecord,
  type ListOptions,
  SaddleryError,
  type ToolResult,
  type ToolRouter,
} from "@saddlery/contracts";
import { type ApiTraits, aiSdkTraits } from "@saddlery/contracts/harness";
import { dynamicTool, type JSONSchema7, jsonSchema, type LanguageModel, type ToolSet } from "ai";
import { isApproved, needsApprovalOf, type SdkCall, type SdkTool } from "./approval.js";
import { CALL_TOOL, innerCall } from "./inner-call.js";
import { createLiveTools, type Signature } from "./live-tools.js";
import { anthropicOutput, modelOutput, openaiSearchOutput } from "./model-output.js";

/** How a registry's tools are given to the SDK. */
export interface ToolSetOptions extends ListOptions {
  /**
   * How an "ask" decision is handled. `pause` turns it into the SDK's own approval request. The default, `consent`,
   * leaves it to the registry's consent handler.
   */
  approval?: "consent" | "pause";
  /** The model that will receive the results. If it uses Chat Completions, each image is replaced by a note. */
  model?: LanguageModel;
  /** Whether the model's API accepts images in tool results. Default: inferred from `model`, or true without one. */
  images?: boolean;
}

/** A tool set, and what `withSaddlery` needs to keep it right from step to step. */
export interface OpenToolSet {
  tools: ToolSet;
  /** Lists the registry's tools again if they may have changed. With `force`, it always does. */
  update(force?: boolean): Promise<void>;
  setModel(model: LanguageModel): void;
}

type Execute = (input: unknown, call: SdkCall) => Promise<ToolResult>;

const SEARCH_TOOLS = "search_tools";

/** The SDK passes `toModelOutput` the finished call. Mastra, which takes these tools too, passes only its result. */
const resultOf = (finished: object): ToolResult =>
  ("content" in finished ? finished : (finished as { output: unknown }).output) as ToolResult;

/** Defines `search_tools` as a client-executed tool search, in the form that the SDK's OpenAI provider expects. */
function openaiSearchTool({ description, inputSchema }: Signature, execute: Execute): SdkTool {
  const search = dynamicTool({
    inputSchema: jsonSchema({ type: "object" }),
    execute: (input, call) => execute(isRecord(input) ? input.arguments : undefined, call),
    toModelOutput: ({ output }) => openaiSearchOutput(output as ToolResult),
  });
  const args = { execution: "client", description, parameters: inputSchema };
  // Major 7 needs `isProviderExecuted`, which major 6 does not know.
  const tool: unknown = {
    ...search,
    type: "provider",
    id: "openai.tool_search",
    args,
    isProviderExecuted: false,
  };
  return tool as SdkTool;
}

/** Returns the registry if `approval` is `pause`, and undefined for `consent`. Throws if the registry cannot pause. */
function pausingRegistry(
  registry: ToolRouter,
  approval: ToolSetOptions["approval"],
): GatedRouter | undefined {
  if (approval === undefined || approval === "consent") return undefined;
  if (approval !== "pause")
    throw new SaddleryError(
      "option-invalid",
      `approval must be consent or pause; got ${JSON.stringify(approval)}.`,
    );
  if (!("check" in registry))
    throw new SaddleryError(
      "usage",
      'approval: "pause" needs a registry with check(), as createRegistry gives.',
    );
  return registry as GatedRouter;
}

export async function openToolSet(registry: ToolRouter, options: ToolSetOptions): Promise<OpenToolSet> {
  const { toolSearch = "list" } = registry;
  const { approval, model, images, ...listOptions } = options;
  const { provider = toolSearch === "anthropic" ? "anthropic" : "openai" } = listOptions;
  const isNative = toolSearch === provider;
  const pausing = pausingRegistry(registry, approval);
  const tools: ToolSet = {};
  const live = createLiveTools(tools, adapt);
  const traitsOf = (used: unknown): ApiTraits => ({
    ...aiSdkTraits(used),
    ...(images !== undefined && { takesImages: images }),
  });
  let api = traitsOf(model);
  let listedAt: number | undefined;

  async function needsApproval(name: string, input: unknown, call: SdkCall): Promise<boolean> {
    // Keep answering true for an approved call. AI SDK 6 drops one that no longer needs approval, as can happen after a
    // rule changes.
    if (isApproved(call)) return true;
    const decision = pausing && (await pausing.check(name, input)).decision;
    const inner = innerCall(name, input);
    if (!inner || decision === "ask" || decision === "deny") return decision === "ask";
    return Object.hasOwn(tools, inner.name) && needsApprovalOf(tools[inner.name], inner.input, call);
  }

  async function execute(name: string, input: unknown, call: SdkCall): Promise<ToolResult> {
    const inner = innerCall(name, input);
    if (inner && live.wasDeleted(inner.name)) return errorResult(`There is no tool "${inner.name}" here.`);
    const context = { callId: call.toolCallId, signal: call.abortSignal };
    const result = await (pausing && isApproved(call)
      ? pausing.call(name, input, { ...context, approved: true })
      : registry.call(name, input, context));
    const mayChange = toolSearch === "list" || name === SEARCH_TOOLS;
    // Ignore a failed update: the call has already run, and its result must not be lost.
    if (mayChange && isStale()) await update().catch(() => {});
    return result;
  }

  function adapt(tool: Signature): SdkTool {
    const { name } = tool;
    const run: Execute = (input, call) => execute(name, input, call);
    if (isNative && provider === "openai" && name === SEARCH_TOOLS) return openaiSearchTool(tool, run);
    const mayAsk = pausing !== undefined || (name === CALL_TOOL && toolSearch !== "list");
    return dynamicTool({
      description: tool.description,
      inputSchema: jsonSchema(tool.inputSchema as JSONSchema7),
      ...(tool.deferLoading && { providerOptions: { anthropic: { deferLoading: true } } }),
      ...(mayAsk && { needsApproval: (input: unknown, call: SdkCall) => needsApproval(name, input, call) }),
      execute: run,
      toModelOutput: (finished) => (isNative ? anthropicOutput : modelOutput)(resultOf(finished), api),
    });
  }

  const isStale = (): boolean => listedAt === undefined || listedAt !== registry.revision?.();

  async function update(force = false): Promise<void> {
    if (!force && !isStale()) return;
    const revision = registry.revision?.();
    live.show(await registry.list({ ...listOptions, provider }));
    // A model may call a tool that it found by search, though no request lists it. OpenAI's always do, so keep such
    // tools callable.
    if (toolSearch !== "list") live.addHidden((await registry.available?.()) ?? []);
    listedAt = revision;
  }

  await update();
  return {
    tools,
    update,
    setModel(used) {
      api = traitsOf(used);
    },
  };
}

/**
 * Returns a registry's tools for `generateText` and `streamText`. Every call goes through the registry.
 *
 * The returned object is live: it is updated so that the next step has the tools that a search found. Anything that you
 * add, delete or set on it is preserved.
 *
 * With `toolSearch: "anthropic"` or `"openai"`, the model must come from that provider, and for OpenAI it must be a
 * Responses model. The default `provider` is `openai`, whose limits also satisfy the other providers.
 */
export async function toolSet(registry: ToolRouter, options: ToolSetOptions = {}): Promise<ToolSet> {
  return (await openToolSet(registry, options)).tools;
}
