// Which files a command line names, so that a rule about a path also holds for `cat` and `>`. A program that
// is not listed here may read or write any file that it is given.
import type { Match } from "../permissions/judge.js";
import type { Invocation, ShellLine } from "./read.js";
import { isLiteral, literalWord, programOf, unknownWord, type Word } from "./words.js";

/** What a program does with a file. */
interface Access {
  reads: Match;
  writes: Match;
}

/** A word of a command that names a file, or may. */
export interface FileUse extends Access {
  word: Word;
  /** If it is a folder, the same goes for everything in it. */
  isRecursive?: boolean;
}

const READ: Access = { reads: true, writes: false };
const WRITE: Access = { reads: "perhaps", writes: true };
const UNKNOWN: Access = { reads: "perhaps", writes: "perhaps" };

const ACCESSES: [RegExp, Access][] = [
  [/^(:|\[|basename|cd|dirname|echo|pushd|printf|test|which)$/, { reads: false, writes: false }],
  [/^(du|file|ls|readlink|realpath|stat)$/, { reads: "perhaps", writes: false }],
  [
    /^(\.|source|bat|cat|cmp|comm|cp|cut|diff|fold|head|hexdump|more|nl|od|paste|rev|strings|tac|tail|wc)$/,
    READ,
  ],
  [/^([ef]?grep|rg|ag|ack|sed|[gmn]?awk|jq)$/, READ],
  // One of their operands can be the output.
  [/^(7z|base32|base64|less|rsync|scp|sort|tar|uniq|xxd|yq|zip)$/, { reads: true, writes: "perhaps" }],
  [/^(install|ln|mv|rm|shred|tee|touch|truncate|unlink)$/, WRITE],
];

/** Readers whose first operand is a pattern or a program, unless an option gives that. */
const FILTERS = /^([ef]?grep|rg|ag|ack|sed|[gmn]?awk|jq|yq)$/;
const COPIERS = /^(cp|install|ln|mv|rsync|scp)$/;
/** Each possible target is paired with each source. With more targets than this, the destination counts as unknown. */
const MAX_COPY_TARGETS = 16;
/** The options of a search that are sure not to take the next word for their value. */
const WITHOUT_VALUE =
  /^(-[abchHiIlLnNoPqRsSuUvwxzF]+|-[ABCm]\d+|--|--\S+=.*|--(count|files\S*|fixed-strings|hidden|ignore-case|line-number|no-\S+|recursive))$/s;

const isOption = ({ start }: Word): boolean => /^-./.test(start);
const hasOption = (args: Word[], option: RegExp): boolean =>
  args.some((word) => isOption(word) && option.test(word.value));

/** The file in `--file=x`, `if=x`, `-fx`, `@x` and git's `HEAD:x`. */
function attachedFile(word: Word): Word[] {
  const value = /^(?:[\w-]+=@?|@|-[A-Za-z]|[^\s:]*:(?!\/\/))(.+)$/s.exec(word.value)?.[1];
  if (value === undefined) return [];
  return isLiteral(word) ? [literalWord(value)] : [unknownWord(value)];
}

/** All that could be a file's name in code of any language: each quoted text, and each word. */
function filesInCode(code: string): FileUse[] {
  const names = new Set([...code.split(/["'`]/), ...code.split(/[\s"'`;|&()[\]{}<>,=\\]/)]);
  names.delete("");
  return [...names].map((name) => ({ word: literalWord(name), ...UNKNOWN }));
}

function accessOf(program: string, args: Word[]): Access {
  if (/^(sed|gawk|awk)$/.test(program) && hasOption(args, /^(-[A-Za-z]*i|--in)/)) return WRITE;
  if (program === "git" && args[0]?.value === "grep") return READ;
  if (program === "find" && hasOption(args, /^-delete$/)) return { reads: false, writes: "perhaps" };
  return ACCESSES.find(([programs]) => programs.test(program))?.[1] ?? UNKNOWN;
}

/** Whether a program goes into the folders that it is given. A long option can be cut short, as in `--rec`. */
function isRecursive(program: string, args: Word[]): boolean {
  if (/^(7z|ack|ag|mv|rg|rsync|tar|zip)$/.test(program)) return true;
  if (program === "git") return args.some(({ value }) => value === "grep");
  if (program === "find") return hasOption(args, /^-delete$/);
  if (program.endsWith("grep")) return hasOption(args, /^(-[A-Za-z\d]*[rRd]|--(rec|der|di))/);
  if (program === "cp") return hasOption(args, /^(-[A-Za-z]*[rRa]|--(rec|ar))/);
  return /^(chmod|chown|diff|gzip|rm|scp)$/.test(program) && hasOption(args, /^(-[A-Za-z]*[rR]|--r)/);
}

/** Whether a search may have no path, and so read the current folder. An apparent path may be an option's value. */
function mayLackPath(program: string, paths: Word[], args: Word[]): boolean {
  // In grep, -E and -r take no value. In other searches they do.
  const options = args
    .filter(isOption)
    .map(({ value }) =>
      program.endsWith("grep") && !value.startsWith("--") ? value.replace(/[Er]/g, "n") : value,
    );
  return paths.length <= options.filter((option) => !WITHOUT_VALUE.test(option)).length;
}

/** What a copy writes: its destination, and where that is a folder, each source's name in it. */
function destinationsOf(args: Word[], operands: Word[], isDeep: boolean): FileUse[] {
  // With -t, the folder is that option's value, and not the last operand.
  const hasTargetOption = hasOption(args, /^(-[A-Za-z]*t|--t)/);
  const targets = hasTargetOption
    ? [...operands, ...args.filter(isOption).flatMap(attachedFile)]
    : operands.slice(-1);
  if (targets.length > MAX_COPY_TARGETS) return [{ word: unknownWord("…"), ...WRITE }];
  return targets.flatMap((target): FileUse[] => [
    { word: target, reads: false, writes: hasTargetOption ? "perhaps" : true },
    ...operands
      .filter((source) => source !== target)
      .flatMap((source): FileUse[] => {
        const kind = isLiteral(source) ? target.kind : source.kind;
        if (kind === "quoted" || kind === "split") return [{ word: source, ...WRITE }];
        const name = source.value.slice(source.value.lastIndexOf("/") + 1);
        const word: Word = { ...literalWord(`${target.value}/${name}`), kind };
        return [{ word, reads: false, writes: "perhaps", isRecursive: isDeep }];
      }),
  ]);
}

function filesOfInvocation({ words }: Invocation): FileUse[] {
  const program = programOf(words);
  const args = words.slice(1);
  const access = accessOf(program, args);
  if (!access.reads && !access.writes) return [];
  const isDeep = isRecursive(program, args);
  const isSearch = FILTERS.test(program) || (program === "git" && isDeep);
  const operands = args.filter((word) => !isOption(word) && !(program === "git" && word.value === "grep"));
  const startsWithPattern =
    isSearch &&
    !hasOption(args, /^(-[A-Za-z]*[ef]|--(regexp|file(=|$)|expression))/) &&
    operands[0]?.kind !== "split";
  const paths = operands.slice(startsWithPattern ? 1 : 0);
  const startsHere = isSearch
    ? mayLackPath(program, paths, args)
    : program === "find" && args.slice(0, 1).some(isOption);
  if (isDeep && startsHere) paths.push(literalWord("."));

  // Skip options such as `--exclude=.env`, which name a file that the program will not open.
  const attached = args.filter(({ value }) => !/^--(exclude|ignore)/.test(value)).flatMap(attachedFile);
  return [
    ...paths.map((word) => ({ word, ...access, isRecursive: isDeep })),
    ...attached.map((word) => ({ word, ...UNKNOWN })),
    ...(COPIERS.test(program) ? destinationsOf(args, operands, isDeep) : []),
    // An awk program can open a file that it names.
    ...(program.endsWith("awk") ? args.flatMap(({ value }) => filesInCode(value)) : []),
  ];
}

/** The files that a line names, and the folders that it changes to, from which relative names may start. */
export function filesOf({ source, invocations, redirects }: ShellLine): {
  files: FileUse[];
  folders: Word[];
} {
  // Code can reach an interpreter from anywhere in the line: an argument, a here-document or a pipe.
  const runsCode = invocations.some(({ runsUnreadCode }) => runsUnreadCode);
  const texts = [source, ...invocations.flatMap(({ words }) => words.map(({ value }) => value))];
  return {
    files: [
      ...redirects.map(({ file, writes }) => ({ word: file, ...(writes ? WRITE : READ) })),
      ...invocations.flatMap(filesOfInvocation),
      ...(runsCode ? filesInCode(texts.join('"')) : []),
    ],
    folders: invocations
      .filter(({ words }) => /^(cd|pushd)$/.test(programOf(words)))
      .map(({ words }) => words.slice(1).find((word) => !isOption(word)) ?? literalWord("~")),
  };
}
