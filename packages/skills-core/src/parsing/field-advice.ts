// What to tell an author about a header field that is unknown, or that the standard lacks.
import { isRecord } from "@saddlery/contracts";
import type { Header } from "@saddlery/frontmatter";
import { fieldOf, plainKey } from "./fields.js";
import type { Violation } from "./rules.js";

export const STANDARD_FIELDS: readonly string[] = [
  "name",
  "description",
  "license",
  "compatibility",
  "metadata",
  "allowed-tools",
];
/** These only describe a skill, so they can go under `metadata` and change nothing. */
const INERT_FIELDS = ["version", "author"];
/** Fields that restrict a skill. One that has no effect, such as under `metadata`, gets a warning. */
const GUARDS = ["allowed-tools", "disallowed-tools", "disable-model-invocation", "user-invocable"];
const SPELLINGS = [
  ...new Set([...STANDARD_FIELDS, ...INERT_FIELDS, ...GUARDS]),
  ...["when_to_use", "triggers", "arguments", "argument-hint", "model", "effort", "context", "agent"],
  ...["background", "hooks", "paths", "template", "mcp-servers"],
];
/** What other formats call a field, by `plainKey`. */
const OTHER_NAMES: ReadonlyMap<string, string> = new Map([
  ["tools", "allowed-tools"],
  ["desc", "description"],
  ["globs", "paths"],
]);
/** Real words that are one typo away from a field's name, and must not be reported as misspellings. */
const WORDS = [
  "authors",
  "versions",
  "mode",
  "content",
  "contents",
  "agents",
  "models",
  "templates",
  "games",
  "books",
];

/** Whether at most `maxEdits` letters were added, dropped, changed or swapped. */
function isNear(a: string, b: string, maxEdits: number): boolean {
  if (a === b) return true;
  if (maxEdits === 0 || Math.abs(a.length - b.length) > maxEdits) return false;
  let same = 0;
  while (a[same] === b[same]) same++;
  const restIsNear = (inA: number, inB: number): boolean =>
    isNear(a.slice(same + inA), b.slice(same + inB), maxEdits - 1);
  const isSwap = a[same] === b[same + 1] && a[same + 1] === b[same];
  return restIsNear(1, 1) || restIsNear(1, 0) || restIsNear(0, 1) || (isSwap && restIsNear(2, 2));
}

/** Returns the field that an unknown key probably misspells, unless the header already has that field. */
function likelyField(key: string, header: Header): string | undefined {
  const plain = plainKey(key);
  if (fieldOf(key) || WORDS.includes(plain)) return undefined;
  const isMeant = (spelling: string): boolean =>
    isNear(plain, plainKey(spelling), spelling.length > 9 ? 2 : 1);
  const likely = OTHER_NAMES.get(plain) ?? SPELLINGS.find(isMeant);
  const isGiven =
    likely !== undefined && Object.keys(header).some((other) => fieldOf(other) === fieldOf(likely));
  return isGiven ? undefined : likely;
}

/** The keys that look as if they were meant to have an effect, and have none. */
export function likelyMistakes(header: Header): Violation[] {
  const violations: Violation[] = [];
  for (const field in header) {
    const likely = likelyField(field, header);
    const message = `There is no field "${field}", so it has no effect. Did you mean "${likely}"?`;
    if (likely) violations.push({ code: "skill-field-misspelt", field, message });
  }
  for (const key in isRecord(header.metadata) ? header.metadata : {}) {
    const isIdle = GUARDS.some((guard) => plainKey(guard) === plainKey(key)) && !(key in header);
    const message = `"${key}" has no effect under "metadata". Move it to the top level.`;
    if (isIdle) violations.push({ code: "skill-field-ignored", field: "metadata", message });
  }
  return violations;
}

/** What to do about a key that the standard does not have. */
export function adviceOn(key: string, header: Header): string {
  const field = fieldOf(key);
  const likely = likelyField(key, header);
  if (likely) return `Did you mean "${likely}"?`;
  const standard = field && STANDARD_FIELDS.find((spelling) => fieldOf(spelling) === field);
  if (standard) return `Write it as "${standard}".`;
  const hasEffect = field ? !INERT_FIELDS.includes(field) : /^on(error|complete)$/.test(plainKey(key));
  if (!hasEffect) return 'Move it under "metadata".';
  return "It changes how the skill works in the clients that know it, and only where it is. Keep it and check without the standard, or remove it.";
}
