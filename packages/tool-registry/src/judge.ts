import type { Rule } from "./rule.js";

/** How the thing that a call acts on, such as its command or its paths, stands to rules with patterns. */
export interface Judge {
  /** Whether a restricting rule covers any of it: for certain, or depending on what is only known later. */
  meets(rule: Rule & { pattern: string }): boolean | "perhaps";
  /** The rules that between them allow all of it, or else why they do not. */
  allowedBy(rules: (Rule & { pattern: string })[]): Rule[] | string;
  /** Why some of it cannot be read, if so. */
  doubt?: string;
  /** The pattern that stands for just this. */
  exact?: string;
}

/** Finds a rule for each item. */
export function allowEach<Item, R extends Rule>(
  items: Item[],
  rules: R[],
  allows: (rule: R, item: Item) => boolean,
  label: (item: Item) => string,
): R[] | string {
  const found = items.map((item) => rules.find((rule) => allows(rule, item)));
  const missing = items[found.indexOf(undefined)];
  if (missing !== undefined) return `no rule allows ${JSON.stringify(label(missing))}`;
  return items.length > 0 ? found.flatMap((rule) => rule ?? []) : "no rule matches";
}
