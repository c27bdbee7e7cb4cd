// Numbers, lists and paths as people read them.
import type { PageState } from "../src/api.js";

const MAX_NAMED = 10;

export const number = (value: number): string => value.toLocaleString("en");

export const counted = (count: number, noun: string): string =>
  `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function listed(names: string[]): string {
  const more = names.length > MAX_NAMED ? ` and ${number(names.length - MAX_NAMED)} more` : "";
  return names.slice(0, MAX_NAMED).join(", ") + more;
}

export const sentence = (clause: string): string =>
  clause.charAt(0).toUpperCase() + clause.slice(1) + (/[.!?]$/.test(clause) ? "" : ".");

/** The rest of a path that is inside a folder. */
export function below(folder: string, path: string): string | undefined {
  const isInside = path.startsWith(folder) && /^[\\/]./.test(path.slice(folder.length));
  return isInside ? path.slice(folder.length + 1) : undefined;
}

/** Shortens the paths in a text: relative to the project's root, or else to the home folder as `~/`. */
export function shortPaths(text: string, { root, home }: Pick<PageState, "root" | "home">): string {
  const from = (folder: string): RegExp =>
    new RegExp(`(?<![^\\s"'(])${folder.replace(/[^\w/]/g, "\\$&")}[\\\\/]`, "g");
  return text.replace(from(root), "").replace(from(home), "~/");
}

/** The items whose name or description has every word of the query, in any case. Matches by name come first. */
export function search<Item extends { name: string; description?: string }>(
  items: Item[],
  query: string,
): Item[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const hasAll = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  return [
    ...items.filter(({ name }) => hasAll(name)),
    ...items.filter(({ name, description = "" }) => !hasAll(name) && hasAll(`${name} ${description}`)),
  ];
}

export function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}
