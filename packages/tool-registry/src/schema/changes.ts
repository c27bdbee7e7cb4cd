/** What was done to a schema, as phrases for a diagnostic. */
export interface Changes {
  /** Constraints and other information that the schema lost. */
  losses: string[];
  /** Parts that were rewritten in another form. */
  repairs: string[];
}

const MAX_PHRASES = 12;
const MAX_PHRASE_LENGTH = 200;

/** Joins phrases for a message. They quote untrusted text, so their number and length are limited. */
export function listPhrases(phrases: string[]): string {
  const unique = [...new Set(phrases)];
  const shown = unique.slice(0, MAX_PHRASES).map((phrase) => phrase.slice(0, MAX_PHRASE_LENGTH));
  if (unique.length > shown.length) shown.push(`and ${unique.length - shown.length} more`);
  return shown.join("; ");
}
