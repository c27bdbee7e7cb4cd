// Detects calls that may run code. In doubt it says yes, since a false positive only costs a question to the user.
import { isRecord, type Tool } from "@saddlery/contracts";
import { hintsIn, subjectOf, wordsOf } from "./subject.js";

const RUNNER =
  /^(bash|sh|zsh|cmd|(power)?shell|pwsh|terminal|stdin|i?python|javascript|repl|interpreter|exec|execute|execution|eval|evaluate)$/;
/** Verbs that count only at the start of a tool's name: `get_workflow_run` runs nothing. */
const FIRST_VERB = /^(run|spawn)$/;
const CODE_FIELD = /^(code|snippet|program)$/;

/** Whether a field holds source code. A single word does not count, since it may be a country or coupon code. */
function holdsCode([name, value]: [string, unknown]): boolean {
  return CODE_FIELD.test(wordsOf(name).at(-1) ?? "") && typeof value === "string" && /[^\w-]/.test(value);
}

export function runsCode(tool: Tool & { alias?: string }, input: unknown): boolean {
  const names = [tool.origin?.tool ?? tool.name, tool.alias ?? ""].map(wordsOf);
  if (names.some((words) => FIRST_VERB.test(words[0] ?? "") || words.some((word) => RUNNER.test(word))))
    return true;
  const { main, all, isUnreadable } = subjectOf(hintsIn(tool.name), input, tool.subject);
  const isEditorVerb = (command: string): boolean => main.paths.length > 0 && /^\w+$/.test(command);
  if (isUnreadable || !all.commands.every(isEditorVerb)) return true;
  return isRecord(input) && Object.entries(input).some(holdsCode);
}
