import { matchesWildcard, type ToolOrigin } from "@saddlery/contracts";

/** A parsed rule. */
export interface Rule {
  text: string;
  /** Restricting rules are read broadly, and allowing ones narrowly. */
  restricts: boolean;
  name: string;
  /** What stands in the parentheses. Absent: any call. */
  pattern?: string;
  isBroken?: boolean;
}

const MCP = "mcp__";
/** Forbidding edits to a path must not leave another way to write it. */
const EDITING_TOOLS = ["edit", "write", "multiedit", "notebookedit"];

function isBalanced(text: string): boolean {
  let depth = 0;
  for (const character of text.replace(/\\.|'[^']*'|"[^"]*"/g, "")) {
    if (character === "(") depth++;
    if (character === ")" && --depth < 0) return false;
  }
  return depth === 0;
}

/** A broken rule stands for all of the tool that it starts with, or for all tools, so that a deny fails closed. */
export function parseRule(written: unknown, restricts: boolean): Rule {
  const text = typeof written === "string" ? written : String(JSON.stringify(written));
  const [, name, inner] =
    (typeof written === "string" && /^\s*([^\s(),]+|mcp__[^(),]*[^\s(),])\s*(?:\((.*)\))?\s*$/s.exec(text)) ||
    [];
  const pattern = inner?.trim();
  if (name === undefined || (pattern !== undefined && (pattern === "" || !isBalanced(pattern)))) {
    return { text, restricts, name: /^\s*([^\s(),]+)\s*\([^,]*$/.exec(text)?.[1] ?? "*", isBroken: true };
  }
  return { text, restricts, name, ...(pattern !== "*" && pattern !== ":*" && { pattern }) };
}

function splitsOf(text: string): [string, string][] {
  return [...text.matchAll(/(?=__)/g)].map(({ index }) => [text.slice(0, index), text.slice(index + 2)]);
}

/** The origin that a plain MCP name implies. */
export function originIn(toolName: string): ToolOrigin | undefined {
  const [server, tool] = (toolName.startsWith(MCP) && splitsOf(toolName.slice(MCP.length))[0]) || [];
  return server && tool ? { server, tool } : undefined;
}

/** Whether a rule is about a tool. An MCP tool goes by its original server and name. */
export function namesTool(rule: Rule, toolName: string, origin: ToolOrigin | undefined): boolean {
  const { name, restricts, pattern } = rule;
  if (!origin || name === "*") {
    const [wanted, actual] = [name.toLowerCase(), toolName.toLowerCase()];
    return (
      matchesWildcard(wanted, actual) ||
      (restricts && wanted === "edit" && pattern !== undefined && EDITING_TOOLS.includes(actual))
    );
  }
  if (restricts && matchesWildcard(name, toolName)) return true;
  if (!name.startsWith(MCP)) return false;
  const rest = name.slice(MCP.length);
  const splits = splitsOf(rest);
  // `mcp__a__b` allows a's tool b, and not all of a server called a__b.
  if ((splits.length === 0 || restricts) && matchesWildcard(rest, origin.server)) return true;
  return splits.some(
    ([server, tool]) => matchesWildcard(server, origin.server) && matchesWildcard(tool, origin.tool),
  );
}
