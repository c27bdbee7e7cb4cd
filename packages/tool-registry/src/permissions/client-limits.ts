// A client asks about some calls that its own allow rules match. People write their rules with that in mind, so
// such a rule must not allow more here.
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import type { ClientRules } from "@saddlery/clients";
import { matchesWildcard } from "@saddlery/contracts";
import { pathListMatcher } from "@saddlery/contracts/glob";
import { expandPath, isInside } from "@saddlery/workspace";
import { type FileUse, filesOf } from "../shell/files.js";
import { readShell, type ShellLine } from "../shell/read.js";
import { isLiteral, programOf, type Word } from "../shell/words.js";
import { isPathSized } from "./judge-paths.js";
import type { PathContext } from "./path-rules.js";
import { EDITING_TOOLS, type Rule } from "./rule.js";
import type { Targets } from "./subject.js";

/** Escapes, line breaks and odd spaces are read in different ways by different shells. */
const UNUSUAL_WORD = /^=|\$'|\\\s|[^\S ]/;
const MAX_FILES = 1000;

/** How specific a rule is: it names only the tool, has a pattern with a wildcard, or has an exact pattern. */
type Precision = "tool" | "wildcard" | "exact";

/** The paths of one call, as one client sees them. */
interface View {
  isProtected(path: string): boolean;
  isOutside(path: string): boolean;
  /** Whether the path is or contains a working folder or the home folder, or is a top-level system folder. */
  isVital(path: string): boolean;
  isThroughLink(path: string): boolean;
}

