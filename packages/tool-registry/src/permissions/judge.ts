import type { PatternRule, Rule } from "./rule.js";

/**
 * Whether a deny or ask rule matches: true, false, or "perhaps" if that depends on something known only at run
 * time.
 */
export type Match = boolean | "perhaps";

/** Matches one aspect of a call, such as its command or its paths, against rules that have patterns. */
export interface Judge {
  meets(rule: PatternRule): Match;
  /** Returns the rules that together allow all of this aspect, or a string that says why they do not. */
  allowedBy(rules: PatternRule[]): Rule[] | string;
  /** Why the call may do something that a deny or ask rule forbids, even though no rule matches its text. */
  uncertainty?: string;
  /** A pattern that matches exactly this value, if there is one. */
  exact?: string;
}

/** The most certain of some matches. */
export function strongest(matches: Match[]): Match {
  return matches.includes(true) || (matches.includes("perhaps") && "perhaps");
}

/** Returns an allowing rule for each item, or a string that says why not all are allowed. */
export function allowEach<Item, R extends Rule>(
  items: Item[],
  rules: R[],
  allows: (rule: R, item: Item) => boolean,
  label: (item: Item) => string,
): R[] | string {
  const found: R[] = [];
  for (const item of items) {
    const rule = rules.find((candidate) => allows(candidate, item));
    if (!rule) return `no rule allows ${JSON.stringify(label(item))}`;
    found.push(rule);
  }
  return items.length > 0 ? found : "no rule matches";
}
