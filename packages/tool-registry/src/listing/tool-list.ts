// What the two kinds of list have in common: the one that grows, and the one that is fixed.
import type { Json, Tool, ToolResult } from "@saddlery/contracts";
import type { Update } from "../types.js";
import type { Definition } from "./definition.js";

export const SEARCH_TOOLS = "search_tools";
export const CALL_TOOL = "call_tool";
export const READ_RESULT = "read_result";

/** The tools that a registry or a view shows at one moment. It is the same object until they change. */
export interface Visible {
  tools: Tool[];
  /** The name of the source that gave a tool. */
  sourceOf(tool: Tool): string;
}

/** The registry's own tools, each made on first use. */
export interface OwnTools {
  search(): Tool;
  reader(): Tool;
  /** Whether a result has been truncated, so that the model needs `read_result`. */
  hasCut(): boolean;
}

/** Decides which tools one conversation is offered. */
export interface ToolList {
  /** Returns the definitions to send. At most `maxTools` of them lack `deferLoading`. */
  definitions(visible: Visible, maxTools: number): Definition[];
  /** Notes what a search found, best first, and gives the result for the model. */
  onFound(hits: Tool[]): ToolResult;
  /** Whether the model has been given a list that will never change, so that changes must be sent as updates. */
  isFixed(): boolean;
  /** Returns the changes that the model has not been told of, and marks them as told. `again` repeats earlier ones. */
  changes(visible: Visible, again: boolean): Update[];
  save(): { found: string[]; offered?: Json };
  /** Throws `state-invalid` if `offered` is damaged. It ignores one that another kind of list saved. */
  restore(found: string[], offered: Json | undefined): void;
}