function createView({ folders, limits }: ClientRules, { files, destinationsOf }: PathContext): View {
  const { workspace } = files;
  const working = folders.map((folder) => files.realPath(folder));
  const [cwd = workspace.cwd] = working;
  const patterns = (limits?.protectedPaths ?? []).map((pattern) => pattern.toLowerCase());
  const matches = pathListMatcher(patterns);
  // Match relative to the working folder, since a worktree may itself lie inside a protected folder.
  const route = (path: string): string =>
    isInside(cwd, path) ? relative(cwd, path) : path.replace(/^\//, "");
  const spelled = (path: string): string => {
    const absolute = expandPath(path, workspace);
    return isInside(workspace.cwd, absolute) ? resolve(cwd, relative(workspace.cwd, absolute)) : absolute;
  };
  const forms = (path: string): string[] => [spelled(path), ...destinationsOf(path)];
  return {
    isProtected: (path) =>
      patterns.length > 0 &&
      forms(path).some((form) => matches(route(form).replaceAll(sep, "/").toLowerCase())),
    isOutside: (path) =>
      destinationsOf(path).some((real) => !working.some((folder) => isInside(folder, real))),
    isVital: (path) =>
      destinationsOf(path).some(
        (real) =>
          [...working, workspace.home].some((folder) => isInside(real, folder)) ||
          dirname(real) === dirname(dirname(real)),
      ),
    isThroughLink: (path) => new Set(forms(path)).size > 1,
  };
}

function pathViolation(path: string, rule: Rule, view: View): string | undefined {
  if (EDITING_TOOLS.includes(rule.name.toLowerCase()) && view.isProtected(path))
    return `${path} is a protected path`;
  if (rule.client?.isConfined && view.isOutside(path)) return `${path} is outside the working folders`;
  return rule.pattern !== undefined && view.isThroughLink(path) ? `${path} leads through a link` : undefined;
}

/** Returns why a wildcard rule must not allow this command line, or undefined if it may. */
function syntaxViolation(line: ShellLine, exactOnly: readonly string[]): string | undefined {
  if (line.isCompound) return "it is more than plain commands";
  const isUnusual = (word: Word): boolean =>
    !(isLiteral(word) || word.kind === "glob") || UNUSUAL_WORD.test(word.text);
  for (const { words, assignments } of line.invocations) {
    if (assignments.length > 0) return "it sets a variable";
    if (words.some(isUnusual)) return "one of its words is not plain text";
    const command = [programOf(words), ...words.slice(1).map(({ value }) => value)].join(" ");
    if (exactOnly.some((pattern) => matchesWildcard(pattern, command)))
      return `such a use of ${programOf(words)} needs a rule that spells out the whole command`;
  }
  return undefined;
}

/** Returns why a use of a file is not allowed. With `isBounded`, the file must be known and in the working folders. */
function fileViolation(use: FileUse, isBounded: boolean, isMoved: boolean, view: View): string | undefined {
  const { word, writes, isRecursive } = use;
  const { value } = word;
  const isKnown = isLiteral(word) && isPathSized(value) && !/^~[^/]/.test(word.text);
  const isReadGlob =
    word.kind === "glob" && !writes && isPathSized(value) && !/(^|\/)\.|\*.*\/|^~/.test(value);
  if (!isKnown && !isReadGlob)
    return isBounded || (writes === true && isRecursive)
      ? "its files are only known when it runs"
      : undefined;
  if (isMoved && !isAbsolute(value) && (isBounded || writes)) return "it names files after changing folder";
  if (writes && view.isProtected(value)) return `${value} is a protected path`;
  if (writes === true && isRecursive && view.isVital(value)) return `it may move or remove all of ${value}`;
  return isBounded && view.isOutside(value) ? `${value} is outside the working folders` : undefined;
}

function commandViolation(
  command: string,
  precision: Precision,
  client: ClientRules,
  view: View,
): string | undefined {
  const { fileCommands = [], exactOnly = [], safeVariables = [] } = client.limits ?? {};
  const line = readShell(command, safeVariables);
  const ofSyntax = precision === "wildcard" ? syntaxViolation(line, exactOnly) : undefined;
  if (ofSyntax) return ofSyntax;
  const invocations = line.invocations.filter(({ words }) => fileCommands.includes(programOf(words)));
  const { files, folders } = filesOf({ ...line, invocations });
  if (files.length > MAX_FILES) return `it names over ${MAX_FILES} files`;
  const isBounded = precision !== "tool" || client.isConfined === true;
  const isMoved = folders.length > 0;
  if (isBounded && isMoved && line.invocations.length > 1) return "it changes folder among other commands";
  if (isBounded && line.redirects.length > 0) return "it redirects to or from a file";
  const entered = folders.map((word): FileUse => ({ word, reads: true, writes: false }));
  return [
    ...entered.map((use) => fileViolation(use, isBounded, false, view)),
    ...files.map((use) => fileViolation(use, isBounded, isMoved, view)),
  ].find(Boolean);
}

function precisionOf({ pattern }: Rule): Precision {
  if (pattern === undefined) return "tool";
  return pattern.includes("*") ? "wildcard" : "exact";
}

/** Creates the check for one call. It returns why a client's allow rule does not cover the call, or undefined. */
export function createLimitCheck(
  { commands, paths }: Omit<Targets, "texts">,
  context: () => PathContext,
): (rule: Rule) => string | undefined {
  // Cache answers by file, tool and precision, since a file may hold a thousand rules.
  const answers = new Map<string, string | undefined>();
  function answer(rule: Rule, client: ClientRules): string | undefined {
    if (!paths.every(isPathSized)) return "a path is too long to check";
    const view = createView(client, context());
    return [
      ...paths.map((path) => pathViolation(path, rule, view)),
      ...commands.map((command) => commandViolation(command, precisionOf(rule), client, view)),
    ].find(Boolean);
  }
  return (rule) => {
    const { client, name } = rule;
    // A client applies these limits only to its built-in tools, and not to MCP tools.
    if (!client || name.startsWith("mcp__") || commands.length + paths.length === 0) return undefined;
    const kind = JSON.stringify([client.path, name, precisionOf(rule)]);
    if (!answers.has(kind)) answers.set(kind, answer(rule, client));
    return answers.get(kind);
  };
}
