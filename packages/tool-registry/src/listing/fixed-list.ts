// The tool list for every `toolSearch` mode but `list`. It is built once, so that the provider's prompt cache stays
// valid for the whole conversation.
import {
  type Diagnostic,
  isRecord,
  type Tool,
  type ToolResult,
  type ToolSearch,
  textResult,
} from "@saddlery/contracts";
import { estimateTokens } from "@saddlery/contracts/tokens";
import { callToolDefinition } from "../calls/call-tool.js";
import { PROVIDER_LIMITS } from "../providers/convert.js";
import { adaptTools } from "../schema/adapt-schema.js";
import type { RegistryOptions } from "../types.js";
import { type Definition, definitionOf, hasSameSignature, signatureOf } from "./definition.js";
import { readFixedList, type Start, saveFixedList, toldAtStart } from "./fixed-list-state.js";
import { NO_MATCH } from "./search-tool.js";
import { type AnnouncedTools, tell } from "./tool-changes.js";
import { directoryOf, groupsOf } from "./tool-groups.js";
import {
  CALL_TOOL,
  type OwnTools,
  READ_RESULT,
  SEARCH_TOOLS,
  type ToolList,
  type Visible,
} from "./tool-list.js";
import { clip } from "./update-text.js";

export const OWN_NAMES: readonly string[] = [SEARCH_TOOLS, CALL_TOOL, READ_RESULT];
/** By default, a source with more tools than this has them deferred, like a server's. */
const MAX_LISTED_OF_SOURCE = 50;
/** The most deferred tools that Anthropic accepts. Any others run through `call_tool`. */
const MAX_DECLARED = 10_000;
/** A search result cuts a listed tool's description to this length, to avoid repeating, say, the list of skills. */
const MAX_REPEATED_LENGTH = 200;
/** Tokens reserved for the lines of a search result that are not tool definitions. */
const HEADING_TOKENS = 500;

interface FixedListOptions extends Pick<RegistryOptions, "defer"> {
  toolSearch: Exclude<ToolSearch, "list">;
  maxResultTokens: number;
  report(diagnostic: Diagnostic): void;
}

function deferral(visible: Visible, defer: RegistryOptions["defer"]): (tool: Tool) => boolean {
  const ofSources = groupsOf(
    visible.tools.filter(({ origin }) => !origin),
    visible,
  );
  const byDefault = (tool: Tool): boolean =>
    Boolean(tool.origin) || (ofSources.get(visible.sourceOf(tool))?.length ?? 0) > MAX_LISTED_OF_SOURCE;
  return (tool) => !tool.alwaysLoad && (defer ?? byDefault)(tool);
}

/** Keeps as many tools as fit beside the registry's own. Servers' tools are dropped before the host's. */
function fitting<Item extends Definition>(tools: Item[], maxTools: number): Item[] {
  const byNeed = tools.toSorted((a, b) => Number(Boolean(a.origin)) - Number(Boolean(b.origin)));
  const kept = new Set(byNeed.slice(0, Math.max(0, maxTools - OWN_NAMES.length)));
  return tools.filter((tool) => kept.has(tool));
}

