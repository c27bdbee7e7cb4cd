/** `${variable}` or `${variable:-fallback}`. The fallback may hold further references. */
export interface Reference {
  variable: string;
  fallback?: string;
}

/** An escaped reference, the start of a reference, or a closing brace. */
const TOKEN = /\$\$\{\w+(?::-[^}]*)?\}|\$\{(\w+)(\}|:-)|\}/g;

/**
 * Splits a text in our syntax into plain text, with its escapes undone, and its outermost references. It takes linear
 * time.
 */
export function splitReferences(text: string): (string | Reference)[] {
  const pieces: (string | Reference)[] = [];
  let done = 0;
  let depth = 0;
  let outermost = { variable: "", start: 0, fallbackStart: 0 };
  const take = (start: number, end: number, piece: string | Reference): void => {
    pieces.push(text.slice(done, start), piece);
    done = end;
  };
  // No reference ends after the last brace, and looking for one there would take quadratic time.
  for (const match of text.slice(0, text.lastIndexOf("}") + 1).matchAll(TOKEN)) {
    const [token, variable, ending] = match;
    const end = match.index + token.length;
    if (variable && ending === ":-") {
      if (depth === 0) outermost = { variable, start: match.index, fallbackStart: end };
      depth++;
    } else if (token === "}" && depth > 0) {
      depth--;
      if (depth > 0) continue;
      const fallback = text.slice(outermost.fallbackStart, match.index);
      take(outermost.start, end, { variable: outermost.variable, fallback });
    } else if (token !== "}" && depth === 0) take(match.index, end, variable ? { variable } : token.slice(1));
  }
  return [...pieces, text.slice(done)];
}
