/** Orders by code unit, so that a sort gives the same result in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Makes text safe on one line between the double quotes of a tag in a prompt. */
export function escapeAttribute(text: string): string {
  return text.replace(/[&"<>\p{Cc}\u2028\u2029]/gu, (character) => `&#${character.charCodeAt(0)};`);
}

/** Whether a value is an object that is neither null nor an array. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether `text` matches `pattern`, in which `*` matches any text. Takes linear time for each piece of the pattern. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** Whether any string in a value, such as messages in any provider's format, has this text. */
export function includesText(value: unknown, text: string): boolean {
  const seen = new Set<unknown>([value]);
  for (const item of seen) {
    if (typeof item === "string" && item.includes(text)) return true;
    if (typeof item !== "object" || item === null || ArrayBuffer.isView(item)) continue;
    for (const child of Object.values(item)) seen.add(child);
  }
  return false;
}
