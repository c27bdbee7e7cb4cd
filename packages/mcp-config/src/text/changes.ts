import { isRecord } from "@saddlery/contracts";
import { isContainer, isSameData, valueAt } from "../data.js";
import { alignLists, orderAfterMoves } from "../editing/align.js";
import { MAX_CHANGES } from "../limits.js";
import { LimitFault, type Path, type Syntax } from "./syntax.js";

/** One step of an edit. Its path holds for the text that the steps before it leave. */
export type TextChange =
  | { kind: "set" | "insert"; path: Path; value: unknown }
  | { kind: "remove" | "liftComments"; path: Path }
  | { kind: "reorder"; path: Path; order: number[] };

export function applyChange(syntax: Syntax, text: string, change: TextChange): string {
  switch (change.kind) {
    case "set":
    case "insert":
      return syntax[change.kind](text, change.path, change.value);
    case "reorder":
      return syntax.reorder(text, change.path, change.order);
    default:
      return syntax[change.kind](text, change.path);
  }
}

/**
 * The fewest steps that turn `text`, which holds `data`, into a text that holds `next`. With `keepsComments`,
 * a field that goes leaves its lines of comment behind. Throws `LimitFault`.
 */
export function changesBetween(
  syntax: Syntax,
  text: string,
  data: unknown,
  next: unknown,
  keepsComments: boolean,
): TextChange[] {
  const changes: TextChange[] = [];
  const push = (change: TextChange): void => {
    if (changes.length === MAX_CHANGES) throw new LimitFault("changes");
    changes.push(change);
  };

  function compareLists(path: Path, written: unknown[], after: unknown[]): void {
    const order = orderAfterMoves(written, after);
    if (order) push({ kind: "reorder", path, order });
    const before = order?.map((from) => written[from]) ?? written;
    let index = 0;
    for (const { from, to } of alignLists(before, after)) {
      if (to === undefined) {
        push({ kind: "remove", path: [...path, index] });
        continue;
      }
      if (from === undefined) push({ kind: "insert", path: [...path, index], value: after[to] });
      else if (!isSameData(before[from], after[to])) {
        if (syntax.editsInsideItems) compare([...path, index], before[from], after[to]);
        else push({ kind: "set", path: [...path, index], value: after[to] });
      }
      index++;
    }
  }

  /** Removals come last, since a table that became empty midway could disappear from the text. */
  function compareMaps(path: Path, before: object, after: object): void {
    for (const [key, value] of Object.entries(after)) {
      const old = valueAt(before, [key]);
      if (value !== undefined && !isSameData(old, value)) compare([...path, key], old, value);
    }
    for (const [key, old] of Object.entries(before)) {
      if (valueAt(after, [key]) !== undefined) continue;
      if (keepsComments && isContainer(old)) push({ kind: "liftComments", path: [...path, key] });
      push({ kind: "remove", path: [...path, key] });
    }
  }

  function compare(path: Path, before: unknown, after: unknown): void {
    const isMap = (value: unknown): value is object => isContainer(value) && isRecord(value);
    // TOML's arrays of tables have no brackets to edit between.
    const hasBrackets = (): boolean => syntax.editsInsideItems || syntax.sourceOf(text, path) !== undefined;
    if (isMap(before) && isMap(after)) compareMaps(path, before, after);
    else if (Array.isArray(before) && Array.isArray(after) && hasBrackets())
      compareLists(path, before, after);
    else push({ kind: "set", path, value: after });
  }

  compare([], data, next);
  return changes;
}
