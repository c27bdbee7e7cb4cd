import type { Header, HeaderValue } from "./types.js";

/** Everything printable but unusual spaces, and `"#':\\`, which each kind of scalar treats in its own way. */
const SAFE =
  "[ !$-&(-9;-[\\]-~\\u00a1-\\u167f\\u1681-\\u1fff\\u2010-\\u2027\\u2030-\\u205e\\u2060-\\u2fff\\u3001-\\ud7ff\\ue000-\\ufefe\\uff00-\\ufffd]*";
const runOf = (others: string): string =>
  `${SAFE}(?:(?:${others}|[\\ud800-\\udbff][\\udc00-\\udfff])${SAFE})*`;
const PLAIN = `(?![-?:,[\\]{}#&*!|>'"%@\`\\s]|$)${runOf(`["'\\\\]|:(?=\\S)|(?<! )#`)}`;
const SCALAR = `${PLAIN}|"${runOf("['#:]")}" *|'${runOf('["#:\\\\]')}' *`;
/** One line: its indentation, then a key or a dash, then perhaps a scalar. */
const LINE = `( *)(?:([A-Za-z][\\w-]*):|-)(?: +(${SCALAR}))?(?:\\n+|$)`;
const LINE_PATTERN = new RegExp(LINE, "y");
const MAX_DEPTH = 8;

/** A map or a list that is still being filled. */
interface Level {
  indent: number;
  value: Header | HeaderValue[];
  parent?: Level;
  depth: number;
}

function unquoted(scalar: string): string {
  const text = scalar.trimEnd();
  return text[0] === '"' || text[0] === "'" ? text.slice(1, -1) : text;
}

/**
 * Reads the YAML that most headers are: one-line values in maps and lists. It spares loading and running
 * the full parser, and gives undefined for anything that it is not sure to read the same way.
 */
export function parseSimpleYaml(source: string): Header | undefined {
  const header: Header = {};
  let level: Level = { indent: 0, value: header, depth: 0 };
  /** The key on the line before, if it had no value, so that a block may follow. */
  let openKey: string | undefined;
  LINE_PATTERN.lastIndex = 0;
  while (LINE_PATTERN.lastIndex < source.length) {
    const match = LINE_PATTERN.exec(source);
    if (!match) return undefined;
    const indent = match[1]?.length ?? 0;
    const key = match[2];
    const scalar = match[3];
    if (openKey !== undefined && indent > level.indent && level.depth < MAX_DEPTH) {
      const value = key === undefined ? [] : {};
      (level.value as Header)[openKey] = value;
      level = { indent, value, parent: level, depth: level.depth + 1 };
    }
    while (indent < level.indent && level.parent) level = level.parent;
    if (indent !== level.indent) return undefined;
    const { value } = level;
    if (Array.isArray(value)) {
      if (key !== undefined || scalar === undefined) return undefined;
      value.push(unquoted(scalar));
    } else {
      if (key === undefined || value[key] !== undefined) return undefined;
      value[key] = scalar === undefined ? null : unquoted(scalar);
    }
    openKey = scalar === undefined ? key : undefined;
  }
  return header;
}
