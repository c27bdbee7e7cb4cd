// Applies the policy to the agent's own tools, including those of its Mastra workspace.
import type { OwnTools } from "@saddlery/contracts/harness";
import type { Approvals } from "./approvals.js";
import type { WorkspacePaths } from "./workspace-paths.js";

/** A tool as Mastra has converted it for a run. */
export interface CoreTool {
  description?: string;
  requireApproval?: boolean;
  needsApprovalFn?(input: unknown, context?: unknown): boolean | Promise<boolean>;
  execute?(input: unknown, options: unknown): Promise<unknown>;
}

/** Marks a tool that is wrapped already. Mastra copies tools, and each step sees them again. */
const GUARDED = Symbol("guarded");

export const ALIASES: Record<string, string> = {
  mastra_workspace_read_file: "Read",
  mastra_workspace_file_stat: "Read",
  mastra_workspace_write_file: "Write",
  mastra_workspace_mkdir: "Write",
  mastra_workspace_edit_file: "Edit",
  mastra_workspace_ast_edit: "Edit",
  mastra_workspace_delete: "Edit",
  mastra_workspace_list_files: "LS",
  mastra_workspace_grep: "Grep",
  mastra_workspace_execute_command: "Bash",
};

interface Guard {
  own: OwnTools;
  approvals: Approvals;
  paths: WorkspacePaths;
}

export function guarded(name: string, tool: CoreTool, { own, approvals, paths }: Guard): CoreTool {
  const { execute } = tool;
  if (!execute) own.requireUnguarded(name, "it has no execute, so it runs at the provider or in a client");
  if (!execute || !own.isGuarded(name) || GUARDED in tool) return tool;

  async function needsApprovalFn(input: unknown, context?: unknown): Promise<boolean> {
    paths.noteCall(context);
    const { decision } = await own.check({ name, input });
    if (decision !== "allow") return approvals.note(name, input, decision === "ask");
    const byItself = tool.needsApprovalFn ? await tool.needsApprovalFn(input, context) : tool.requireApproval;
    return approvals.note(name, input, Boolean(byItself));
  }
  const checkAndExecute: typeof execute = async (input, options) => {
    paths.noteCall(options);
    const refusal = await own.refusal({ name, input }, approvals.take(name, input));
    if (refusal !== undefined) throw new Error(refusal);
    return execute(input, options);
  };
  const wrapped = {
    ...tool,
    [GUARDED]: true,
    requireApproval: true,
    needsApprovalFn,
    execute: checkAndExecute,
  };
  return wrapped;
}
