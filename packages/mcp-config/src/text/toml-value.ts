// Converts a TOML syntax tree to data. The parser's own `getStaticTOMLValue` is not used: it assigns through
// `__proto__`, so a file could change `Object.prototype`.
import type { AST } from "toml-eslint-parser";
import type { ConfigData } from "../format.js";
import { MAX_DEPTH } from "../limits.js";
import { LimitFault, type Path } from "./syntax.js";

export const keyPath = ({ keys }: AST.TOMLKey): string[] =>
  keys.map((key) => (key.type === "TOMLBare" ? key.name : key.value));

function define(parent: object, key: string | number, value: unknown): void {
  Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
}

/** The table at `path`, made if it is missing. A number in the path is an index in an array of tables. */
function tableAt(root: object, path: Path): object {
  return path.reduce((parent: object, key, index) => {
    if (!Object.hasOwn(parent, key)) define(parent, key, typeof path[index + 1] === "number" ? [] : {});
    return Reflect.get(parent, key);
  }, root);
}

function fill(table: object, pairs: AST.TOMLKeyValue[], depth: number): void {
  for (const pair of pairs) {
    const path = keyPath(pair.key);
    const value = contentOf(pair.value, depth + path.length);
    define(tableAt(table, path.slice(0, -1)), path.at(-1) ?? "", value);
  }
}

function contentOf(node: AST.TOMLContentNode, depth: number): unknown {
  if (depth > MAX_DEPTH) throw new LimitFault("depth");
  if (node.type === "TOMLValue") return node.value;
  if (node.type === "TOMLArray") return node.elements.map((item) => contentOf(item, depth + 1));
  const table = {};
  fill(table, node.body, depth);
  return table;
}

/** The data of a parsed file. Throws `LimitFault` if it is too deep. */
export function dataOf(program: AST.TOMLProgram): ConfigData {
  const data = {};
  for (const node of program.body[0].body) {
    if (node.type === "TOMLKeyValue") fill(data, [node], 0);
    else if (node.resolvedKey.length > MAX_DEPTH) throw new LimitFault("depth");
    else fill(tableAt(data, node.resolvedKey), node.body, node.resolvedKey.length);
  }
  return data;
}
