import { isRecord, isVisibleToModel, type JsonSchema, type ToolAnnotations } from "@saddlery/contracts";
import type { Limits } from "../limits.js";

/** Room for the note at the end of a text that was cut. */
const NOTE_BYTES = 128;

/** The key in a tool's `_meta` by which a server asks that it is never deferred. */
export const ALWAYS_LOAD = "anthropic/alwaysLoad";

export interface ListedTool {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  annotations?: ToolAnnotations;
  title?: string;
  outputSchema?: JsonSchema;
  _meta?: Record<string, unknown>;
  /** Set if the tool can be called only as a task, in protocol 2025-11-25. */
  needsTask?: true;
}

/** Something that was skipped or cut. It becomes a warning with this code. */
export interface Problem {
  code: string;
  /** A clause about the server, such as "its instructions were cut". */
  text: string;
}

/** What a server offers. It can be cached, so that it is known while the server is not running. */
export interface Listing {
  protocol: "legacy" | "modern";
  tools: ListedTool[];
  hasResources: boolean;
  hasPrompts: boolean;
  instructions?: string;
  /** Only from a server that has the Skills extension. */
  skills?: { entries: unknown[]; directoryRead: boolean };
  /** Set while the tools have arrived and the skills are still being fetched. Such a listing is never cached. */
  awaitsSkills?: true;
  /** Set if fetching the skills failed in a way that a retry may fix. */
  lostSkills?: true;
  /** How long the server lets its lists be cached, if it says. */
  ttlMs?: number;
  /** What was wrong with its answers. */
  problems: Problem[];
}

/**
 * Parses one entry of `tools/list`, or returns undefined if it is malformed. Entries are parsed one by one, since the
 * SDKs reject a whole list over one bad entry.
 */
export function readTool(value: unknown): ListedTool | undefined {
  if (!isRecord(value) || typeof value.name !== "string" || value.name === "") return undefined;
  const { name, description, title, inputSchema, annotations, outputSchema, _meta } = value;
  const schema = isRecord(inputSchema) ? inputSchema : {};
  if (schema.type !== undefined && schema.type !== "object") return undefined;
  return {
    name,
    description: [description, title].find((text) => typeof text === "string") ?? "",
    inputSchema: schema.type ? schema : { type: "object", ...schema },
    ...(isRecord(annotations) && { annotations }),
    ...(typeof title === "string" && { title }),
    ...(isRecord(outputSchema) && { outputSchema }),
    ...(isRecord(_meta) && { _meta }),
    ...(isRecord(value.execution) && value.execution.taskSupport === "required" && { needsTask: true }),
  };
}

/**
 * Returns the tool without its title, output schema and `_meta`, which a model does not need. Only the `_meta` flags
 * for visibility and `alwaysLoad` are kept.
 */
export function withoutExtras(tool: ListedTool): ListedTool {
  const { title: _title, outputSchema: _outputSchema, _meta, ...essentials } = tool;
  const kept = {
    ...(!isVisibleToModel(tool) && { ui: { visibility: [] } }),
    ...(_meta?.[ALWAYS_LOAD] === true && { [ALWAYS_LOAD]: true }),
  };
  return Object.keys(kept).length > 0 ? { ...essentials, _meta: kept } : essentials;
}

/** The size of all of a tool but its description, which has a limit of its own. */
export function toolBytes(tool: ListedTool): number {
  return Buffer.byteLength(JSON.stringify({ ...tool, description: undefined }));
}

/** Whether a stored value is a listing that a server could have given under these limits. */
export function isListing(value: unknown, limits: Limits): value is Listing {
  const isText = (text: unknown, maxBytes: number): boolean =>
    typeof text === "string" && Buffer.byteLength(text) <= maxBytes + NOTE_BYTES;
  const isProblem = (problem: unknown): boolean =>
    isRecord(problem) && typeof problem.code === "string" && typeof problem.text === "string";
  const isTool = (entry: unknown): boolean => {
    const tool = readTool(entry);
    if (!tool || !isRecord(entry) || !isRecord(entry.inputSchema)) return false;
    return isText(entry.description, limits.maxDescriptionBytes) && toolBytes(tool) <= limits.maxToolBytes;
  };
  if (!isRecord(value)) return false;
  const { protocol, instructions = "", tools, skills, problems } = value;
  const isSkillList =
    isRecord(skills) && Array.isArray(skills.entries) && skills.entries.length <= limits.maxSkills;
  if (skills !== undefined && !isSkillList) return false;
  if (protocol !== "legacy" && protocol !== "modern") return false;
  if (!Array.isArray(tools) || tools.length > limits.maxTools || !Array.isArray(problems)) return false;
  return (
    isText(instructions, limits.maxInstructionsBytes) && tools.every(isTool) && problems.every(isProblem)
  );
}
