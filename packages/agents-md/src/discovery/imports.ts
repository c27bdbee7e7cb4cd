// Finds the `@path` imports in Markdown. The text is untrusted, so every step takes linear time.

/** An `@word` outside code, which is an import if it names a file. */
export interface Mention {
  /** The paths that the mention may mean, likeliest first. */
  candidates: string[];
  /** All that follows the @, up to a space. */
  word: string;
  /** The character before the @, if there is one. */
  before: string;
  line: number;
  /** Whether the word is clearly a path, so that a missing file deserves a warning. */
  isPath: boolean;
}

/** No system opens a longer path. */
const MAX_PATH_LENGTH = 4096;
/** Matches trailing punctuation. The lookbehind tries only the start of a run, which keeps the match linear. */
const CLOSING_PUNCTUATION = /(?<![.,;:!?)\]"'*。，])[.,;:!?)\]"'*。，]+$/;

/** Blanks out comments, and keeps their line breaks. One that is never closed is plain text. */
const withoutComments = (text: string): string =>
  text.replace(/<!--.*?(-->|$)/gs, (comment, end: string) =>
    end ? comment.replace(/[^\n]+/g, "") : comment,
  );

/** A span of code lies between two runs of backticks of the same length. */
function withoutCodeSpans(line: string): string {
  // The runs are at the odd places.
  const pieces = line.split(/(`+)/);
  const lastPlaces = new Map(
    pieces.flatMap((piece, place) => (place % 2 === 1 ? [[piece, place] as const] : [])),
  );
  let prose = "";
  for (let place = 0; place < pieces.length; place++) {
    const piece = pieces[place] ?? "";
    if ((lastPlaces.get(piece) ?? -1) > place) place = pieces.indexOf(piece, place + 1);
    else prose += piece;
  }
  return prose;
}

export function fenceIn(line: string): { marker: string; info: string } | undefined {
  const [, marker, info = ""] = /^[\s>]*(?:[-*+] +|\d+\. +)?(`{3,}|~{3,})(.*)/.exec(line) ?? [];
  return marker === undefined || (marker.startsWith("`") && info.includes("`"))
    ? undefined
    : { marker, info };
}

function* mentionsInProse(prose: string, line: number): Generator<Mention> {
  const textStart = /^\s*(?:[-*+] +)?/.exec(prose)?.[0].length;
  for (const match of prose.matchAll(/(?<=^|[\s(*])@((?:\\ |\S){1,4096})/g)) {
    const word = (match[1] ?? "").replaceAll("\\ ", " ");
    const bare = word.replace(CLOSING_PUNCTUATION, "").replace(/#[\w-]*$/, "");
    // A path that has its line to itself may hold spaces.
    const wholeLine = match.index === textStart ? prose.slice(match.index + 1).trim() : "";
    const candidates = [...new Set([wholeLine, word, bare])].filter(
      (path) => path !== "" && path.length < MAX_PATH_LENGTH,
    );
    const before = prose.charAt(match.index - 1);
    if (candidates.length > 0)
      yield { candidates, word, before, line, isPath: /^(\.\.?|~)\/|\.mdc?$/i.test(bare) };
  }
}

export function* mentionsIn(text: string): Generator<Mention> {
  if (!text.includes("@")) return;
  let openFence: string | undefined;
  let isIndentedCode = false;
  const lines = withoutComments(text).split("\n");
  for (const [index, line] of lines.entries()) {
    if (line.trim() === "") continue;
    const fence = fenceIn(line);
    const wasInCode = openFence !== undefined;
    if (!openFence) openFence = fence?.marker;
    else if (fence?.marker.startsWith(openFence) && !fence.info.trim()) openFence = undefined;
    isIndentedCode =
      /^( {4}|\t)(?!\s*([-*+]|\d+\.) )/.test(line) && (isIndentedCode || !lines[index - 1]?.trim());
    if (!wasInCode && !openFence && !isIndentedCode && line.includes("@"))
      yield* mentionsInProse(withoutCodeSpans(line), index + 1);
  }
}
