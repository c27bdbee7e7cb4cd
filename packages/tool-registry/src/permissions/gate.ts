import { abortable, errorMessage, type Tool, type ToolGrants } from "@saddlery/contracts";
import { createQueue } from "@saddlery/contracts/internal";
import { redactText, redactValue } from "@saddlery/contracts/redact";
import { CALL_TOOL } from "../listing/tool-list.js";
import type { CallOptions, ConsentRequest, RegistryOptions, RegistryViewOptions } from "../types.js";
import { checkTool } from "./check-tool.js";
import { createPolicy } from "./policy.js";
import type { Decision, Policy } from "./policy-types.js";
import { runsCode } from "./runs-code.js";

const PREVIEW_LENGTH = 240;
const STRICTNESS: Record<Decision["decision"], number> = { allow: 0, ask: 1, deny: 2 };

/** How a call came to the gate. */
export interface Route {
  /** The tool is the registry's own `search_tools`. It only shows other tools, so it needs no allow rule. */
  isSearch?: boolean;
  /** The call was made through `call_tool`, which needs no allow rule either. */
  isIndirect?: boolean;
}

/** Resolves with why a call may not run, or with undefined if it may. */
export type Check = (tool: Tool, input: unknown, call?: CallOptions & Route) => Promise<string | undefined>;

function requestFor(
  { name, origin }: Tool,
  input: unknown,
  { reason, rule, command }: Decision,
): ConsentRequest {
  const json = JSON.stringify(redactValue(input)) ?? "";
  return {
    kind: origin ? "mcp-tool" : "tool",
    name,
    ...origin,
    input,
    preview: json.length > PREVIEW_LENGTH ? `${json.slice(0, PREVIEW_LENGTH - 1)}…` : json,
    // Do not redact the command: what looks like a secret may be code, as in `node -e token=…`.
    ...(command !== undefined && { command }),
    reason: redactText(reason),
    ...(rule !== undefined && { rule }),
  };
}

/** Lets through only what the given rules allow, and never asks. */
export function narrowing(
  base: Policy,
  { allowedTools = ["*"], disallowedTools }: Pick<RegistryViewOptions, "allowedTools" | "disallowedTools">,
): Check {
  const policy = base.derive(() => ({ allow: allowedTools, deny: disallowedTools }));
  return async (tool, input) => {
    const { decision, reason, rule } = await checkTool(policy, tool, input);
    return decision === "allow"
      ? undefined
      : `${reason}${rule ? "" : `, and only these are allowed here: ${allowedTools.join(", ")}`}`;
  };
}

/**
 * What an answer of `allow-session` covers, or undefined if it covers no further call. It is a hash, since it may
 * be saved and a command may hold a secret.
 */
async function grantKey(tool: Tool, { rule, command, caution }: Decision): Promise<string | undefined> {
  if (caution && caution.scope === undefined) return undefined;
  const { createHash } = await import("node:crypto");
  const subject = tool.origin ? [tool.origin.server, tool.origin.tool] : tool.name;
  return createHash("sha256")
    .update(JSON.stringify([subject, rule, command, ...(caution ? [caution.scope] : [])]))
    .digest("hex");
}

/** Runs the grants' `review` on a call that is not denied. If it returns a caution, the decision becomes "ask". */
async function reviewed(
  decision: Decision,
  review: NonNullable<ToolGrants["review"]>,
  tool: Tool,
  input: unknown,
): Promise<Decision> {
  if (decision.decision === "deny") return decision;
  const { command } = decision;
  const caution = await review({ tool, input, runsCode: command !== undefined || runsCode(tool, input) });
  if (!caution) return decision;
  const hasAskRule = decision.decision === "ask" && decision.rule !== undefined;
  if (hasAskRule) return { ...decision, caution, reason: `${decision.reason}, and ${caution.reason}` };
  return { decision: "ask", caution, reason: caution.reason, ...(command !== undefined && { command }) };
}

