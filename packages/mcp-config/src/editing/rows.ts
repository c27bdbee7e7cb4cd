import { SaddleryError } from "@saddlery/contracts";

const linesOf = (text: string): string[] =>
  text
    .replace(/^\uFEFF/, "")
    .split(/\r\n|\r|\n/)
    .map((line) => line.trim());

/**
 * Parses `KEY=value` and `KEY: value` rows. Blank rows and `#` comments are skipped. If a key repeats, its last value
 * wins.
 */
export function parseRows(text: string): Record<string, string> {
  const rows = linesOf(text).flatMap((line, index) => {
    if (line === "" || line.startsWith("#")) return [];
    const [, key, value = ""] = /^(?:export\s+)?([^\s=:]+)\s*[=:]\s*(.*)$/.exec(line) ?? [];
    // Report the row by its number, since its text may be a secret.
    if (!key) throw new SaddleryError("row-invalid", `Row ${index + 1} is not KEY=value or KEY: value.`);
    return [[key, /^("[^"]*"|'[^']*')$/.test(value) ? value.slice(1, -1) : value]];
  });
  return Object.fromEntries(rows);
}

/** Reads one argument a line. Repeats are kept, since `-e A -e B` needs them. */
export function parseArgumentLines(text: string): string[] {
  return linesOf(text).filter(Boolean);
}
