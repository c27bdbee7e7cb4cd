import { stemmer } from "stemmer";

/** English function words: articles, pronouns, prepositions, conjunctions, auxiliaries and the like. */
const STOP_WORDS: ReadonlySet<string> = new Set(
  `a an the this that these those some any each every all both either neither no not nor other another such same own
  i me my mine myself we us our ours you your yours yourself he him his she her hers it its itself they them their theirs
  what which who whom whose when where why how whether there here
  am is are was were be been being have has had having do does did doing can could may might must shall should will would
  of in on at to for from by with without about into onto over under between through during before after above below
  up down out off within across against along among around toward towards upon via per
  and or but if then else so than as because while until although though also too very just only more most much many few
  again further once please something anything everything someone anyone s t d ll m re ve don doesn isn`.split(
    /\s+/,
  ),
);

const CJK = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー";
const WORD = new RegExp(`[${CJK}]+|(?:(?![${CJK}])[\\p{L}\\p{N}\\p{M}])+[+#]*`, "gu");
const UNSPACED = new RegExp(`^[${CJK}]`, "u");
const HUMP = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;

const folded = (word: string): string =>
  word
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");

/** Scripts without spaces are matched by single characters and by pairs. */
function characterTerms(run: string): string[] {
  const characters = [...run];
  return characters.concat(characters.slice(1).map((character, index) => characters[index] + character));
}

/** A word of a text, without case or accents, and the stem that it is indexed under. */
export interface Term {
  word: string;
  stem: string;
  isStopWord: boolean;
}

function termsOfWord(word: string): Term[] {
  const parts = word.split(HUMP);
  // `GitHub` must match `github` as well as `hub`.
  return (parts.length > 1 ? [word, ...parts] : parts)
    .map(folded)
    .map((part) => ({ word: part, stem: stemmer(part), isStopWord: STOP_WORDS.has(part) }));
}

/** A name as words, such as `get Pull Request` for `getPull_Request`. */
export function spellOut(name: string): string {
  return name.split(HUMP).join(" ").replace(/[_-]+/g, " ");
}

/** Splits text into terms. `known` remembers words across calls, since stemming is most of the cost. */
export function termsOf(text: string, known: Map<string, Term[]> = new Map()): Term[] {
  const terms: Term[] = [];
  for (const word of text.normalize("NFKC").match(WORD) ?? []) {
    let found = known.get(word);
    if (!found) {
      found = UNSPACED.test(word)
        ? characterTerms(word).map((stem) => ({ word: stem, stem, isStopWord: false }))
        : termsOfWord(word);
      known.set(word, found);
    }
    for (const term of found) terms.push(term);
  }
  return terms;
}
