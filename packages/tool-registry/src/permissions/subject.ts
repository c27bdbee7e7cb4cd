// Finds what a call acts on: the fields that its tool declares, or else a guess that extra fields cannot mislead.
import { isRecord, type ToolSubject } from "@saddlery/contracts";

/** Values from an input, by the way in which they are judged. */
export interface Targets {
  commands: string[];
  paths: string[];
  texts: string[];
}

/** What a call acts on. */
export interface Subject {
  /** The values that allow rules must cover. Every one of them must be allowed. */
  main: Targets;
  /** What deny and ask rules are tested against. It includes `main`. */
  all: Targets;
  /** The text of unrecognized fields. Its meaning is unknown, so a deny rule that matches it only causes an `ask`. */
  others: string[];
  /** A field that should be judged holds something that is not text, or the input is too large to go through. */
  isUnreadable: boolean;
  /** It searches the contents of the folders in `all.paths`. */
  searches: boolean;
  /** True if the commands go to a shell, according to the tool's `subject` or its name. */
  isShell: boolean;
  /**
   * True if the tool's rules are always matched against a text, such as a skill's name. It is false for `Grep`, whose
   * rules are matched against its path if it has one, and else against its pattern.
   */
  isAboutText: boolean;
}

/** What can be inferred from a tool's name. It is the same for every call, so it is computed once. */
export interface NameHints {
  /** The fields that it acts on, if it is one of the usual tools. */
  usualFields: [Kind, string[]][];
  isShell: boolean;
  isGrep: boolean;
  isSearch: boolean;
  /** Caches what was inferred from the name of each field seen in calls so far. */
  fields: Map<string, FieldHints>;
}

interface FieldHints {
  kind?: Kind | "content";
  /** `commands: [...]` lists whole command lines, and `command: [...]` the words of one. */
  listsCommands: boolean;
}

/** The part of a `Subject` that is read from the call's input. */
type InputValues = Pick<Subject, "main" | "all" | "others" | "isUnreadable">;

type Kind = keyof Targets;

const MAX_VALUES = 2000;
/** Limits the cache of field hints for one tool, since the model can invent any number of field names. */
const MAX_KNOWN_FIELDS = 100;
const MAX_KNOWN_NAME_LENGTH = 100;

/** Fields are known by the last word of their name, so `notebook_path` and `targetFile` are paths. */
const KINDS: [Kind | "content", RegExp][] = [
  ["commands", /^(commands?|cmd|cmdline|commandline|script|argv)$/],
  [
    "paths",
    /^(paths?|files?|filenames?|filepaths?|dirs?|directory|directories|folders?|destination|dest|cwd|workdir)$/,
  ],
  ["texts", /^(name|skill|type|urls?|uri|query|pattern)$/],
  ["content", /^(contents?|text|string|str|body|description|prompt|message|reason|title|explanation|diff)$/],
];

/** The fields that allow rules are about, where a tool declares none. */
const MAIN_FIELDS: Record<Kind, string[]> = {
  commands: ["command"],
  paths: ["file_path", "path"],
  texts: ["name", "subagent_type", "url", "query", "pattern"],
};

const MAIN_NAMES = Object.values(MAIN_FIELDS).flat();

/** Tools that many harnesses have. Each acts on the first of its fields that is given. */
const USUAL_TOOLS: [RegExp, Kind, string[]][] = [
  [/^(read|write|edit|multiedit|notebookedit|grep|glob|ls)$/i, "paths", MAIN_FIELDS.paths],
  [/^(grep|glob)$/i, "texts", ["pattern"]],
  [/^(task|agent)$/i, "texts", ["subagent_type", "name"]],
  [/^web_?fetch$/i, "texts", ["url", "name"]],
  [/^skill$/i, "texts", ["name"]],
];

const noTargets = (): Targets => ({ commands: [], paths: [], texts: [] });
const isText = (value: unknown): value is string => typeof value === "string";
const isGiven = (value: unknown): boolean => value !== undefined && value !== null;
const quoted = (word: string): string =>
  /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** The words of a name in any style: `run_shell`, `runShell` or `run-shell`. */
export const wordsOf = (name: string): string[] =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);

export function hintsIn(toolName: string): NameHints {
  const words = wordsOf(toolName);
  return {
    usualFields: USUAL_TOOLS.filter(([name]) => name.test(toolName)).map(([, kind, names]) => [kind, names]),
    isShell: words.some((word) => /bash|shell|terminal|^(exec|run)/.test(word)),
    isGrep: words.some((word) => /^(rg|.*grep)$/.test(word)),
    isSearch: words.includes("search"),
    fields: new Map(),
  };
}

function fieldHintsIn(name: string, { fields }: NameHints): FieldHints {
  const known = fields.get(name);
  if (known) return known;
  const words = wordsOf(name);
  const lastWords = [words.at(-1) ?? "", words.slice(-2).join("")];
  const kind = KINDS.find(([, pattern]) => lastWords.some((word) => pattern.test(word)))?.[0];
  const hints = { kind, listsCommands: words.at(-1) === "commands" };
  if (fields.size < MAX_KNOWN_FIELDS && name.length <= MAX_KNOWN_NAME_LENGTH) fields.set(name, hints);
  return hints;
}

/** A field's values, or undefined if any is not text. A command given as a list of words is one command. */
function valuesOf(value: unknown, kind: Kind): string[] | undefined {
  if (!isGiven(value)) return [];
  if (kind === "commands" && Array.isArray(value)) return [value.map(String).map(quoted).join(" ")];
  const values = [value].flat();
  return values.every(isText) && values.length <= MAX_VALUES ? values : undefined;
}

