import { isRecord, matchesWildcard, type Workspace } from "@saddlery/contracts";
import { allowEach, type Judge } from "./judge.js";
import type { PolicyOptions, ToolSubject } from "./policy-types.js";

const SAFE_VARIABLES = [
  "CI",
  "NODE_ENV",
  "DEBUG",
  "LANG",
  "LC_ALL",
  "TZ",
  "TERM",
  "NO_COLOR",
  "FORCE_COLOR",
  "RUST_LOG",
  "RUST_BACKTRACE",
  "PYTHONUNBUFFERED",
];
const DEFAULT_SUBJECT: ToolSubject = { command: "command", paths: ["file_path", "path"] };
/** For `Skill(name)`, `Task(type)`, `WebFetch(domain:host)` and the like. */
const TEXT_FIELDS = ["name", "subagent_type", "url", "query", "pattern"];

/** What a call acts on. */
export interface Subject {
  command?: string;
  paths: string[];
  text?: string;
}

const isText = (value: unknown): value is string => typeof value === "string";
const quoted = (word: string): string =>
  /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export function subjectOf(toolName: string, input: unknown, subjects: PolicyOptions["subjects"]): Subject {
  const fields = isRecord(input) ? input : {};
  const declared =
    subjects && Object.entries(subjects).find(([name]) => name.toLowerCase() === toolName.toLowerCase())?.[1];
  const { command: commandField = "", paths = [] } = declared ?? DEFAULT_SUBJECT;
  const command = fields[commandField];
  return {
    command: Array.isArray(command)
      ? command.map(String).map(quoted).join(" ")
      : isText(command)
        ? command
        : undefined,
    paths: paths.flatMap((field) => fields[field]).filter(isText),
    text: TEXT_FIELDS.map((field) => fields[field]).find(isText),
  };
}

function judgeText(text: string): Judge {
  const host = URL.canParse(text) ? new URL(text).hostname.replace(/\.$/, "") : undefined;
  const matches = ({ pattern }: { pattern: string }): boolean => {
    if (pattern.startsWith("domain:"))
      return host !== undefined && matchesWildcard(pattern.slice("domain:".length).toLowerCase(), host);
    return matchesWildcard(pattern, text) || pattern.replace(/[: ]\*$/, "") === text;
  };
  return { meets: matches, allowedBy: (rules) => allowEach([text], rules, matches, String) };
}

const NOTHING_TO_JUDGE: Judge = {
  meets: () => "perhaps",
  allowedBy: () => "its input has no command or path for a rule to match",
};

/** The shell parser and the glob matcher load only when a rule needs them. */
export async function judgeOf(
  { command, paths, text }: Subject,
  toolName: string,
  workspace: Workspace,
  safeVariables: readonly string[] = SAFE_VARIABLES,
): Promise<Judge> {
  // An editor's `command` is a verb such as "create", and its rules are about its path.
  const isShell =
    command !== undefined &&
    (paths.length === 0 || /\s/.test(command) || /bash|shell|exec|run|terminal/i.test(toolName));
  if (isShell) return (await import("./judge-command.js")).judgeCommand(command, safeVariables);
  if (paths.length > 0) return (await import("./judge-paths.js")).judgePaths(paths, workspace);
  return text === undefined ? NOTHING_TO_JUDGE : judgeText(text);
}
