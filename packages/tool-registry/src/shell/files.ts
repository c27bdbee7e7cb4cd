// Which files a command line names, so that a rule about a path also holds for `cat` and `>`.
import type { Invocation, ShellLine } from "./read.js";
import { isLiteral, programOf, unknownWord, type Word } from "./words.js";

/** A word of a command that names a file, or may. */
export interface FileUse {
  word: Word;
  /** `read` and `write`: the program is known to open it. `named`: it is only an argument. */
  access: "read" | "write" | "named";
  /** If it is a folder, the program may open everything in it. */
  isRecursive?: boolean;
}

const READERS = new Set(
  `. base32 base64 bat cat cmp comm cut diff fold head hexdump less more nl od paste rev sort source strings
  tac tail uniq wc xxd 7z cp rsync scp tar zip`.split(/\s+/),
);
const WRITERS = new Set("dd install ln mv rm shred tee touch truncate unlink".split(" "));
/** Readers whose first operand is a pattern or a program, unless an option gives that. */
const FILTERS = /^([ef]?grep|rg|ag|ack|sed|[gmn]?awk|jq|yq)$/;
const ALWAYS_RECURSIVE = /^(rg|ag|ack|7z|rsync|tar|zip)$/;
const OPENS_NOTHING = /^(:|\[|basename|cd|dirname|echo|pushd|printf|test|which)$/;

const literalWord = (value: string): Word => ({ text: value, value, start: value, kind: "literal" });
const isOption = ({ start }: Word): boolean => /^-./.test(start);

/** The file in `--file=x`, `if=x`, `-fx` and `@x`. */
function attachedFile(word: Word): Word[] {
  const value = /^(?:[\w-]+=@?|@|-[A-Za-z])(.+)$/s.exec(word.value)?.[1];
  if (value === undefined) return [];
  return isLiteral(word) ? [literalWord(value)] : [unknownWord(value)];
}

function accessOf(program: string, options: string[]): FileUse["access"] {
  const editsInPlace =
    program === "sed" && options.some((option) => /^(-[A-Za-z]*i|--in-place)/.test(option));
  if (WRITERS.has(program) || editsInPlace) return "write";
  return READERS.has(program) || FILTERS.test(program) ? "read" : "named";
}

function filesOfInvocation({ words, runsUnreadCode }: Invocation): FileUse[] {
  const program = programOf(words);
  if (OPENS_NOTHING.test(program)) return [];
  const args = words.slice(1);
  const options = args.filter(isOption).map(({ value }) => value);
  const access = accessOf(program, options);
  let operands = args.filter((word) => !isOption(word));
  // `--exclude=.env` keeps a program away from a file.
  const attached = args.filter(({ value }) => !/^--(exclude|ignore)/.test(value)).flatMap(attachedFile);
  const hasPatternOption = options.some((option) =>
    /^(-[A-Za-z]*[ef]|--(regexp|file|expression))/.test(option),
  );
  if (FILTERS.test(program) && !hasPatternOption && operands[0]?.kind !== "split")
    operands = operands.slice(1);

  const isRecursive =
    ALWAYS_RECURSIVE.test(program) ||
    (/grep$|^(cp|scp|diff)$/.test(program) &&
      options.some((option) => /^(-[A-Za-z]*[rR]|-a$|--(deref\S*-)?recursive)/.test(option)));
  // A search with no path reads the current folder. The value of an option may look like a path, so that counts too.
  const mayLackPath =
    operands.length === 0 || options.some((option) => /^-[A-Za-z]*[ABCefgmt]$/.test(option));
  if (isRecursive && FILTERS.test(program) && mayLackPath) operands = [...operands, literalWord(".")];

  const inCode = runsUnreadCode ? args.flatMap(({ value }) => value.split(/["'`]/)) : [];
  const uses = [
    ...operands.map((word): FileUse => ({ word, access, isRecursive })),
    ...[...attached, ...inCode.map(literalWord)].map((word): FileUse => ({ word, access: "named" })),
  ];
  const destination = program === "cp" ? operands.at(-1) : undefined;
  return destination ? [...uses, { word: destination, access: "write" }] : uses;
}

/** The files that a line names, and the folders that it changes to, from which relative names may start. */
export function filesOf({ invocations, redirects }: ShellLine): { files: FileUse[]; folders: Word[] } {
  return {
    files: [
      ...redirects.map(({ file, writes }): FileUse => ({ word: file, access: writes ? "write" : "read" })),
      ...invocations.flatMap(filesOfInvocation),
    ],
    folders: invocations
      .filter(({ words }) => /^(cd|pushd)$/.test(programOf(words)))
      .map(({ words }) => words.slice(1).find((word) => !isOption(word)) ?? literalWord("~")),
  };
}
