import type { ArgumentSyntax } from "@saddlery/clients";
import { SaddleryError } from "@saddlery/contracts";
import { skillDialect } from "../dialect.js";
import { skillLocation } from "../folder.js";
import type { CatalogSkill, Skill } from "../skill.js";
import { shellSubstituter } from "./shell-arguments.js";

/** Values for the placeholders that do not come from arguments. One that is absent stays as written. */
export interface SubstitutionOptions {
  projectDir?: string;
  sessionId?: string;
  /**
   * Transforms the body, for example by rendering a template. Placeholders are replaced by opaque markers meanwhile, so
   * the template never sees inserted text, and its output is never read as a placeholder.
   */
  transform?(body: string): Promise<string>;
}

interface Word {
  text: string;
  start: number;
}

/** A placeholder's text, and the words of the arguments that it uses up: `from` up to, not including, `to`. */
export interface Substitution {
  text: string;
  from?: number;
  to?: number;
}

/** One syntax, applied to one skill and its arguments. */
export interface Substituter {
  pattern: RegExp;
  /** The number of parts in the arguments. Unless placeholders use them all, the arguments are appended to the body. */
  slots: number;
  /** Returns the replacement for a match, or undefined to leave it. `before` returns the text preceding the match. */
  fill(match: (string | undefined)[], before: (length: number) => string): Substitution | undefined;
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

function variableOf(skill: Skill, name: string, options: SubstitutionOptions): Substitution | undefined {
  const [, kind] = /^(?:CLAUDE|SESHAT|SADDLERY)_(SKILL_DIR|PROJECT_DIR|SESSION_ID)$/.exec(name) ?? [];
  if (kind === "SKILL_DIR") return { text: skillLocation(skill) };
  const text = kind && { PROJECT_DIR: options.projectDir, SESSION_ID: options.sessionId }[kind];
  return text ? { text } : undefined;
}

/** The syntaxes that fill only what a skill declares, and append the arguments if any word was left over. */
function declaredSubstituter(
  skill: Skill,
  args: string,
  variable: (name: string) => Substitution | undefined,
  syntax: ArgumentSyntax,
): Substituter {
  const words = wordsOf(args);
  const declared = skill.arguments ?? [];
  // Of two arguments with one name, the first counts.
  const places = new Map(declared.map(({ name }, index) => [name, index] as const).reverse());
  const isCounted = syntax === "counted";
  // Fill `$1` only if the skill takes arguments. Otherwise it is a price, an awk field or a shell parameter.
  const takesPositions = declared.length > 0 || skill.argumentHint !== undefined;
  const all: Substitution = { text: args, from: 0, to: words.length };

  const at = (index: number): Substitution | undefined => {
    const text = words[index]?.text ?? declared[index]?.default;
    return text === undefined ? undefined : { text, from: index, to: index + 1 };
  };
  const named = (name: string): Substitution | undefined => {
    const index = places.get(name) ?? -1;
    const first = words[index];
    if (index < 0) return undefined;
    if (!first) return at(index) ?? (args ? { text: "" } : undefined);
    if (declared.length === 1) return all;
    const takesRest = index === declared.length - 1 && words.length > declared.length;
    return takesRest ? { text: args.slice(first.start), from: index, to: words.length } : at(index);
  };
  const bare = (name: string): Substitution | undefined => {
    if (name === "ARGUMENTS" || (isCounted && name === "ALL")) return all;
    if (isCounted && name === "COUNT") return { text: String(words.length) };
    if (isCounted && (name === "FIRST" || name === "LAST"))
      return at(name === "FIRST" ? 0 : words.length - 1) ?? { text: "" };
    if (name.endsWith("_SKILL_DIR")) return variable(name);
    return syntax === "named" ? named(name) : undefined;
  };

  const meaningOf = ([, , , braced, indexed, position, word]: (string | undefined)[]):
    | Substitution
    | undefined => {
    if (braced !== undefined)
      return named(braced) ?? variable(braced) ?? (braced === "ARGUMENTS" ? all : undefined);
    if (indexed !== undefined) return at(Number(indexed));
    if (position !== undefined)
      return takesPositions ? at(Number(position) - (isCounted ? 1 : 0)) : undefined;
    return word === undefined ? variable("SADDLERY_SKILL_DIR") : bare(word);
  };
  return {
    pattern: PLACEHOLDER,
    slots: words.length,
    fill(match) {
      const [, backslash, placeholder = ""] = match;
      const filling = meaningOf(match);
      return filling && backslash ? { text: placeholder } : filling;
    },
  };
}

/** A long default in many placeholders could otherwise make a small skill take all memory. */
const MAX_FILLED_LENGTH = 16 * 1024 * 1024;

/** Fills a body's placeholders in one pass, and appends the arguments that found no placeholder, as the skill's dialect has it. */
export async function substitute(
  skill: Skill,
  body: string,
  input: string,
  options: SubstitutionOptions = {},
): Promise<string> {
  const { origin }: Partial<CatalogSkill> = skill;
  const syntax = skillDialect(origin).arguments;
  const args = input.trim();
  const variable = (name: string): Substitution | undefined => variableOf(skill, name, options);
  const { pattern, slots, fill } =
    syntax === "shell"
      ? shellSubstituter(skill, args, variable)
      : declaredSubstituter(skill, args, variable, syntax);
  const taken = new Set(body.match(/\uE000\d+\uE001/g));
  let mark = "\uE0000\uE001";
  for (let number = 1; taken.has(mark); number++) mark = `\uE000${number}\uE001`;

  const fillings: Substitution[] = [];
  const marked = body.replace(pattern, (...match: string[]) => {
    const offset = Number(match.at(-2));
    const filling = fill(match, (length) => body.slice(Math.max(0, offset - length), offset));
    if (!filling) return match[0] ?? "";
    fillings.push(filling);
    return `${mark}${fillings.length - 1}\uE002`;
  });
  const filledLength = fillings.reduce((total, { text }) => total + text.length, 0);
  if (filledLength > MAX_FILLED_LENGTH)
    throw new SaddleryError(
      "skill-too-large",
      `The placeholders of "${skill.name}" would add ${filledLength} characters, over the limit of ${MAX_FILLED_LENGTH}.`,
    );
  const used = Array.from({ length: slots }, () => false);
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
