// Wraps the user's own tools. The wrappers apply the policy where the caller asks for that, and add the nested
// instructions for the files that a tool touches.
import type { OwnTools } from "@saddlery/contracts/harness";
import { asSchema, type JSONValue, type ToolResultPart } from "ai";
import { isApproved, needsApprovalOf, type SdkCall, type SdkTool } from "./approval.js";

type Output = ToolResultPart["output"];
type Execute = (input: unknown, call: SdkCall) => unknown;
interface Finished {
  toolCallId: string;
  input: unknown;
  output: unknown;
}

const isAsyncIterable = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === "object" && value !== null && Symbol.asyncIterator in value;

function guarded(name: string, tool: SdkTool, own: OwnTools): SdkTool {
  const execute = (tool.execute as Execute).bind(tool);

  async function needsApproval(input: unknown, call: SdkCall): Promise<boolean> {
    if (isApproved(call)) return true;
    const { decision } = await own.check({ name, input, id: call.toolCallId });
    return decision === "allow" ? needsApprovalOf(tool, input, call) : decision === "ask";
  }
  async function requirePermission(input: unknown, call: SdkCall): Promise<void> {
    const refusal = await own.refusal({ name, input, id: call.toolCallId }, isApproved(call));
    if (refusal !== undefined) throw new Error(refusal);
  }
  async function* streaming(input: unknown, call: SdkCall): AsyncIterable<unknown> {
    await requirePermission(input, call);
    yield* execute(input, call) as AsyncIterable<unknown>;
  }
  async function whole(input: unknown, call: SdkCall): Promise<unknown> {
    await requirePermission(input, call);
    const output = execute(input, call);
    if (!isAsyncIterable(output)) return output;
    // A plain function may return a stream too. Its last value is the result.
    let last: unknown;
    for await (const value of output) last = value;
    return last;
  }

  // Decide up front whether the tool streams. The SDK detects that from what `execute` returns synchronously, which is
  // before the policy has answered.
  const isStreaming = tool.execute?.constructor.name === "AsyncGeneratorFunction";
  return { ...tool, needsApproval, execute: isStreaming ? streaming : whole } as SdkTool;
}

/** What the SDK sends for a tool without `toModelOutput`. */
function usualOutput(output: unknown): Output {
  return typeof output === "string"
    ? { type: "text", value: output }
    : { type: "json", value: JSON.parse(JSON.stringify(output) ?? "null") as JSONValue };
}

function after(text: string, output: Output): Output {
  if (output.type === "content") return { ...output, value: [{ type: "text", text }, ...output.value] };
  if (output.type !== "text" && output.type !== "json") return output;
  const value = output.type === "text" ? output.value : JSON.stringify(output.value);
  return { ...output, type: "text", value: `${text}\n\n${value}` };
}

/** Prepends nested instructions to what the model receives from a tool. The tool's own output is unchanged. */
function withInstructions(name: string, tool: SdkTool, own: OwnTools): SdkTool {
  const convert = tool.toModelOutput as ((finished: Finished) => Output | PromiseLike<Output>) | undefined;
  /** Caches the instructions per call: the SDK may convert a result several times, but a session returns them once. */
  const given = new Map<string, string>();

  async function toModelOutput(finished: Finished): Promise<Output> {
    const output = convert ? await convert.call(tool, finished) : usualOutput(finished.output);
    if (!["text", "json", "content"].includes(output.type)) return output;
    const key = JSON.stringify([finished.toolCallId, finished.input]);
    const text = given.get(key) ?? (await own.instructionsFor({ name, input: finished.input }));
    if (text === "") return output;
    given.set(key, text);
    return after(text, output);
  }
  return { ...tool, toModelOutput } as SdkTool;
}

export async function ownTool(name: string, tool: SdkTool, own: OwnTools): Promise<SdkTool> {
  if (!tool.execute) {
    own.requireUnguarded(name, "it has no execute, so it runs at the provider or in a client");
    return tool;
  }
  const inputSchema = await asSchema(tool.inputSchema).jsonSchema;
  const informed = own.touchesFiles(name, inputSchema) ? withInstructions(name, tool, own) : tool;
  return own.isGuarded(name) ? guarded(name, informed, own) : informed;
}
