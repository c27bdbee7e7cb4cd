// Writes YAML that every parser reads alike: block style, one line a scalar, and quotes wherever there is any doubt.
import { isRecord } from "@saddlery/contracts";

const PLAIN = /^[A-Za-z](?:[\w ,./()-]*[\w.)])?$/;
/** YAML 1.1 takes more words for booleans than 1.2 does. */
const KEYWORD = /^(?:true|false|null|yes|no|on|off|y|n)$/i;
/** Characters that JSON leaves unescaped, but that YAML forbids, or that some parser reads as a line end or a space. */
const NEEDS_ESCAPE = /[\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]/g;

function escaped(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Writes a scalar, or an empty list or map. */
function scalar(value: unknown): string {
  if (typeof value === "string" && PLAIN.test(value) && !KEYWORD.test(value)) return value;
  return JSON.stringify(value).replace(NEEDS_ESCAPE, escaped);
}

/** Empty for a value that fits on the line of its key. */
function blockLines(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => entryLines("-", item));
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => entryLines(`${scalar(key)}:`, item));
}

function entryLines(lead: string, value: unknown): string[] {
  const block = blockLines(value);
  return block.length === 0 ? [`${lead} ${scalar(value)}`] : [lead, ...block.map((line) => `  ${line}`)];
}

/** A map of JSON values, as lines without a final line end. */
export function writeYaml(map: Record<string, unknown>): string {
  return blockLines(map).join("\n");
}
