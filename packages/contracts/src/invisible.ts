/** Characters that break a line, move the cursor, reorder text or show as nothing. */
const INVISIBLE = /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

function escapeOf(character: string): string {
  if (character === "\n") return "\\n";
  if (character === "\t") return "\\t";
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return hex.length > 4 ? `\\u{${hex}}` : `\\u${hex.padStart(4, "0")}`;
}

/**
 * Writes line breaks and invisible characters as JavaScript escapes, so that nothing can be hidden in, or scrolled
 * out of, a text that the user is asked to approve. Internal to Saddlery's packages.
 */
export function escapeInvisible(text: string): string {
  return text.replace(INVISIBLE, escapeOf);
}
