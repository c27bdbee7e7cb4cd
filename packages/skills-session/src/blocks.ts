import { escapeAttribute, isRecord } from "@saddlery/contracts";

const INSTRUCTIONS = /^<(skill_instructions\d*) name="([^"]*)" turn="(\d+)"[^>\n]*>\n/;

/** Wraps text, unchanged, in a tag that the text does not hold, so that it cannot end its own block. */
export function block(tag: string, attributes: Record<string, string | number>, text: string): string {
  const taken = new Set(
    Array.from(text.matchAll(new RegExp(`</?\\s*${tag}(\\d*)\\b`, "gi")), ([, suffix]) => suffix),
  );
  let suffix = "";
  for (let number = 2; taken.has(suffix); number++) suffix = String(number);
  const name = tag + suffix;
  const written = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escapeAttribute(String(value))}"`,
  );
  return `<${name}${written.join("")}>\n${text}${text.endsWith("\n") ? "" : "\n"}</${name}>`;
}

function pruneText(text: string, isCurrent: (escapedName: string, turn: number) => boolean): string {
  const [, tag, name = "", turn] = INSTRUCTIONS.exec(text) ?? [];
  if (!tag) return text;
  const closing = text.indexOf(`</${tag}>`);
  // A result that was cut to size has lost its closing tag.
  const end = closing < 0 ? text.length : closing + tag.length + 3;
  const own = isCurrent(name, Number(turn))
    ? text.slice(0, end)
    : `[The skill "${name}" was loaded for an earlier turn. Load it again if you need it.]`;
  return (
    own +
    text
      .slice(end)
      .replace(/^(\s*)(.*)$/s, (_, space: string, rest: string) => space + pruneText(rest, isCurrent))
  );
}

/** Prunes every string that starts with a block of instructions. Whatever holds no such string is kept as it is. */
export function pruneBlocks(
  value: unknown,
  isCurrent: (escapedName: string, turn: number) => boolean,
): unknown {
  if (typeof value === "string") return pruneText(value, isCurrent);
  if (ArrayBuffer.isView(value) || !(Array.isArray(value) || isRecord(value))) return value;
  const changes = Object.entries(value).flatMap(([key, item]) => {
    const pruned = pruneBlocks(item, isCurrent);
    return Object.is(pruned, item) ? [] : [[key, pruned]];
  });
  if (changes.length === 0) return value;
  return Object.assign(
    Array.isArray(value) ? [] : Object.create(Object.getPrototypeOf(value)),
    value,
    Object.fromEntries(changes),
  );
}
