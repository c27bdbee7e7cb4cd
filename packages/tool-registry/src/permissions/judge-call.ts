// Combines the matchers for a call's commands, paths and texts.
import { unescape as decodePercents } from "node:querystring";
import type { Files } from "@saddlery/workspace";
import { readShell, type ShellLine } from "../shell/read.js";
import { createLimitCheck } from "./client-limits.js";
import { type Judge, type Match, strongest } from "./judge.js";
import { judgeCommand } from "./judge-command.js";
import { type Matcher, matchSearch, matchShellFiles } from "./judge-files.js";
import { isPathSized, judgePaths } from "./judge-paths.js";
import { judgeTexts } from "./judge-text.js";
import { createPathContext, type PathContext } from "./path-rules.js";
import type { PatternRule, Rule } from "./rule.js";
import { isEmpty, isFileUrl, type Subject, type Targets } from "./subject.js";

/** Matches a whole call against rules that have patterns. */
export interface CallJudge extends Judge {
  /**
   * Matches a `Read` or `Edit` rule against the files that the call may reach, even if the rule does not name the
   * call's tool. An `Edit` rule is matched only against the files of shell commands.
   */
  reachesFile: Matcher;
  /** Matches a `Bash` rule against the commands of a shell tool that has another name. */
  runsCommand: Matcher;
  /** Returns why the client that an allow rule comes from would still ask about this call, if it would. */
  objectionTo(rule: Rule): string | undefined;
}

/** Makes a value when it is first asked for, since most calls need only some of the judges. */
function lazily<T>(create: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: create() };
    return made.value;
  };
}

function allowAll(judges: Judge[], rules: PatternRule[]): Rule[] | string {
  const answers = judges.map((judge) => judge.allowedBy(rules));
  return answers.find((answer) => typeof answer === "string") ?? (answers as Rule[][]).flat();
}

/** A `file:` URL is a path too. */
const pathsInUrls = (texts: string[]): string[] =>
  texts
    .filter((text) => isFileUrl(text) && URL.canParse(text))
    .map((url) => decodePercents(new URL(url).pathname));

export function judgeCall(subject: Subject, files: Files, safeVariables: readonly string[]): CallJudge {
  const context: () => PathContext = lazily(() => createPathContext(files));
  const lines = new Map<string, ShellLine>();
  const lineOf = (command: string): ShellLine => {
    const line = lines.get(command) ?? readShell(command, safeVariables);
    lines.set(command, line);
    return line;
  };
  const judgesOf = ({ commands, paths, texts }: Targets): Judge[] => [
    ...commands.map((command) => judgeCommand(command, lineOf(command))),
    ...(paths.length > 0 ? [judgePaths(paths, context())] : []),
    ...(texts.length > 0 ? [judgeTexts(texts)] : []),
  ];

  const { commands, texts } = subject.all;
  const paths = [...subject.all.paths, ...pathsInUrls(texts)];
  const others = subject.others.filter(isPathSized);
  const main = judgesOf(subject.main);
  const all = judgesOf({ commands, paths, texts });
  const guesses = lazily(() => judgesOf({ commands: others, paths: others, texts: others }));
  const otherPaths = lazily(() => judgesOf({ commands: [], paths: others, texts: [] }));
  const ownPaths = lazily(() => judgesOf({ commands: [], paths, texts: [] }));
  const shells = lazily(() => judgesOf({ commands, paths: [], texts: [] }));
  const searches = lazily(() =>
    subject.searches ? [matchSearch(paths.length > 0 ? paths : ["."], context())] : [],
  );
  const shellFiles = lazily(() =>
    commands.map((command) => matchShellFiles(lineOf(command), paths, context())),
  );
  const objectionOf = createLimitCheck({ commands, paths }, context);
  const perhapsIn = (judges: Judge[], rule: PatternRule): Match =>
    judges.some((judge) => judge.meets(rule) === true) && "perhaps";

  return {
    uncertainty: all.map(({ uncertainty }) => uncertainty).find(Boolean),
    exact: main.length === 1 ? main[0]?.exact : undefined,
    objectionTo: objectionOf,
    meets: (rule) =>
      strongest([
        ...all.map((judge) => judge.meets(rule)),
        (isEmpty(subject.main) || subject.isUnreadable) && "perhaps",
        perhapsIn(guesses(), rule),
      ]),
    runsCommand: (rule) =>
      subject.isShell &&
      strongest([
        subject.isUnreadable && "perhaps",
        ...shells().flatMap((judge): Match[] => [
          judge.meets(rule),
          judge.uncertainty !== undefined && "perhaps",
        ]),
      ]),
    reachesFile(rule) {
      const inShell = shellFiles().map((matches) => matches(rule));
      if (rule.name.toLowerCase() !== "read") return strongest(inShell);
      return strongest([
        ...inShell,
        ...ownPaths().map((judge) => judge.meets(rule)),
        ...searches().map((matches) => matches(rule)),
        subject.isUnreadable && "perhaps",
        paths.length > 0 && perhapsIn(otherPaths(), rule),
      ]);
    },
    allowedBy(rules) {
      if (subject.isUnreadable)
        return "its input is too large, or holds a command or a path that is not text";
      return main.length > 0 ? allowAll(main, rules) : "its input has no command or path for a rule to match";
    },
  };
}
