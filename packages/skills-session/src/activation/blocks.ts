import { escapeAttribute, includesText, isRecord } from "@saddlery/contracts";
import type { CatalogSkill } from "@saddlery/skills-core";

const INSTRUCTIONS = /^<(skill_instructions\d*) name="([^"]*)" turn="(\d+)"[^>\n]*>\n/;

/** Wraps text, unchanged, in a tag. The tag is numbered if the text contains it, so the text cannot close the block. */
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

/** The attribute that says which MCP server a skill's text is from, if it is from one. */
export function originOf(skill: Pick<CatalogSkill, "remote"> | undefined): Record<string, string> {
  return skill?.remote ? { mcp_server: skill.remote.server } : {};
}

/** Whether messages have the block of instructions that a skill gave in this turn. */
export function hasInstructions(messages: readonly unknown[], name: string, turn: number): boolean {
  return includesText(messages, ` name="${escapeAttribute(name)}" turn="${turn}"`);
}

/** Prunes the blocks that a text starts with. */
function pruneText(text: string, isCurrent: (escapedName: string, turn: number) => boolean): string {
  let pruned = "";
  let rest = text;
  for (let opening = INSTRUCTIONS.exec(rest); opening; opening = INSTRUCTIONS.exec(rest)) {
    const [, tag = "", name = "", turn] = opening;
    const closing = rest.indexOf(`</${tag}>`);
    // A result that was cut to size has lost its closing tag.
    const end = closing < 0 ? rest.length : closing + tag.length + 3;
    pruned += isCurrent(name, Number(turn))
      ? rest.slice(0, end)
      : `[The skill "${name}" was loaded for an earlier turn. Load it again if you need it.]`;
    const next = rest.slice(end).trimStart();
    pruned += rest.slice(end, rest.length - next.length);
    rest = next;
  }
  return pruned + rest;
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
