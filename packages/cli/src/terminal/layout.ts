import { eastAsianWidth } from "get-east-asian-width";

/** A combining mark takes no column of its own. */
const columnsOf = (character: string): number =>
  /\p{M}/u.test(character) ? 0 : eastAsianWidth(character.codePointAt(0) ?? 0);

/** The terminal columns that text takes. */
function widthOf(text: string): number {
  return /^[ -~]*$/.test(text)
    ? text.length
    : [...text].reduce((sum, character) => sum + columnsOf(character), 0);
}

function take(characters: string[], width: number): string[] {
  let used = 0;
  for (const [index, character] of characters.entries()) {
    used += columnsOf(character);
    if (used > width) return characters.slice(0, index);
  }
  return characters;
}

function shorten(text: string, width: number, keepEnd: boolean): string {
  if (widthOf(text) <= width) return text;
  return keepEnd
    ? `…${take([...text].reverse(), width - 1)
        .reverse()
        .join("")}`
    : `${take([...text], width - 1).join("")}…`;
}

/** Breaks text at spaces. A word longer than a line, such as a path, stays whole so that it can be copied. */
export function wrap(text: string, width: number): string[] {
  return text.split("\n").flatMap((paragraph) => {
    const lines: string[] = [];
    for (const word of paragraph.split(" ")) {
      const longer = `${lines.at(-1)} ${word}`;
      if (lines.length > 0 && widthOf(longer) <= width) lines[lines.length - 1] = longer;
      else lines.push(word);
    }
    return lines;
  });
}

/**
 * How a column is fitted. A `path` is truncated at its start and `text` at its end. A `number` is right-aligned. A
 * `name` is the last to be truncated.
 */
export type ColumnKind = "text" | "path" | "number" | "name";

/** Aligns cells within `width`, narrowing the widest columns first. */
export function align(rows: string[][], kinds: ColumnKind[], width: number): string[] {
  const widths = kinds.map((_, column) =>
    rows.reduce((most, row) => Math.max(most, Math.min(width, widthOf(row[column] ?? ""))), 0),
  );
  const spare = (): number => width - widths.reduce((sum, next) => sum + next + 2, -2);
  while (spare() < 0) {
    const slack = widths.map((room, column) => (kinds[column] === "name" ? room / 4 : room));
    const widest = slack.indexOf(Math.max(...slack));
    widths[widest] = (widths[widest] ?? 0) - 1;
  }
  // Give a final number column the spare width, so that the numbers line up across tables.
  if (kinds.at(-1) === "number") widths[widths.length - 1] = (widths.at(-1) ?? 0) + spare();
  return rows.map((row) =>
    kinds
      .map((kind, column) => {
        const room = widths[column] ?? 0;
        const cell = shorten(row[column] ?? "", room, kind === "path");
        const padding = " ".repeat(Math.max(0, room - widthOf(cell)));
        return kind === "number" ? padding + cell : cell + padding;
      })
      .join("  ")
      .trimEnd(),
  );
}
