// Wraps the agent's own tools. The wrappers apply the policy where the caller asks for that, and add the nested
// instructions for the files that a tool touches.
import { isRecord } from "@saddlery/contracts";
import type { BuiltInTools, OwnCall, OwnTools } from "@saddlery/contracts/harness";
import { isApproved } from "./approvals.js";
import type {
  AgentTool,
  FunctionTool,
  PatchMethod,
  PatchOperation,
  PatchTool,
  ShellAction,
  ShellTool,
} from "./types.js";

export const BUILT_IN: BuiltInTools = {
  aliases: { shell: "Bash", apply_patch: "Edit" },
  // Check each command separately, as the shell runs them, so that an unclosed quote in one cannot hide the next.
  split(input) {
    const commands = isRecord(input) && Object.keys(input).length === 1 ? input.commands : undefined;
    return Array.isArray(commands) && commands.length > 0
      ? commands.map((command) => ({ command }))
      : [input];
  },
};

/** How the SDK's default `errorFunction` begins the text that it gives for a tool that threw. */
const FAILURE = "An error occurred while running the tool.";

async function needsApproval(
  own: OwnTools,
  call: OwnCall,
  byItself: () => Promise<boolean>,
): Promise<boolean> {
  const { decision } = await own.check(call);
  return decision === "allow" ? byItself() : decision === "ask";
}

function after(text: string, output: unknown): unknown {
  const isPart = (value: unknown): boolean =>
    isRecord(value) && ["text", "image", "file"].includes(String(value.type));
  const parts = [output].flat();
  if (parts.length > 0 && parts.every(isPart)) return [{ type: "text", text }, ...parts];
  return `${text}\n\n${typeof output === "string" ? output : (JSON.stringify(output) ?? "")}`;
}

function ownFunction(tool: FunctionTool, own: OwnTools): FunctionTool {
  const { name } = tool;
  // Skip a tool with an output schema: the SDK validates against it, which leaves no room for instructions.
  const takesInstructions = tool.outputSchema === undefined && own.touchesFiles(name, tool.parameters);
  if (!own.isGuarded(name) && !takesInstructions) return tool;
  return {
    ...tool,
    needsApproval: (context, input, id) =>
      needsApproval(own, { name, input, id }, () => tool.needsApproval(context, input, id)),
    async invoke(context, json, details) {
      const call = { name, input: JSON.parse(json), id: details?.toolCall?.callId };
      const refusal = await own.refusal(call, isApproved(context, details));
      if (refusal !== undefined) return `Error: ${refusal}`;
      const output = await tool.invoke(context, json, details);
      const hasFailed = typeof output === "string" && output.startsWith(FAILURE);
      const text = takesInstructions && !hasFailed ? await own.instructionsFor(call) : "";
      return text === "" ? output : after(text, output);
    },
  };
}

/**
 * Applies the policy to a shell or editor tool. The SDK does not tell such a tool whether the user approved, but
 * runs it only if it was approved or needed no approval. So at run time an "ask" counts as approved, unless the
 * policy allowed the action a moment ago, in which case the user was never asked.
 */
function actionGate<Action extends object>(
  tool: { name: string; needsApproval: (ShellTool | PatchTool)["needsApproval"] },
  own: OwnTools,
  inputOf: (action: Action) => unknown,
): { needsApproval: FunctionTool["needsApproval"]; require(action: Action): Promise<void> } {
  const { name } = tool;
  const unasked = new WeakMap<Action, string | undefined>();
  return {
    async needsApproval(context, given, id) {
      const action = given as Action;
      const byItself = (): Promise<boolean> => tool.needsApproval(context, given as never, id);
      const asks = await needsApproval(own, { name, input: inputOf(action), id }, byItself);
      if (!asks) unasked.set(action, id);
      return asks;
    },
    async require(action) {
      const call = { name, input: inputOf(action), id: unasked.get(action) };
      const refusal = await own.refusal(call, !unasked.has(action));
      if (refusal !== undefined) throw new Error(refusal);
    },
  };
}

function ownShell(tool: ShellTool, own: OwnTools): ShellTool {
  const { shell } = tool;
  if (!own.isGuarded(tool.name)) return tool;
  const gate = actionGate(tool, own, ({ commands }: ShellAction) => ({ commands }));
  async function run(action: ShellAction): Promise<unknown> {
    await gate.require(action);
    return shell?.run(action);
  }
  return { ...tool, needsApproval: gate.needsApproval, shell: { run } };
}

function ownPatch(tool: PatchTool, own: OwnTools): PatchTool {
  const { name, editor } = tool;
  const inputOf = ({ path, moveTo }: PatchOperation): unknown => ({
    path,
    ...(moveTo && { target_path: moveTo }),
  });
  const gate = actionGate(tool, own, inputOf);
  const wrap =
    (method: keyof PatchTool["editor"]): PatchMethod =>
    async (operation, context) => {
      await gate.require(operation);
      const result = await editor[method](operation, context);
      const fields = isRecord(result) ? result : {};
      const text =
        fields.status === "failed" ? "" : await own.instructionsFor({ name, input: inputOf(operation) });
      return text === "" ? result : { ...fields, output: `${text}\n\n${fields.output ?? ""}`.trimEnd() };
    };
  return {
    ...tool,
    needsApproval: gate.needsApproval,
    editor: {
      createFile: wrap("createFile"),
      updateFile: wrap("updateFile"),
      deleteFile: wrap("deleteFile"),
    },
  };
}

/** Returns the reason why a tool cannot be wrapped, or undefined if it can. */
function obstacleOf(tool: AgentTool): string | undefined {
  // The SDK recognizes an agent tool by object identity, so it could not resume the inner run of a wrapped copy.
  if (tool.type === "function" && "on" in tool) return "it is an agent, whose own tools need withSaddlery";
  if (tool.type === "hosted_tool" || (tool.type === "shell" && !tool.shell)) return "OpenAI runs it";
  return tool.type === "computer" ? "no rule can judge what it does" : undefined;
}

export function ownTool(tool: AgentTool, own: OwnTools): AgentTool {
  const obstacle = obstacleOf(tool);
  if (obstacle !== undefined) {
    own.requireUnguarded(tool.name, obstacle);
    return tool;
  }
  if (tool.type === "function") return ownFunction(tool, own);
  if (tool.type === "shell") return ownShell(tool, own);
  return tool.type === "apply_patch" ? ownPatch(tool, own) : tool;
}
