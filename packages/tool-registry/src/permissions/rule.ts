import type { ClientRules } from "@saddlery/clients";
import { matchesWildcard, type ToolOrigin } from "@saddlery/contracts";

/** A parsed rule. */
export interface Rule {
  text: string;
  /** True for a deny or ask rule. Those are interpreted broadly, and allow rules narrowly. */
  restricts: boolean;
  name: string;
  /** What stands in the parentheses. Absent: any call. */
  pattern?: string;
  isBroken?: boolean;
  /** The other client's file that it comes from. */
  client?: ClientRules;
}

export type PatternRule = Rule & { pattern: string };

const MCP = "mcp__";
/** The tools that an `Edit(path)` deny or ask rule covers, so that none of them remains a way to write the path. */
export const EDITING_TOOLS: readonly string[] = ["edit", "write", "multiedit", "notebookedit"];
/** Deny and ask rules for `Skill` cover this tool too, so that a forbidden skill cannot be read through it. */
const SKILL_FILE_TOOL = "read_skill_file";

function isBalanced(text: string): boolean {
  let depth = 0;
  for (const character of text.replace(/\\.|'[^']*'|"[^"]*"/g, "")) {
    if (character === "(") depth++;
    if (character === ")") depth--;
    if (depth < 0) return false;
  }
  return depth === 0;
}

/**
 * Parses a rule. A malformed one covers every call of the tool that it starts with, or of all tools, so that a deny
 * rule fails closed.
 */
export function parseRule(written: unknown, restricts: boolean): Rule {
  const text = typeof written === "string" ? written : String(JSON.stringify(written));
  // A rule that was pasted from a web page has no-break spaces.
  const trimmed = (restricts && /^\s*bash\b/i.test(text) ? text.replaceAll("\u00a0", " ") : text).trim();
  const open = trimmed.indexOf("(");
  const name = open < 0 ? trimmed : trimmed.slice(0, open).trimEnd();
  // Only a server's name may hold spaces.
  const isName = typeof written === "string" && /^([^\s(),]+|mcp__[^(),]*)$/.test(name);
  const pattern = open < 0 ? undefined : trimmed.slice(open + 1, -1).trim();
  if (
    !isName ||
    (pattern !== undefined && !(trimmed.endsWith(")") && pattern !== "" && isBalanced(pattern)))
  ) {
    // With a comma, it may be several rules that were written as one.
    const isOneTool = isName && !/[\s,]/.test(name) && !text.includes(",");
    return { text, restricts, name: isOneTool ? name : "*", isBroken: true };
  }
  return { text, restricts, name, ...(pattern !== "*" && pattern !== ":*" && { pattern }) };
}

export const hasPattern = (rule: Rule): rule is PatternRule => rule.pattern !== undefined;

/** Whether a rule keeps paths from being read or edited, whichever tool would do it. */
export const guardsFiles = (rule: Rule): rule is PatternRule =>
  rule.restricts && hasPattern(rule) && /^(read|edit)$/i.test(rule.name);

/** Whether a rule keeps commands from being run, whichever shell tool would do it. */
export const guardsCommands = (rule: Rule): rule is PatternRule =>
  rule.restricts && hasPattern(rule) && /^bash$/i.test(rule.name);

/**
 * Parentheses in a path are plain text. A restricting rule that was written as an extended glob, such as
 * `*.@(pem|key)`, must not lose its effect by that, so it also covers the pattern that this gives.
 */
export function withoutPatternGroups(pattern: string): string {
  return pattern.replace(/([@?*+!]?)\(([^()]*)\)/g, (group, operator: string, inner: string) => {
    const choices = inner.replaceAll("|", ",");
    if (operator === "?") return `{,${choices}}`;
    if (operator !== "" && operator !== "@") return "*";
    if (inner.includes("|")) return `{${choices}}`;
    return operator === "@" ? inner : group;
  });
}

function splitsOf(text: string): [string, string][] {
  return [...text.matchAll(/(?=__)/g)].map(({ index }) => [text.slice(0, index), text.slice(index + 2)]);
}

/** The origin that a plain MCP name implies. */
export function originIn(toolName: string): ToolOrigin | undefined {
  const [server, tool] = (toolName.startsWith(MCP) && splitsOf(toolName.slice(MCP.length))[0]) || [];
  return server && tool ? { server, tool } : undefined;
}

/** Whether a rule applies to a tool. An MCP tool is matched by its original server and tool names. */
export function namesTool(rule: Rule, toolName: string, origin: ToolOrigin | undefined): boolean {
  const { name, restricts, pattern } = rule;
  if (!origin || name === "*") {
    const [wanted, actual] = [name.toLowerCase(), toolName.toLowerCase()];
    return (
      matchesWildcard(wanted, actual) ||
      (restricts && wanted === "edit" && pattern !== undefined && EDITING_TOOLS.includes(actual)) ||
      (restricts && actual === SKILL_FILE_TOOL && matchesWildcard(wanted, "skill"))
    );
  }
  if (restricts && matchesWildcard(name, toolName)) return true;
  // Claude Code writes `_` for every character of a name that an API would refuse.
  const spellings = rule.client
    ? [origin, { server: asApiName(origin.server), tool: asApiName(origin.tool) }]
    : [origin];
  return spellings.some((spelling) => namesOrigin(rule, spelling));
}

const asApiName = (name: string): string => name.replace(/[^\w-]/g, "_");

function namesOrigin({ name, restricts }: Rule, origin: ToolOrigin): boolean {
  if (!name.startsWith(MCP)) return false;
  const rest = name.slice(MCP.length);
  const splits = splitsOf(rest);
  // As an allow rule, `mcp__a__b` means the tool `b` of the server `a`, and not every tool of a server `a__b`.
  if ((splits.length === 0 || restricts) && matchesWildcard(rest, origin.server)) return true;
  return splits.some(
    ([server, tool]) => matchesWildcard(server, origin.server) && matchesWildcard(tool, origin.tool),
  );
}
