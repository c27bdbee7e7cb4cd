import type { Header, HeaderValue } from "./types.js";

const UNUSUAL_CHARACTER =
  /[^\n -~\u00a1-\u167f\u1681-\u1fff\u2010-\u2027\u2030-\u205e\u2060-\u2fff\u3001-\ud7ff\ue000-\ufefe\uff00-\ufffd\u{10000}-\u{10ffff}]/u;
const PAIR = /^([A-Za-z][\w-]*):(?: +|$)/;
const NOT_PLAIN = /^[-?:,[\]{}#&*!|>'"%@`]|: | #|:$/;
const SIMPLY_QUOTED = /^(?:"[^"\\]*"|'[^']*')$/;

function scalar(source: string): string | undefined {
  const text = source.trim();
  if (SIMPLY_QUOTED.test(text)) return text.slice(1, -1);
  return text === "" || NOT_PLAIN.test(text) ? undefined : text;
}

function block(lines: string[]): HeaderValue | undefined {
  if (lines[0] === undefined) return null;
  const indent = " ".repeat(lines[0].search(/\S/));
  if (!lines.every((line) => line.startsWith(indent))) return undefined;
  const inner = lines.map((line) => line.slice(indent.length));
  if (!inner[0]?.startsWith("- ")) return mapping(inner);
  const items = inner.map((line) => (line.startsWith("- ") ? scalar(line.slice(2)) : undefined));
  return items.every((item) => item !== undefined) ? items : undefined;
}

function mapping(lines: string[]): Header | undefined {
  const map: Header = {};
  for (let index = 0; index < lines.length; ) {
    const line = lines[index++] ?? "";
    const [lead, key] = PAIR.exec(line) ?? [];
    if (lead === undefined || key === undefined || key in map) return undefined;
    let value: HeaderValue | undefined;
    if (lead.length < line.length) value = scalar(line.slice(lead.length));
    else {
      const from = index;
      while (lines[index]?.startsWith(" ")) index++;
      value = block(lines.slice(from, index));
    }
    if (value === undefined) return undefined;
    map[key] = value;
  }
  return map;
}

/**
 * Reads the YAML that most headers are: one-line values in maps and lists. It spares loading and running
 * the full parser, and gives undefined for anything that it is not sure to read the same way.
 */
export function parseSimpleYaml(source: string): Header | undefined {
  if (UNUSUAL_CHARACTER.test(source) || /^ {16}/m.test(source)) return undefined;
  return mapping(source.split("\n").filter((line) => line.trim() !== ""));
}
