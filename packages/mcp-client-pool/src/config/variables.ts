// Fills in `${VAR}` and `${VAR:-default}`, where a default may hold further references. It takes linear time.

/** An escaped reference, the start of a reference, or a closing brace. */
const TOKEN = /(\$\$\{\w+(?::-[^}]*)?\}|\$\{\w+(?:\}|:-)|\})/;

/** A text with its variables filled in. */
export interface ExpandedText {
  text: string;
  /** The variables whose values went in, and those that were needed and are not set. */
  variables: string[];
  /** Whether the text contains an unescaped `${` that does not start a valid reference. */
  hasStrayReference: boolean;
}

/** A reference whose default is being read. */
interface Open {
  name: string;
  /** The lengths of `pieces` and `variables` when the reference began. Later items belong to its default. */
  pieces: number;
  variables: number;
}

/**
 * Expands the references in `text` with the values from `lookUp`. As in a shell, an empty value selects the default.
 */
export function fillVariables(text: string, lookUp: (name: string) => string | undefined): ExpandedText {
  // No reference ends after the last brace, and looking for one there would take quadratic time.
  const end = text.lastIndexOf("}") + 1;
  const rest = text.slice(end);
  const pieces: string[] = [];
  const variables: string[] = [];
  const open: Open[] = [];
  let hasStrayReference = rest.includes("${");

  function close(reference: Open): void {
    const value = lookUp(reference.name);
    // The first piece is the reference's own start, which stays only if it is never closed.
    pieces[reference.pieces] = value ?? "";
    if (!value) return;
    pieces.length = reference.pieces + 1;
    variables.length = reference.variables;
    variables.push(reference.name);
  }

  for (const [index, piece] of text.slice(0, end).split(TOKEN).entries()) {
    const isPlain = index % 2 === 0;
    const closing = !isPlain && piece === "}" ? open.pop() : undefined;
    if (closing) close(closing);
    else if (isPlain || piece === "}") {
      hasStrayReference ||= piece.includes("${");
      pieces.push(piece);
    } else if (piece.startsWith("$$")) pieces.push(piece.slice(1));
    else if (piece.endsWith(":-")) {
      open.push({ name: piece.slice(2, -2), pieces: pieces.length, variables: variables.length });
      pieces.push(piece);
    } else {
      const name = piece.slice(2, -1);
      variables.push(name);
      pieces.push(lookUp(name) ?? "");
    }
  }
  return { text: pieces.join("") + rest, variables, hasStrayReference: hasStrayReference || open.length > 0 };
}

/** Matches `$VAR` (shell), `%VAR%` (Windows) and `{env:VAR}` (opencode), as a whole value or the start of a path. */
const FOREIGN_REFERENCE = /(?:^|[ =])(?:\$[A-Z_][A-Z\d_]+|%[A-Z_][A-Z\d_]+%|\{env:\w+\})(?=$|[/\\])/;

/** Whether a text seems to name a variable in a syntax that is not ours. */
export const hasForeignReference = (text: string): boolean => FOREIGN_REFERENCE.test(text);
