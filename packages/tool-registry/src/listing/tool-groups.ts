// Deferred tools are described to the model in groups, by the server or source that they come from.
import type { Tool } from "@saddlery/contracts";
import { estimateTokens } from "@saddlery/contracts/tokens";
import type { Visible } from "./tool-list.js";
import { clip, quote } from "./update-text.js";

const MAX_GROUP_NAME_LENGTH = 80;
/** The token budget for the list of server names, which is sent with each request. */
const MAX_DIRECTORY_TOKENS = 1000;

/** The names of tools, by the name of their server or source. */
export type Groups = Map<string, string[]>;

export function groupsOf(tools: readonly Tool[], { sourceOf }: Visible): Groups {
  const groups: Groups = new Map();
  for (const tool of tools) {
    const group = tool.origin?.server ?? sourceOf(tool);
    const names = groups.get(group) ?? [];
    names.push(tool.name);
    groups.set(group, names);
  }
  return groups;
}

export const groupLabel = (group: string): string => quote(clip(group, MAX_GROUP_NAME_LENGTH));

/** A sentence that tells the model what there is to search. */
export function directoryOf(groups: Groups): string {
  if (groups.size === 0) return "There are none yet. You will be told when there are.";
  const entries: string[] = [];
  let room = MAX_DIRECTORY_TOKENS;
  for (const [group, names] of groups) {
    const entry = `${groupLabel(group)} (${names.length})`;
    room -= estimateTokens(entry) + 1;
    if (room < 0) break;
    entries.push(entry);
  }
  const rest = groups.size - entries.length;
  return `The servers to search, with their numbers of tools: ${entries.join(", ")}${rest > 0 ? `, and ${rest} more` : ""}.`;
}
