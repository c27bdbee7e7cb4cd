import { skillLocation } from "./folder.js";
import type { CatalogSkill, Skill } from "./skill.js";

/** Values for the placeholders that do not come from arguments. One that is absent stays as written. */
export interface SubstitutionOptions {
  projectDir?: string;
  sessionId?: string;
  /**
   * Runs on the body while each placeholder is held by an opaque mark, so that a template neither sees
   * inserted text nor has its own output taken for a placeholder.
   */
  transform?(body: string): Promise<string>;
}

interface Word {
  text: string;
  start: number;
}

/** A placeholder's text, and the words of the arguments that it uses up: `from` up to, not including, `to`. */
interface Filling {
  text: string;
  from?: number;
  to?: number;
}

const PLACEHOLDER =
  /(\\?)(\$\{(?:argument:)?([^{}\s]+)\}|\$ARGUMENTS\[(\d+)\]|\$(\d+)(?!\w|[.,]\d)|\$([A-Za-z_]\w*)|(?<![${])\{baseDir\})/g;

/** Splits at spaces. Quotes group only around a whole word, so an apostrophe is just an apostrophe. */
function wordsOf(args: string): Word[] {
  return [...args.matchAll(/"([^"]*)"(?!\S)|'([^']*)'(?!\S)|\S+/g)].map((match) => ({
    text: match[1] ?? match[2] ?? match[0],
    start: match.index,
  }));
}

function createFiller(
  skill: Skill & Partial<CatalogSkill>,
  args: string,
  words: Word[],
  options: SubstitutionOptions,
): (match: (string | undefined)[]) => Filling | undefined {
  const { convention, owner } = skill.origin ?? {};
  const declared = skill.arguments ?? [];
  // Of two arguments with one name, the first counts.
  const places = new Map(declared.map(({ name }, index) => [name, index] as const).reverse());
  const isSeepient = convention === "seepient" || owner === "seepient";
  const isClaude = owner === "claude" && (convention === "all" || convention === "claude");
  // Elsewhere `$1` is a price, an awk field or a shell parameter.
  const takesPositions = declared.length > 0 || skill.argumentHint !== undefined;
  const all: Filling = { text: args, from: 0, to: words.length };

  const at = (index: number): Filling | undefined => {
    const text = words[index]?.text ?? declared[index]?.default;
    return text === undefined ? undefined : { text, from: index, to: index + 1 };
  };
  const named = (name: string): Filling | undefined => {
    const index = places.get(name) ?? -1;
    const first = words[index];
    if (index < 0) return undefined;
    if (!first) return at(index) ?? (args ? { text: "" } : undefined);
    if (declared.length === 1) return all;
    const takesRest = index === declared.length - 1 && words.length > declared.length;
    return takesRest ? { text: args.slice(first.start), from: index, to: words.length } : at(index);
  };
  const variable = (name: string): Filling | undefined => {
    const [, kind] = /^(?:CLAUDE|SESHAT|SADDLERY)_(SKILL_DIR|PROJECT_DIR|SESSION_ID)$/.exec(name) ?? [];
    if (kind === "SKILL_DIR") return { text: skillLocation(skill) };
    const text = kind && { PROJECT_DIR: options.projectDir, SESSION_ID: options.sessionId }[kind];
    return text ? { text } : undefined;
  };
  const bare = (name: string): Filling | undefined => {
    if (name === "ARGUMENTS" || (isSeepient && name === "ALL")) return all;
    if (isSeepient && name === "COUNT") return { text: String(words.length) };
    if (isSeepient && (name === "FIRST" || name === "LAST"))
      return at(name === "FIRST" ? 0 : words.length - 1) ?? { text: "" };
    if (name.endsWith("_SKILL_DIR")) return variable(name);
    return isClaude ? named(name) : undefined;
  };

  return ([, , , braced, indexed, position, word]) => {
    if (braced !== undefined)
      return named(braced) ?? variable(braced) ?? (braced === "ARGUMENTS" ? all : undefined);
    if (indexed !== undefined) return at(Number(indexed));
    if (position !== undefined)
      return takesPositions ? at(Number(position) - (isSeepient ? 1 : 0)) : undefined;
    return word === undefined ? variable("SADDLERY_SKILL_DIR") : bare(word);
  };
}

/** Fills a body's placeholders in one pass, and appends the arguments if any of them found no placeholder. */
export async function substitute(
  skill: Skill,
  body: string,
  input: string,
  options: SubstitutionOptions = {},
): Promise<string> {
  const args = input.trim();
  const words = wordsOf(args);
  const fill = createFiller(skill, args, words, options);
  const taken = new Set(body.match(/\uE000\d+\uE001/g));
  let mark = "\uE0000\uE001";
  for (let number = 1; taken.has(mark); number++) mark = `\uE000${number}\uE001`;

  const fillings: Filling[] = [];
  const marked = body.replace(PLACEHOLDER, (...match: string[]) => {
    const [whole = "", backslash, placeholder = ""] = match;
    const filling = fill(match);
    if (!filling) return whole;
    return backslash ? placeholder : `${mark}${fillings.push(filling) - 1}\uE002`;
  });
  const used = words.map(() => false);
  const text = (options.transform ? await options.transform(marked) : marked).replace(
    new RegExp(`${mark}(\\d+)\uE002`, "g"),
    (whole, index: string) => {
      const filling = fillings[Number(index)];
      used.fill(true, filling?.from ?? 0, filling?.to ?? 0);
      return filling?.text ?? whole;
    },
  );
  return used.includes(false) ? `${text}${text.endsWith("\n") ? "" : "\n"}\nARGUMENTS: ${args}` : text;
}