function declaredSubject(fields: Record<string, unknown>, declared: ToolSubject): InputValues {
  const names: Record<Kind, (string | undefined)[]> = {
    commands: [declared.command],
    paths: declared.paths ?? [],
    texts: [declared.text],
  };
  const subject = { main: noTargets(), all: noTargets(), others: [], isUnreadable: false };
  for (const kind of ["commands", "paths", "texts"] as const) {
    const values = names[kind].map((name) => (name === undefined ? [] : valuesOf(fields[name], kind)));
    subject.isUnreadable ||= values.includes(undefined);
    subject.all[kind] = values.flatMap((list) => list ?? []);
    if (isEmpty(subject.main)) subject.main[kind] = subject.all[kind];
  }
  return subject;
}

/** Classifies every string in an input, at any depth, by the name of its field. */
function sortFields(
  hints: NameHints,
  input: Record<string, unknown>,
): Pick<Subject, "all" | "others" | "isUnreadable"> {
  const sorted = { all: noTargets(), others: [] as string[], isUnreadable: false };
  const waiting = Object.entries(input);
  for (const [name, value] of waiting) {
    if (waiting.length > MAX_VALUES) return { ...sorted, isUnreadable: true };
    const { kind, listsCommands } = fieldHintsIn(name, hints);
    const isWordList = kind === "commands" && Array.isArray(value) && value.every(isText);
    if (isWordList && !listsCommands) sorted.all.commands.push(...(valuesOf(value, kind) ?? []));
    else if (Array.isArray(value)) for (const item of value) waiting.push([name, item]);
    else if (isRecord(value)) for (const entry of Object.entries(value)) waiting.push(entry);
    else if (isText(value) && kind !== "content") (kind ? sorted.all[kind] : sorted.others).push(value);
  }
  return sorted;
}

function guessMain(hints: NameHints, fields: Record<string, unknown>, all: Targets): Targets {
  const given = (kind: Kind, names: string[]): string[] =>
    names.flatMap((name) => valuesOf(fields[name], kind) ?? []);
  // If one path or command is checked, all in the input are. For example, a move is allowed only if its destination
  // is too.
  const targets = (kind: Kind, names: string[]): string[] => {
    if (kind === "texts") return given(kind, names);
    return given(kind, names).length > 0 ? [...new Set([...given(kind, names), ...all[kind]])] : [];
  };

  for (const [kind, names] of hints.usualFields) {
    const field = names.find((name) => isGiven(fields[name]));
    if (field) return { ...noTargets(), [kind]: targets(kind, [field]) };
  }
  if (hints.usualFields.length > 0) return noTargets();

  const commands = targets("commands", MAIN_FIELDS.commands);
  if (hints.isShell && commands.length > 0) return { ...noTargets(), commands };
  const paths = targets("paths", MAIN_FIELDS.paths);
  const hasNothingElse = commands.length + paths.length === 0;
  return {
    // An editor's `command` is a verb such as "create", and its rules are about its path.
    commands: commands.filter((command) => paths.length === 0 || !/^\w+$/.test(command)),
    paths,
    texts: given("texts", hasNothingElse ? MAIN_FIELDS.texts : ["subagent_type", "url"]),
  };
}

function guessedSubject(hints: NameHints, fields: Record<string, unknown>): InputValues {
  const { all, others, isUnreadable } = sortFields(hints, fields);
  if (!MAIN_NAMES.some((name) => isGiven(fields[name])))
    return { main: noTargets(), all, others, isUnreadable };
  const main = guessMain(hints, fields, all);
  const hasOddField = (["commands", "paths"] as const).some((kind) =>
    MAIN_FIELDS[kind].some((name) => valuesOf(fields[name], kind) === undefined),
  );
  all.commands = [...new Set([...main.commands, ...all.commands])];
  return { main, all, others, isUnreadable: isUnreadable || hasOddField };
}

export const isEmpty = ({ commands, paths, texts }: Targets): boolean =>
  commands.length + paths.length + texts.length === 0;

export const isFileUrl = (text: string): boolean => /^\s*file:/i.test(text);

/** Whether a rule about files could bear on a call. */
export const mayReachFiles = ({ all, searches, isUnreadable }: Subject): boolean =>
  all.commands.length + all.paths.length > 0 || all.texts.some(isFileUrl) || searches || isUnreadable;

const declaresOnlyText = ({ command, paths = [] }: ToolSubject): boolean =>
  command === undefined && paths.length === 0;

const usuallyTakesOnlyText = ({ usualFields }: NameHints): boolean =>
  usualFields.length > 0 && usualFields.every(([kind]) => kind === "texts");

export function subjectOf(hints: NameHints, input: unknown, declared: ToolSubject | undefined): Subject {
  const fields = isRecord(input) ? input : {};
  const isDeclared = declared && (declared.command ?? declared.paths ?? declared.text) !== undefined;
  const { main, all, others, isUnreadable } = isDeclared
    ? declaredSubject(fields, declared)
    : guessedSubject(hints, fields);
  return {
    main,
    all,
    others,
    isUnreadable,
    searches: hints.isGrep || (hints.isSearch && all.paths.length > 0),
    isShell: all.commands.length > 0 && (declared?.command !== undefined || hints.isShell),
    isAboutText: isDeclared ? declaresOnlyText(declared) : usuallyTakesOnlyText(hints),
  };
}
