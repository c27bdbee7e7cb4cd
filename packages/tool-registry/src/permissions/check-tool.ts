import { type ExternalTool, errorResult, type Tool, type ToolResult } from "@saddlery/contracts";
import type { Decision, Policy } from "./policy-types.js";

type JudgedTool = Tool & Pick<ExternalTool, "alias">;

/** Wraps a harness's own tool as a `Tool` for the gate and `grants`. It can be checked, but calling it fails. */
export function judgedOnly({ name, alias, subject }: ExternalTool): JudgedTool {
  const call = async (): Promise<ToolResult> => errorResult(`Only its harness can run ${name}.`);
  return { name, alias, subject, description: "", inputSchema: {}, call };
}

/** Ranks decisions: deny, then ask by a rule, then allow, then ask because no rule matches. */
function weightOf({ decision, rule }: Decision): number {
  if (decision === "deny") return 3;
  if (decision === "allow") return 1;
  return rule === undefined ? 0 : 2;
}

async function underBothNames(
  policy: Policy,
  tool: JudgedTool,
  alias: string,
  input: unknown,
): Promise<Decision> {
  const byName = await policy.check(tool.name, input, tool.origin, tool.subject);
  const byAlias = await policy.check(alias, input, undefined, tool.subject);
  const decision = weightOf(byName) > weightOf(byAlias) ? byName : byAlias;
  if (decision.decision !== "allow" || byName.decision === byAlias.decision) return decision;
  // One name is allowed and the other asks. Check the other again with everything allowed: if it only lacked an
  // allow rule, the call may run, but not if its command cannot be read.
  const other = decision === byName ? alias : tool.name;
  const withRule = policy.derive((rules) => ({ ...rules, allow: ["*"] }));
  const byOther = await withRule.check(other, input, undefined, tool.subject);
  return byOther.decision === "allow" ? decision : byOther;
}

/** A policy's decision on a call. The rules for a tool's name and for its alias count as one list. */
export function checkTool(policy: Policy, tool: JudgedTool, input: unknown): Promise<Decision> {
  if (tool.alias !== undefined) return underBothNames(policy, tool, tool.alias, input);
  return policy.check(tool.name, input, tool.origin, tool.subject);
}
