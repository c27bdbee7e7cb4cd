// What a fixed list remembers, and how that is saved.
import { isRecord, type Json, type ToolSearch } from "@saddlery/contracts";
import { damagedState, isTextList } from "../state.js";
import { type Definition, definitionOf, type Signature, signatureOf } from "./definition.js";
import type { AnnouncedTools } from "./tool-changes.js";
import type { Groups } from "./tool-groups.js";

/** The tools as they were at the start of a conversation. This never changes. */
export interface Start {
  /** The first list. */
  definitions: Definition[];
  /** The names of all tools that existed at the start, listed or not, by server or source. */
  groups: Groups;
}

/** What the model knows from the first list alone. */
export function toldAtStart({ definitions, groups }: Start): AnnouncedTools {
  const listed = definitions.filter(({ deferLoading }) => !deferLoading);
  return { groups, signatures: new Map(listed.map((item) => [item.name, item])) };
}

export function saveFixedList(toolSearch: ToolSearch, start: Start, told: AnnouncedTools): Json {
  const inFirstList = new Set<Signature>(start.definitions);
  const saved = {
    definitions: start.definitions,
    groups: [...start.groups],
    toldGroups: [...told.groups],
    toldSignatures: [...told.signatures.values()].filter((item) => !inFirstList.has(item)),
  };
  // Save as text, since a database may reorder an object's keys, and the list must be restored byte for byte.
  return { toolSearch, content: JSON.stringify(saved) };
}

function readGroups(value: unknown): Groups {
  const isEntry = (entry: unknown): boolean =>
    Array.isArray(entry) && typeof entry[0] === "string" && isTextList(entry[1]);
  if (!Array.isArray(value) || !value.every(isEntry)) throw damagedState("offered");
  return new Map(value);
}

function readDefinitions(value: unknown): Definition[] {
  const isDefinition = (item: unknown): boolean => isRecord(item) && typeof item.name === "string";
  if (!Array.isArray(value) || !value.every(isDefinition)) throw damagedState("offered");
  return value.map(definitionOf);
}

function readContent(content: unknown): Record<string, unknown> {
  try {
    return { ...JSON.parse(String(content)) };
  } catch {
    throw damagedState("offered");
  }
}

export function readFixedList(offered: Record<string, unknown>): { start: Start; told: AnnouncedTools } {
  const saved = readContent(offered.content);
  const start = { definitions: readDefinitions(saved.definitions), groups: readGroups(saved.groups) };
  const { signatures } = toldAtStart(start);
  for (const item of readDefinitions(saved.toldSignatures)) signatures.set(item.name, signatureOf(item));
  return { start, told: { groups: readGroups(saved.toldGroups), signatures } };
}
