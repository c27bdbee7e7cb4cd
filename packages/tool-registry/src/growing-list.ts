// The list of `toolSearch: "list"`. What is new goes at its end, and a tool leaves only if it is gone or the list is full.
import { isRecord, type Tool, textResult } from "@saddlery/contracts";
import { signatureOf } from "./definition.js";
import { NO_MATCH } from "./search-tool.js";
import { damagedState, isTextList } from "./state.js";
import { type OwnTools, READ_RESULT, SEARCH_TOOLS, type ToolList } from "./tool-list.js";
import type { RegistryOptions } from "./types.js";

/** So many of the newest found tools have a place, even when others would fill the list. */
const MIN_FOUND = 5;

/** Such a tool gives way to a found one only if nothing else can. */
const isEssential = ({ origin, alwaysLoad }: Tool): boolean => !origin || alwaysLoad === true;

export function createGrowingList(
  own: OwnTools,
  defer: RegistryOptions["defer"],
  onChange: () => void,
): ToolList {
  /** The names that searches have found, least recently found first. */
  const found = new Set<string>();
  /** The names that were last listed under each limit, in their order. */
  const lists = new Map<string, string[]>();

  /** Adds the tools that need no search: all if they fit, and else only the essential ones. */
  function addUndeferred(names: Set<string>, tools: Tool[], maxTools: number): void {
    const fresh = tools.filter((tool) => !names.has(tool.name) && (tool.alwaysLoad || !defer?.(tool)));
    const size = names.size + fresh.length;
    const listsAll = tools.filter(({ name }) => !names.has(name)).length === fresh.length;
    const fits = size <= (listsAll || names.has(SEARCH_TOOLS) ? maxTools : maxTools - 1 - MIN_FOUND);
    const room = Math.max(0, maxTools - 1 - MIN_FOUND - names.size);
    for (const { name } of fits ? fresh : fresh.filter(isEssential).slice(0, room)) names.add(name);
  }

  /** The names that may leave a full list, in the order in which they do. */
  function expendable(names: Set<string>, byName: Map<string, Tool>): string[] {
    const listed = [...names].flatMap((name) => byName.get(name) ?? []);
    const essential = listed.filter((tool) => isEssential(tool) && (tool.alwaysLoad || !defer?.(tool)));
    const finds = [...found].filter(
      (name) => names.has(name) && !essential.some((tool) => tool.name === name),
    );
    const unused = listed.filter((tool) => !found.has(tool.name) && !essential.includes(tool));
    const lastFirst = (tools: Tool[]): string[] => tools.map(({ name }) => name).reverse();
    return [
      ...finds.slice(0, -MIN_FOUND),
      ...lastFirst(unused),
      ...finds.slice(-MIN_FOUND, -1),
      ...lastFirst(essential),
      ...finds.slice(-1),
    ];
  }

  function nextNames(previous: string[], byName: Map<string, Tool>, maxTools: number): Set<string> {
    const tools = [...byName.values()];
    const exists = (name: string): boolean =>
      byName.has(name) || name === SEARCH_TOOLS || name === READ_RESULT;
    const names = new Set(previous.filter(exists));
    addUndeferred(names, tools, maxTools);
    if (tools.some(({ name }) => !names.has(name))) names.add(SEARCH_TOOLS);
    for (const name of found) if (byName.has(name)) names.add(name);

    // A list that starts out full would have to change for the reader, so two servers' tools make way at once.
    const startsFull =
      previous.length === 0 &&
      names.size === maxTools &&
      tools.filter((tool) => !isEssential(tool)).length > 2;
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
