// Compares the current tools with what the model has been told about them.
import type { Tool } from "@saddlery/contracts";
import type { Update } from "../types.js";
import { descriptionOf, hasSameSchema, hasSameSignature, type Signature, signatureOf } from "./definition.js";
import { type Groups, groupLabel, groupsOf } from "./tool-groups.js";
import { CALL_TOOL, SEARCH_TOOLS, type Visible } from "./tool-list.js";
import { clip, quote } from "./update-text.js";

const MAX_NAMED_TOOLS = 20;
const MAX_NAME_LENGTH = 80;

/** What the model has been told. */
export interface AnnouncedTools {
  /** All the tools that the model believes exist. */
  groups: Groups;
  /** The tools whose signatures it has read: in its list, in a search's result, or in an update. */
  signatures: Map<string, Signature>;
}

function someOf(names: string[]): string {
  const named = names.slice(0, MAX_NAMED_TOOLS).map((name) => quote(clip(name, MAX_NAME_LENGTH)));
  const rest = names.length - named.length;
  return `${named.join(", ")}${rest > 0 ? `, and ${rest} more` : ""}`;
}

/** Serializes a tool with its description last, so that a truncated update loses the description before the schema. */
const written = ({ name, inputSchema, description }: Signature): string =>
  quote({ name, inputSchema, description });

function changeOf(tool: Tool, before: Signature): Update {
  if (!hasSameSchema(tool, before))
    return { message: `This tool's input has changed. Run it through ${CALL_TOOL}: ${written(tool)}` };
  return {
    message: `The description of ${quote(tool.name)} has changed.`,
    before: before.description,
    after: descriptionOf(tool),
  };
}

/**
 * Returns the updates that the model needs, and records them in `told`. A new tool that is not deferred is given
 * with its whole definition.
 */
export function tell(told: AnnouncedTools, visible: Visible, isDeferred: (tool: Tool) => boolean): Update[] {
  const known = new Set([...told.groups.values()].flat());
  const present = new Set(visible.tools.map(({ name }) => name));
  const added = visible.tools.filter(({ name }) => !known.has(name));
  const isGivenWhole = (tool: Tool): boolean => !isDeferred(tool) && !told.signatures.has(tool.name);
  const updates: Update[] = [];

  for (const [group, names] of told.groups) {
    const gone = names.filter((name) => !present.has(name));
    // Say "at present": the server may have exited, be waiting for a skill, or still be starting after a resume.
    if (gone.length > 0)
      updates.push({ message: `Not offered at present by ${groupLabel(group)}: ${someOf(gone)}.` });
  }
  const searchable = added.filter((tool) => !isGivenWhole(tool));
  for (const [group, names] of groupsOf(searchable, visible))
    updates.push({
      message: `Now offered by ${groupLabel(group)}, to find with ${SEARCH_TOOLS}: ${someOf(names)}.`,
    });
  for (const tool of visible.tools) {
    const before = told.signatures.get(tool.name);
    if (!before || hasSameSignature(tool, before)) continue;
    updates.push(changeOf(tool, before));
    told.signatures.set(tool.name, signatureOf(tool));
  }
  for (const tool of added.filter(isGivenWhole)) {
    updates.push({ message: `A new tool, to run through ${CALL_TOOL}: ${written(tool)}` });
    told.signatures.set(tool.name, signatureOf(tool));
  }
  told.groups = groupsOf(visible.tools, visible);
  return updates;
}