/** Decides whether calls may run, from the policy, the current grants and the user's consent. */
export interface Gate {
  base(): Policy;
  /** What would happen to a call, without asking anybody. */
  decide(tool: Tool, input: unknown, route: Route): Promise<Decision>;
  check: Check;
  /** What the user has allowed for the session. */
  granted: Set<string>;
}

export function createGate({ policy, consent, grants, workspace, sessionId }: RegistryOptions): Gate {
  const granted = new Set<string>();
  let standIn: Policy | undefined;
  const queue = createQueue();
  const base = (): Policy => {
    standIn ??= policy ?? createPolicy({ workspace, allow: consent ? [] : ["*"] });
    return standIn;
  };

  const isGranted = (key: string | undefined): boolean => key !== undefined && granted.has(key);

  function ask(
    tool: Tool,
    input: unknown,
    decision: Decision,
    { signal, callId }: CallOptions,
  ): ReturnType<Check> {
    const asked = queue.run(async () => {
      const key = await grantKey(tool, decision);
      // An answer given while this call waited in line may cover it.
      if (isGranted(key)) return undefined;
      if (!consent) return `${decision.reason}, and there is nobody to ask`;
      signal?.throwIfAborted();
      const request = {
        ...requestFor(tool, input, decision),
        ...(sessionId !== undefined && { sessionId }),
        ...(callId !== undefined && { callId }),
      };
      const answer = await abortable(Promise.resolve(consent.ask(request, { signal })), signal);
      if (answer === "allow-session" && key !== undefined) granted.add(key);
      return answer === "allow-once" || answer === "allow-session" ? undefined : "the user declined";
    });
    const outcome = asked.catch((error: unknown) => `the user could not be asked (${errorMessage(error)})`);
    return abortable(outcome, signal);
  }

  /** A rule that names `call_tool` can make the decision about the inner tool stricter, and never looser. */
  async function withRulesOnCallTool(tool: Tool, inner: Decision): Promise<Decision> {
    const outer = await base().check(CALL_TOOL, { name: tool.name }, undefined, { text: "name" });
    const isStricter = STRICTNESS[outer.decision] > STRICTNESS[inner.decision];
    return outer.rule !== undefined && isStricter ? { ...inner, ...outer } : inner;
  }

  async function decide(tool: Tool, input: unknown, { isSearch, isIndirect }: Route): Promise<Decision> {
    const { allow = [], deny = [], only: restriction, review }: ToolGrants = grants?.(tool) ?? {};
    const only = isSearch ? undefined : restriction;
    const refusal =
      only || deny.length > 0
        ? await narrowing(base(), { allowedTools: only, disallowedTools: deny })(tool, input)
        : undefined;
    if (refusal) return { decision: "deny", reason: refusal };
    if (!policy && !consent && !review) return { decision: "allow", reason: "there is no policy" };
    const current =
      allow.length > 0 ? base().derive((rules) => ({ ...rules, allow: [...rules.allow, ...allow] })) : base();
    const own = await checkTool(current, tool, input);
    const lacksRule = own.decision === "ask" && own.rule === undefined;
    if (isSearch && lacksRule) return { decision: "allow", reason: "searching for tools needs no rule" };
    const byRules = isIndirect ? await withRulesOnCallTool(tool, own) : own;
    const decision = review && !isSearch ? await reviewed(byRules, review, tool, input) : byRules;
    const isAnswered =
      decision.decision === "ask" && granted.size > 0 && isGranted(await grantKey(tool, decision));
    return isAnswered ? { decision: "allow", reason: "the user allowed it for this session" } : decision;
  }

  const check: Check = async (tool, input, call = {}) => {
    const decision = await decide(tool, input, call);
    if (decision.decision === "ask")
      return call.approved === true ? undefined : ask(tool, input, decision, call);
    return decision.decision === "allow" ? undefined : decision.reason;
  };
  return { base, decide, check, granted };
}
