// The tool list for `toolSearch: "list"`. New tools are appended. A tool is removed only if it no longer exists, is now
// deferred, or the list is full.
import { isRecord, type Tool, textResult } from "@saddlery/contracts";
import { damagedState, isTextList } from "../state.js";
import type { RegistryOptions } from "../types.js";
import { signatureOf } from "./definition.js";
import { NO_MATCH } from "./search-tool.js";
import { type OwnTools, READ_RESULT, SEARCH_TOOLS, type ToolList } from "./tool-list.js";

/** The number of places reserved for the most recently found tools, even when others would fill the list. */
const MIN_FOUND = 5;

const namesOf = (tools: Tool[]): string[] => tools.map(({ name }) => name);
const isOfHost = ({ origin }: Tool): boolean => !origin;

export function createGrowingList(
  own: OwnTools,
  defer: RegistryOptions["defer"],
  onChange: () => void,
): ToolList {
  /** The names that searches have found, least recently found first. */
  const found = new Set<string>();
  /** The names that were last listed under each limit, in their order. */
  const lists = new Map<string, string[]>();

  const needsNoSearch = (tool: Tool): boolean => tool.alwaysLoad === true || !defer?.(tool);

  /** Adds the tools that need no search: all if they fit, and else the host's and those that are always loaded. */
  function addUndeferred(names: Set<string>, tools: Tool[], maxTools: number): void {
    const unlisted = tools.filter(({ name }) => !names.has(name));
    const fresh = unlisted.filter(needsNoSearch);
    const placesBesideSearch = maxTools - 1 - MIN_FOUND;
    const addsSearch = fresh.length < unlisted.length && !names.has(SEARCH_TOOLS);
    if (names.size + fresh.length <= (addsSearch ? placesBesideSearch : maxTools)) {
      for (const { name } of fresh) names.add(name);
      return;
    }
    const addWithin = (candidates: Tool[], taken: number): void => {
      for (const { name } of candidates.slice(0, Math.max(0, placesBesideSearch - taken))) names.add(name);
    };
    // The host's tools can push out servers' tools, so count only the host's own when working out how much room is
    // left.
    addWithin(
      fresh.filter(isOfHost),
      tools.filter((tool) => isOfHost(tool) && names.has(tool.name) && needsNoSearch(tool)).length,
    );
    addWithin(
      fresh.filter((tool) => !isOfHost(tool) && tool.alwaysLoad),
      names.size,
    );
  }

  /** Returns the names that may be evicted from a full list, in eviction order. */
  function expendable(names: Set<string>, byName: Map<string, Tool>): string[] {
    const lastFirst = [...names].flatMap((name) => byName.get(name) ?? []).reverse();
    const ofHost = namesOf(lastFirst.filter((tool) => isOfHost(tool) && needsNoSearch(tool)));
    const ofServers = lastFirst.filter((tool) => !isOfHost(tool) && !found.has(tool.name));
    const finds = [...found].filter((name) => names.has(name) && !ofHost.includes(name));
    const oldFinds = finds.slice(0, -MIN_FOUND);
    const newFinds = finds.slice(-MIN_FOUND, -1);
    const newestFind = finds.slice(-1);
    const ordinary = namesOf(ofServers.filter(({ alwaysLoad }) => !alwaysLoad));
    const alwaysLoaded = namesOf(ofServers.filter(({ alwaysLoad }) => alwaysLoad));
    return [...oldFinds, ...ordinary, ...alwaysLoaded, ...newFinds, ...ofHost, ...newestFind];
  }

  function nextNames(previous: string[], byName: Map<string, Tool>, maxTools: number): Set<string> {
    const tools = [...byName.values()];
    function stays(name: string): boolean {
      const tool = byName.get(name);
      return tool ? found.has(name) || needsNoSearch(tool) : name === SEARCH_TOOLS || name === READ_RESULT;
    }
    const names = new Set(previous.filter(stays));
    addUndeferred(names, tools, maxTools);
    if (tools.some(({ name }) => !names.has(name))) names.add(SEARCH_TOOLS);
    for (const name of found) if (byName.has(name)) names.add(name);

    // If the first list is full, adding `read_result` later would change it. So two server tools are dropped now,
    // to make room for it and for `search_tools`.
    const startsFull =
      previous.length === 0 &&
      names.size === maxTools &&
      tools.filter((tool) => !isOfHost(tool) && !tool.alwaysLoad).length > 2;
    const wantsReader = own.hasCut() || (startsFull && !names.has(SEARCH_TOOLS));
    if (names.size + Number(wantsReader && !names.has(READ_RESULT)) > maxTools) names.add(SEARCH_TOOLS);
    if (wantsReader) names.add(READ_RESULT);
    if (names.size > maxTools)
      for (const name of expendable(names, byName).slice(0, names.size - maxTools)) names.delete(name);
    return names;
  }

  return {
    definitions({ tools }, maxTools) {
      const byName = new Map(tools.map((tool) => [tool.name, tool]));
      const names = [...nextNames(lists.get(String(maxTools)) ?? [], byName, maxTools)];
      lists.set(String(maxTools), names);
      return names.map((name) => byName.get(name) ?? (name === SEARCH_TOOLS ? own.search() : own.reader()));
    },
    onFound(hits) {
      if (hits.length === 0) return textResult(NO_MATCH);
      for (const { name } of hits.toReversed()) {
        found.delete(name);
        found.add(name);
      }
      onChange();
      const lines = hits.map((hit) => JSON.stringify(signatureOf(hit)));
      return textResult(["You can now call these:", ...lines].join("\n"));
    },
    isFixed: () => false,
    changes: () => [],
    save: () => ({
      found: [...found],
      ...(lists.size > 0 && {
        offered: { toolSearch: "list", lists: structuredClone(Object.fromEntries(lists)) },
      }),
    }),
    restore(names, offered) {
      if (isRecord(offered) && offered.toolSearch === "list") {
        if (!isRecord(offered.lists)) throw damagedState("offered");
        for (const [limit, listed] of Object.entries(offered.lists)) {
          if (!isTextList(listed)) throw damagedState("offered");
          lists.set(limit, [...listed]);
        }
      }
      for (const name of names) found.add(name);
    },
  };
}
