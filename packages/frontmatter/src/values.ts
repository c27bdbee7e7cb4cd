import type { HeaderValue } from "./types.js";

/** A value as trimmed text, a list's items joined by spaces. Undefined if it is empty or a map. */
export function asText(value: HeaderValue | undefined): string | undefined {
  if (Array.isArray(value)) return asText(value.flatMap((item) => asText(item) ?? []).join(" "));
  return (typeof value === "string" && value.trim()) || undefined;
}

/** Reads true/false, yes/no, on/off and 1/0 in any case. Anything else is undefined. */
export function asBoolean(value: HeaderValue | undefined): boolean | undefined {
  const text = asText(value) ?? "";
  if (/^(true|yes|on|1)$/i.test(text)) return true;
  return /^(false|no|off|0)$/i.test(text) ? false : undefined;
}

/**
 * A YAML list, or a string split at each of `separators` that stands outside brackets.
 * Undefined for a value that is absent, empty, `null` or `~`; `[]` is an empty list.
 */
export function asList(value: HeaderValue | undefined, separators = ",\n"): string[] | undefined {
  if (Array.isArray(value)) return value.map(itemText).filter((item) => item !== undefined);
  const text = asText(value);
  if (text === undefined || /^(null|~)$/i.test(text)) return undefined;
  const items: string[] = [];
  let start = 0;
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character) && depth > 0) depth--;
    if (depth > 0 || !separators.includes(character)) continue;
    items.push(text.slice(start, index));
    start = index + 1;
  }
  items.push(text.slice(start));
  return items.map((item) => item.trim()).filter((item) => item !== "");
}

/** YAML takes the item `- Note: this` for a map, where its author wrote a sentence. */
function itemText(item: HeaderValue): string | undefined {
  if (item === null || typeof item === "string" || Array.isArray(item)) return asText(item);
  return asText(Object.entries(item).map(([key, value]) => `${key}: ${asText(value) ?? ""}`));
}
