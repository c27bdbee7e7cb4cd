import type { VariableSyntax } from "./variables.js";

/** Something that only the client can fill in, such as `${workspaceFolder}` or `{file:./key}`. */
export interface Placeholder {
  source: string;
  /** What it is read as: a folder's path, or a variable that stands in for it. */
  decoded: string;
  kind: "folder" | "stand-in";
}

/**
 * Records how one entry's strings were written before decoding, so that an edit or a copy can write them the same way.
 */
export interface Spellings {
  /** The syntax that the strings were written in. They are reused only in a file with the same syntax. */
  syntax?: VariableSyntax;
  /** Maps each decoded string to its original text. */
  sources: Map<string, string>;
  placeholders: Map<string, Placeholder>;
  /** Whether an entry has been encoded with them. */
  wereUsed: boolean;
}

export const createSpellings = (): Spellings => ({
  sources: new Map(),
  placeholders: new Map(),
  wereUsed: false,
});

/** Forgets the stand-ins, for a copy to a client that shares the syntax but cannot fill those in. */
export function dropStandIns({ sources, placeholders }: Spellings): void {
  const standIns = [...placeholders.values()].filter(({ kind }) => kind === "stand-in");
  for (const { source } of standIns) placeholders.delete(source);
  const variables = new Set(standIns.map(({ decoded }) => decoded));
  for (const text of sources.keys()) {
    const holdsStandIn = text.match(/\$\{\w+\}/g)?.some((variable) => variables.has(variable));
    if (holdsStandIn) sources.delete(text);
  }
}

/** Puts the entry's placeholders back into a new or changed text, which is already in the client's syntax. */
export function withPlaceholders(
  text: string,
  spellings: Spellings,
  spell: (decoded: string) => string,
): string {
  // Replace the longest first, since the project's folder may lie inside the home folder.
  const placeholders = [...spellings.placeholders.values()].sort(
    (a, b) => b.decoded.length - a.decoded.length,
  );
  return placeholders.reduce((current, { source, decoded, kind }) => {
    if (kind === "stand-in") return current.replaceAll(spell(decoded), () => source);
    if (decoded === "/") return current;
    // Replace a folder only at the start of a path, and only if the match ends with a whole path segment.
    const folder = decoded.replace(/\W/g, "\\$&");
    return current.replace(new RegExp(`(?<![\\w.~}-])${folder}(?=$|[\\\\/:;,\\s"'])`, "g"), () => source);
  }, text);
}
