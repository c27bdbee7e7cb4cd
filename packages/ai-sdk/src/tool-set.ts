import { isRecord, type ListOptions, type Tool, type ToolResult, type ToolRouter } from "@saddlery/contracts";
import { dynamicTool, type JSONSchema7, jsonSchema, type ToolSet } from "ai";
import { anthropicOutput, modelOutput, openaiSearchOutput } from "./model-output.js";

type SdkTool = ToolSet[string];
type Signature = Pick<Tool, "name" | "description" | "inputSchema" | "deferLoading">;
type Execute = (
  input: unknown,
  call: { toolCallId: string; abortSignal?: AbortSignal },
) => Promise<ToolResult>;

const SEARCH_TOOLS = "search_tools";

/** A tool that is not enumerable is not sent to the provider, but the SDK still finds it by its name. */
function put(tools: ToolSet, name: string, value: SdkTool, enumerable: boolean): void {
  Object.defineProperty(tools, name, { value, enumerable, configurable: true, writable: true });
}

/** `search_tools` as the SDK's OpenAI provider knows a tool search that the client carries out. */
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

/**
 * A registry's tools for `generateText` and `streamText`. Every call goes through the registry. Under the default
 * `toolSearch`, the object is brought up to date after each call, so that the next step has the tools that a search
 * found. Under `anthropic` and `openai`, the model must be that provider's, and for OpenAI a Responses model.
 * The default provider is `openai`, whose limits the others accept too.
 */
export async function toolSet(registry: ToolRouter, options: ListOptions = {}): Promise<ToolSet> {
  const { toolSearch = "list" } = registry;
  const { provider = toolSearch === "anthropic" ? "anthropic" : "openai" } = options;
  const isNative = toolSearch === provider;
  const tools: ToolSet = {};

  function adapt(tool: Signature): SdkTool {
    const execute: Execute = async (input, { toolCallId, abortSignal }) => {
      const result = await registry.call(tool.name, input, { callId: toolCallId, signal: abortSignal });
      // The call has run, so its result must not be lost to a listing that fails.
      if (toolSearch === "list") await update().catch(() => {});
      else if (tool.name === SEARCH_TOOLS) await addUnlisted().catch(() => {});
      return result;
    };
    if (isNative && provider === "openai" && tool.name === SEARCH_TOOLS)
      return openaiSearchTool(tool, execute);
    return dynamicTool({
      description: tool.description,
      inputSchema: jsonSchema(tool.inputSchema as JSONSchema7),
      ...(tool.deferLoading && { providerOptions: { anthropic: { deferLoading: true } } }),
      execute,
      toModelOutput: ({ output }) => (isNative ? anthropicOutput : modelOutput)(output as ToolResult),
    });
  }

  /** OpenAI's model calls a found tool by its own name, though no request lists it. Any other model may try that too. */
  async function addUnlisted(): Promise<void> {
    for (const tool of (await registry.available?.()) ?? [])
      if (!Object.hasOwn(tools, tool.name)) put(tools, tool.name, adapt(tool), false);
  }

  async function update(): Promise<void> {
    const listed = await registry.list({ ...options, provider });
    const names = new Set(listed.map(({ name }) => name));
    for (const name of Object.keys(tools)) {
      // The SDK looks a tool up again to format its result, so one that has left is hidden, not deleted.
      Object.defineProperty(tools, name, { enumerable: names.has(name) });
    }
    for (const tool of listed) {
      // A tool that comes back goes to the end, as it does in the registry's list.
      if (!Object.prototype.propertyIsEnumerable.call(tools, tool.name)) delete tools[tool.name];
      put(tools, tool.name, adapt(tool), true);
    }
  }

  await update();
  // An earlier turn may have found any of them.
  if (toolSearch !== "list") await addUnlisted();
  return tools;
}
