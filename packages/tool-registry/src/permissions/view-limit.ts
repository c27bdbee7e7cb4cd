import { type Diagnostic, SaddleryError, type Tool } from "@saddlery/contracts";
import type { RegistryViewOptions } from "../types.js";
import { type Check, narrowing } from "./gate.js";
import type { Policy } from "./policy-types.js";
import { namesTool, parseRule } from "./rule.js";

/** The restrictions that one view adds to its registry. */
export interface Limit {
  shows(tool: Tool): boolean;
  check: Check;
  faults(tools: Tool[]): Diagnostic[];
}

/** The limits that a view's options set. Options under both their current and their deprecated names all apply. */
export function limitsOf(base: Policy, options: RegistryViewOptions): Limit[] {
  const { allow, deny, allowedTools, disallowedTools } = options;
  // Ignoring these would leave the view with every tool.
  if (Array.isArray(options) || [allow, deny].some((rules) => rules !== undefined && !Array.isArray(rules)))
    throw new SaddleryError(
      "option-invalid",
      "A registry's view takes { allow, deny }, each a list of rules.",
    );
  // Always return at least one limit. A registry without any counts as the root, which closes the shared state.
  const limits = [limitOf(base, { allowedTools, disallowedTools })];
  if (allow || deny) limits.push(limitOf(base, { allowedTools: allow, disallowedTools: deny }));
  return limits;
}

function limitOf(base: Policy, view: Pick<RegistryViewOptions, "allowedTools" | "disallowedTools">): Limit {
  const allowed = (view.allowedTools ?? ["*"]).map((text) => parseRule(text, false));
  const hidden = (view.disallowedTools ?? [])
    .map((text) => parseRule(text, true))
    .filter(({ pattern }) => pattern === undefined);
  const naming =
    ({ name, origin }: Tool) =>
    (rule: (typeof allowed)[number]) =>
      (rule.restricts || !rule.isBroken) && namesTool(rule, name, origin);
  return {
    shows: (tool) => allowed.some(naming(tool)) && !hidden.some(naming(tool)),
    check: narrowing(base, view),
    faults: (tools) =>
      allowed
        .filter((rule) => rule.text !== "*" && !tools.some((tool) => naming(tool)(rule)))
        .map(({ text }) => ({
          code: "rule-unmatchable",
          severity: "warning",
          message: `The allowed tool ${JSON.stringify(text)} matches no tool here.`,
        })),
  };
}