export function createFixedList(own: OwnTools, options: FixedListOptions): ToolList {
  const { toolSearch, defer, maxResultTokens, report } = options;
  const modeLimit = toolSearch === "call" ? Number.POSITIVE_INFINITY : PROVIDER_LIMITS[toolSearch];
  let fixed: { start: Start; told: AnnouncedTools } | undefined;
  /** The tools as of the last update. */
  let compared: Visible | undefined;

  function startWith(visible: Visible, maxTools: number): Start {
    const isDeferred = deferral(visible, defer);
    const undeferred = visible.tools.filter((tool) => !isDeferred(tool));
    const listed = new Set(fitting(undeferred, maxTools));
    if (listed.size < undeferred.length)
      report({
        code: "too-many-tools",
        severity: "warning",
        message: `${undeferred.length - listed.size} tools that are not deferred are over the limit of ${maxTools}, and wait for a search.`,
      });
    const waiting = visible.tools.filter((tool) => !listed.has(tool));
    const declared = toolSearch === "anthropic" ? waiting.slice(0, MAX_DECLARED) : [];
    const search = {
      ...own.search(),
      description: `Finds tools that are not in your list. Search before you conclude that you cannot do something. ${directoryOf(groupsOf(waiting, visible))}`,
    };
    const definitions = [
      ...[...listed, search, callToolDefinition(), own.reader()].map((tool) => ({
        ...tool,
        deferLoading: false,
      })),
      ...declared.map((tool) => ({ ...tool, deferLoading: true })),
    ];
    return { definitions: definitions.map(definitionOf), groups: groupsOf(visible.tools, visible) };
  }

  const firstEntry = (tool: Tool): Definition | undefined =>
    fixed?.start.definitions.find(({ name }) => name === tool.name);

  /** Whether the first list has the tool as it is now. */
  function isDeclared(tool: Tool): boolean {
    const entry = firstEntry(tool);
    return entry !== undefined && hasSameSignature(entry, tool);
  }

  function isListed(tool: Tool): boolean {
    const entry = firstEntry(tool);
    return entry !== undefined && !entry.deferLoading;
  }

  function nativeForm(hits: Tool[]): ToolResult["foundTools"] {
    if (toolSearch === "call") return undefined;
    const unlisted = hits.filter((hit) => !isListed(hit));
    const tools = adaptTools(unlisted, toolSearch).tools.map(signatureOf);
    if (toolSearch === "openai") return { provider: "openai", tools };
    // Anthropic refuses a reference to a tool that the request lacks, so a late tool is given as text.
    const canRefer = tools.length === unlisted.length && unlisted.every(isDeclared);
    return canRefer && tools.length > 0 ? { provider: "anthropic", tools } : undefined;
  }

  function lineOf(hit: Tool): string {
    const signature = signatureOf(hit);
    if (isListed(hit)) signature.description = clip(signature.description, MAX_REPEATED_LENGTH);
    return JSON.stringify(signature);
  }

  /** Keeps the best hits that fit in one result, and at least one. A provider's native result cannot be truncated. */
  function withinBudget(hits: Tool[]): Tool[] {
    const kept: Tool[] = [];
    let room = maxResultTokens - HEADING_TOKENS;
    for (const hit of hits) {
      room -= estimateTokens(lineOf(hit));
      if (room < 0 && kept.length > 0) break;
      kept.push(hit);
    }
    return kept;
  }

  return {
    definitions(visible, maxTools) {
      if (!fixed) {
        const start = startWith(visible, Math.min(maxTools, modeLimit));
        fixed = { start, told: toldAtStart(start) };
        compared = visible;
      }
      // Apply the limit again: the first list may have been built under a higher one, such as another provider's.
      const { definitions } = fixed.start;
      const isCounted = ({ name, deferLoading }: Definition): boolean =>
        !deferLoading && !OWN_NAMES.includes(name);
      const kept = new Set(fitting(definitions.filter(isCounted), maxTools));
      return definitions.filter((item) => !isCounted(item) || kept.has(item));
    },
    onFound(matches) {
      const hits = withinBudget(matches);
      for (const hit of hits) if (!isListed(hit)) fixed?.told.signatures.set(hit.name, signatureOf(hit));
      const lines = [`Best match first. Run one through ${CALL_TOOL}.`, ...hits.map(lineOf)];
      const tooLong = matches.slice(hits.length).map(({ name }) => name);
      if (tooLong.length > 0) lines.push(`Further matches, to search for by name: ${tooLong.join(", ")}`);
      const text = lines.join("\n");
      const foundTools = nativeForm(hits);
      return { ...textResult(hits.length > 0 ? text : NO_MATCH), ...(foundTools && { foundTools }) };
    },
    isFixed: () => fixed !== undefined,
    changes(visible, again) {
      if (!fixed || (visible === compared && !again)) return [];
      if (again) fixed.told = toldAtStart(fixed.start);
      compared = visible;
      return tell(fixed.told, visible, deferral(visible, defer));
    },
    save: () => ({
      found: [],
      ...(fixed && { offered: saveFixedList(toolSearch, fixed.start, fixed.told) }),
    }),
    restore(_found, offered) {
      if (!isRecord(offered) || offered.toolSearch !== toolSearch) return;
      fixed = readFixedList(offered);
      compared = undefined;
    },
  };
}
