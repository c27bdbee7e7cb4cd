// A stored secret is sent to the browser as a numbered placeholder, called a mark. The number lets it be restored even
// if its row is moved or renamed, or the text around it is edited.
import { REDACTED } from "@saddlery/contracts/redact";

const MARK = /\[secret (\d+)\]/g;

/** What each `REDACTED` in `shown` stands for in `real`. */
function hiddenParts(shown: string, real: string): string[] {
  const [first = "", ...rest] = shown.split(REDACTED);
  const parts: string[] = [];
  let start = first.length;
  for (const [index, literal] of rest.entries()) {
    const isLast = index === rest.length - 1;
    const end = isLast ? real.length - literal.length : real.indexOf(literal, start);
    parts.push(real.slice(start, end));
    start = end + literal.length;
  }
  return parts;
}

/** The secrets of one field. */
export interface Marks {
  /** `real` with a mark for each part that `shown` hides. */
  hide(shown: string, real: string): string;
  /** The secrets that the marks in a text stand for. A mark that `hide` never gave is plain text. */
  secretsIn(text: string): string[];
  restore(text: string): string;
  /**
   * Whether `shown` reveals one of the secrets marked in `text`. `shown` is `text` with its secrets restored, and then
   * redacted as for a listing.
   */
  exposes(text: string, shown: string): boolean;
}

export function createMarks(): Marks {
  const secrets = new Map<string, string>();

  function markFor(secret: string): string {
    const mark = `[secret ${secrets.size + 1}]`;
    secrets.set(mark, secret);
    return mark;
  }

  const secretsIn = (text: string): string[] =>
    [...text.matchAll(MARK)]
      .flatMap(([mark]) => secrets.get(mark) ?? [])
      .filter((secret) => secret.replace(MARK, "") !== "");

  return {
    hide(shown, real) {
      const parts = hiddenParts(shown, real);
      const literals = shown.split(REDACTED);
      const rejoined = literals.map((literal, index) => literal + (parts[index] ?? "")).join("");
      // Overlapping redactions can make the text impossible to split. Hide all of it behind one mark then.
      if (rejoined !== real) return markFor(real);
      return literals
        .map((literal, index) => {
          // Give stored text that looks like a mark its own mark, so that `restore` cannot replace it with another
          // secret.
          const text = literal.replace(MARK, markFor);
          const part = parts[index];
          return part === undefined ? text : text + markFor(part);
        })
        .join("");
    },
    secretsIn,
    exposes(text, shown) {
      // Count occurrences, since a short secret may also appear in the surrounding text by coincidence.
      const around = text.replace(MARK, (mark) =>
        secretsIn(mark).length > 0 ? REDACTED : (secrets.get(mark) ?? mark),
      );
      const countIn = (whole: string, secret: string): number =>
        whole.replaceAll(REDACTED, "\0").split(secret).length;
      return secretsIn(text).some((secret) => countIn(shown, secret) > countIn(around, secret));
    },
    restore: (text) => text.replace(MARK, (mark) => secrets.get(mark) ?? mark),
  };
}
