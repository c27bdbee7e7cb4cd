import { endOfDialogue } from "./dialogue.js";
import { parseSimpleYaml } from "./simple-yaml.js";
import { parseStrictYaml } from "./strict-yaml.js";
import type { Header, HeaderValue, Report } from "./types.js";

/** A field's own line and the lines that continue it. */
interface Entry {
  key: string;
  /** What follows the colon on the first line. */
  head: string;
  tail: string[];
  index: number;
  source: string;
  /** True if the value continues over the unindented lines of an example conversation. */
  hasDialogue: boolean;
}

const ENTRY = /^(["']?)([\p{L}_][\p{L}\p{N}_./-]*)\1[ \t]*(?::(?!\/\/)|：)[ \t]*(.*)$/su;
const BLOCK_MARKER = /^[|>][-+\d]{0,2}(?:\s+|$)/;
const MAX_REPAIR_DEPTH = 8;

const isContent = (line: string): boolean => line.trim() !== "" && !line.trimStart().startsWith("#");

function dedent(lines: string[]): string[] {
  const indent = Math.max(0, lines.find(isContent)?.search(/\S/) ?? 0);
  return lines.map((line) => line.slice(Math.min(indent, Math.max(0, line.search(/\S/)))));
}

const countQuotes = (text: string, quote: string): number => text.replace(/\\./g, "").split(quote).length - 1;

/** The last line of a quoted value that opens in `head`, on line `start`. That is `start` unless a later line closes it. */
function endOfQuote(head: string, lines: string[], start: number): number {
  const quote = head[0] ?? "";
  if ((quote !== '"' && quote !== "'") || countQuotes(head, quote) % 2 === 0) return start;
  for (let index = start + 1; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const count = countQuotes(line, quote);
    if (count % 2 === 1 && line.trimEnd().endsWith(quote)) return index;
    // Give up at an unmatched quote, or at a line that has quotes and looks like a new field. Other lines may
    // continue the value.
    if (count % 2 === 1 || (count > 0 && ENTRY.test(line))) break;
  }
  return start;
}

function splitEntries(lines: string[], textFields: readonly string[], report?: Report): Entry[] {
  const entries: Entry[] = [];
  const searched = new Set<string>();
  let quotedUntil = -1;
  lines.forEach((line, index) => {
    const current = entries.at(-1);
    const [, , key, head = ""] = ENTRY.exec(line) ?? [];
    if (key !== undefined && index > quotedUntil) {
      const quoteEnd = endOfQuote(head, lines, index);
      // Search only once for each key, so that a header which repeats a key is not scanned over and over.
      const dialogueEnd =
        textFields.includes(key) && !searched.has(key) ? endOfDialogue(lines, index) : index;
      searched.add(key);
      entries.push({
        key,
        head: head.trimEnd(),
        tail: [],
        index,
        source: line,
        hasDialogue: dialogueEnd > quoteEnd,
      });
      quotedUntil = Math.max(quoteEnd, dialogueEnd);
    } else if (current) {
      current.tail.push(line);
      current.source += `\n${line}`;
    } else if (isContent(line)) report?.(index, `"${line.trim()}" is not a field, and was ignored.`);
  });
  return entries;
}

/** The text that a person meant by a value that is not YAML. */
function literalText({ head, tail }: Pick<Entry, "head" | "tail">): string {
  const lines = [head.replace(BLOCK_MARKER, ""), ...tail.filter((line) => !line.startsWith("#"))];
  const joined = lines
    .map((line) => line.trim())
    .join("\n")
    .trim();
  const text = /^\|/.test(head) ? joined : joined.replace(/\n(\n*)/g, (_, blanks: string) => blanks || " ");
  const quote = text[0] ?? "";
  if (quote !== '"' && quote !== "'") return text;
  const closed = text.length > 1 && text.endsWith(quote);
  // In `"Fast" mode`, the quotes are part of the sentence.
  if (!closed && text.includes(quote, 1)) return text;
  const inner = text.slice(1, closed ? -1 : undefined);
  return quote === '"' ? inner.replaceAll('\\"', '"') : inner.replaceAll("''", "'");
}

function repairList(lines: string[]): HeaderValue[] {
  return `\n${lines.join("\n")}`
    .split(/\n- /)
    .slice(1)
    .map((item) => {
      const [head = "", ...tail] = item.split("\n");
      const parsed = parseStrictYaml(`list:\n- ${item}`);
      const value =
        parsed && Object.keys(parsed).length === 1 && Array.isArray(parsed.list) ? parsed.list[0] : undefined;
      return value ?? literalText({ head, tail });
    });
}

function repairValue(entry: Entry, textFields: readonly string[], depth: number): HeaderValue {
  // The fault may lie in the key or its colon. If those are as YAML wants them, the value has been tried already.
  const isKeySound = entry.source.startsWith(`${entry.key}: ${entry.head}`);
  const mended = isKeySound ? undefined : parseStrictYaml([`value: ${entry.head}`, ...entry.tail].join("\n"));
  if (mended && Object.keys(mended).length === 1) return mended.value ?? null;
  if (textFields.includes(entry.key)) return literalText(entry);
  if (entry.head === "" && depth < MAX_REPAIR_DEPTH) {
    const block = dedent(entry.tail);
    const first = block.find(isContent) ?? "";
    if (first.startsWith("- ")) return repairList(block);
    if (ENTRY.test(first)) return repairMap(block, [], () => {}, depth + 1);
  }
  const text = literalText(entry);
  const [, items] = /^\[([^[\]]*)\]?$/.exec(text) ?? [];
  return (
    items
      ?.split(",")
      .map((head) => literalText({ head, tail: [] }))
      .filter(Boolean) ?? text
  );
}

/**
 * Detects the commonest mistake, a colon in an unquoted sentence. Such a field is never valid YAML, and letting the
 * parser throw for it is slow.
 */
const hasStrayColon = ({ head }: Entry): boolean => /^[\w\u00c0-\ud7ff][^#]*: /.test(head);

/** Parses each field separately, so that a mistake in one does not affect the others. */
function repairMap(lines: string[], textFields: readonly string[], report: Report, depth = 0): Header {
  const fields = new Map<string, HeaderValue>();
  for (const entry of splitEntries(lines, textFields, report)) {
    const { key, index } = entry;
    if (fields.has(key)) report(index, `"${key}" is given twice; the last one counts.`);
    if (entry.hasDialogue) {
      report(
        index,
        `"${key}" goes on over lines that look like fields, and was read whole. Other tools may skip this file: write "${key}: |" and indent the text.`,
      );
      fields.set(key, literalText(entry));
      continue;
    }
    const parsed = hasStrayColon(entry)
      ? undefined
      : (parseSimpleYaml(entry.source) ?? parseStrictYaml(entry.source));
    const isValid = parsed !== undefined && Object.hasOwn(parsed, key) && Object.keys(parsed).length === 1;
    if (!isValid)
      report(
        index,
        `"${key}" is not valid YAML, and was read as written. Other tools may skip this file: quote the value.`,
      );
    fields.set(key, isValid ? (parsed[key] ?? null) : repairValue(entry, textFields, depth));
  }
  return Object.fromEntries(fields);
}

/** Parses a header's lines strictly, and mends them only if that fails. */
export function parseFullYaml(
  lines: string[],
  textFields: readonly string[],
  repaired: Report,
  cut: Report,
): Header {
  const tidy = dedent(lines.map((line) => line.replace(/^[\t ]+/, (lead) => lead.replace(/\t/g, "  "))));
  const entries = splitEntries(tidy, textFields);
  // If only simple fields precede the line, it cannot be inside a quoted value or a map in braces.
  const isPlainlyInvalid = (entry: Entry): boolean =>
    lines[entry.index]?.startsWith(`${entry.key}: `) === true &&
    parseSimpleYaml(lines.slice(0, entry.index).join("\n")) !== undefined;
  const suspect = entries.find(hasStrayColon);
  const needsRepair =
    entries.some(({ hasDialogue }) => hasDialogue) || (suspect && isPlainlyInvalid(suspect));
  let header = needsRepair ? undefined : parseStrictYaml(lines.join("\n"));
  if (!header) {
    let reported = false;
    header = repairMap(tidy, textFields, (index, problem) => {
      reported = true;
      repaired(index, problem);
    });
    if (!reported)
      repaired(0, "The header is not valid YAML, and was read field by field. Indent with spaces.");
  }
  for (const entry of entries) {
    if (!textFields.includes(entry.key) || !Object.hasOwn(header, entry.key)) continue;
    const value = header[entry.key];
    const source = [entry.head, ...entry.tail.filter((line) => !line.startsWith("#"))].join("\n").trim();
    // YAML parses `[city]`, `! Careful` or an indented `Use when: asked` as structure. In a text field, keep the text.
    const isStructure = typeof value === "object" && value !== null && !source.startsWith("- ");
    if (isStructure || /^(!|&\S+ )/.test(source)) header[entry.key] = literalText(entry);
    else if (!/^["'|>]/.test(source)) {
      const tail = /(?:^|\s)(#.*)/.exec(source)?.[1];
      if (tail && !String(value).includes(tail)) {
        cut(
          entry.index,
          `YAML takes "${tail}" for a comment, so it is not part of "${entry.key}". Quote the value to keep it.`,
        );
      }
    }
  }
  return header;
}
