import {
  type CallContext,
  isRecord,
  type Tool,
  type ToolResult,
  type ToolSubject,
} from "@saddlery/contracts";

/**
 * The most paths of one call to look at. A call with more is about a whole tree, and each path costs a search of
 * its folders.
 */
const MAX_PATHS = 100;

function pathsIn(tool: Tool, fields: string[], given: unknown): string[] {
  const input = tool.normalizeInput ? tool.normalizeInput(given) : given;
  if (!isRecord(input)) return [];
  const values = fields.flatMap((field) => input[field]);
  return [...new Set(values.filter((value) => typeof value === "string"))].slice(0, MAX_PATHS);
}

/**
 * Creates a middleware for a tool registry. When a tool that declares `subject.paths` succeeds, the instructions that
 * newly apply to those paths are added to its result. They go first, so that truncating a long result does not remove
 * them. As in a policy, `subjects` declares subjects by tool name, such as for an MCP server's tools.
 */
export function nestedInstructions(
  prompt: {
    onFileTouched(path: string): Promise<{ text: string }>;
  },
  { subjects = {} }: { subjects?: Record<string, ToolSubject> } = {},
): (
  call: { tool: Tool; input: unknown; context?: CallContext },
  next: () => Promise<ToolResult>,
) => Promise<ToolResult> {
  const named = Object.entries(subjects);
  async function withInstructions(paths: string[], running: Promise<ToolResult>): Promise<ToolResult> {
    const result = await running;
    // Add nothing to a failed call: a refused call must not reveal the instructions in a folder that it may not touch.
    if (result.isError) return result;
    const texts: string[] = [];
    for (const path of paths) texts.push((await prompt.onFileTouched(path)).text);
    const text = texts.filter(Boolean).join("\n\n");
    return text === "" ? result : { ...result, content: [{ type: "text", text }, ...result.content] };
  }
  return ({ tool, input, context }, next) => {
    if (context?.bySubagent) return next();
    const declared = named.find(([name]) => name.toLowerCase() === tool.name.toLowerCase());
    const subject = declared?.[1] ?? tool.subject;
    return subject?.paths ? withInstructions(pathsIn(tool, subject.paths, input), next()) : next();
  };
}
