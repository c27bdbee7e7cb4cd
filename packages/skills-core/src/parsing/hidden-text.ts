// Finds characters that a model reads and a person does not see.

/** A run of characters that a model reads but a person does not see. */
export interface HiddenText {
  /** The line number, counted from 1. */
  line: number;
  /** What they are, as in `1 invisible character (U+200B)`. Tag characters are spelt out. */
  description: string;
}

const HIDDEN = /(?:(?![\t\n\f\r])[\p{Default_Ignorable_Code_Point}\p{Cc}\ufff9-\ufffb])+/gu;
/** The three flags that are written with tag characters: England's, Scotland's and Wales's. */
const TAG_FLAG =
  /\u{1F3F4}\u{E0067}\u{E0062}(?:\u{E0065}\u{E006E}\u{E0067}|\u{E0073}\u{E0063}\u{E0074}|\u{E0077}\u{E006C}\u{E0073})\u{E007F}/gu;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;
const MAX_SHOWN = 200;

/** Whether a run is legitimate, as in emoji and many scripts. `before` is the text just ahead of the run. */
function isOrdinary(run: string, before: string, lineHasRightToLeft: boolean): boolean {
  if (/^[\u200e\u200f\u061c]$/.test(run) && lineHasRightToLeft) return true;
  if (/^[\ufe0e\ufe0f]$/.test(run)) return /[\p{Emoji}\p{So}\p{Sm}]$/u.test(before);
  if (/^\ufe0f?\u200d$/.test(run) && /[\p{Extended_Pictographic}\p{Emoji_Modifier}]$/u.test(before))
    return true;
  if (/^\p{Variation_Selector}$/u.test(run)) return /[\p{sc=Han}\p{sc=Mongolian}\p{Sm}]$/u.test(before);
  const joinsLetters =
    /[\p{L}\p{M}]$/u.test(before) && !/[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Han}]$/u.test(before);
  return /^[\u200b-\u200d]$/.test(run) && joinsLetters;
}

function describe(run: string): string {
  const points = Array.from(run, (character) => character.codePointAt(0) ?? 0);
  const tags = points.filter((point) => point >= 0xe0020 && point <= 0xe007e).slice(0, MAX_SHOWN);
  if (tags.length > 0)
    return `tag characters that spell ${JSON.stringify(String.fromCodePoint(...tags.map((point) => point - 0xe0000)))}`;
  const codes = [...new Set(points)]
    .slice(0, 3)
    .map((point) => `U+${point.toString(16).toUpperCase().padStart(4, "0")}`);
  const kind = /\p{Bidi_Control}/u.test(run)
    ? "direction-changing"
    : /\p{Cc}/u.test(run)
      ? "control"
      : "invisible";
  return `${points.length} ${kind} character${points.length > 1 ? "s" : ""} (${codes.join(", ")})`;
}

/** Finds invisible characters, and reports the longest run on each line. A leading byte-order mark is ignored. */
export function findHiddenText(text: string): HiddenText[] {
  const lines = text
    .replace(/^\ufeff/, "")
    .replace(TAG_FLAG, "\u{1F3F4}")
    .split(/\r\n?|\n/);
  return lines.flatMap((line, index) => {
    const runs = [...line.matchAll(HIDDEN)];
    const hasRightToLeft = runs.length > 0 && RIGHT_TO_LEFT.test(line);
    const longest = runs
      .filter((run) => !isOrdinary(run[0], line.slice(Math.max(0, run.index - 2), run.index), hasRightToLeft))
      .reduce((best, [run]) => (run.length > best.length ? run : best), "");
    return longest === "" ? [] : { line: index + 1, description: describe(longest) };
  });
}
