import { errorMessage, type Tool } from "@saddlery/contracts";
import { formsOf } from "../schema/forms.js";
import { withOriginalKeys } from "../schema/keys.js";

/** Parses an input that is JSON text, which is how OpenAI sends a call's arguments. */
export function parsedInput(input: unknown): unknown {
  if (typeof input !== "string") return input ?? {};
  try {
    return input.trim() === "" ? {} : JSON.parse(input);
  } catch (error) {
    throw new Error(`its input is not valid JSON (${errorMessage(error)})`);
  }
}

/** Parses a model's input, and restores keys that were aliased. Middleware, validation and permissions all get this. */
export function readInput(tool: Tool, given: unknown): unknown {
  const input = parsedInput(given);
  const forms = formsOf(tool.inputSchema);
  if ("fault" in forms || !forms.aliases) return input;
  return withOriginalKeys(input, forms.repaired.schema, forms.aliases);
}

/** Returns a hint for each aliased key in `issues`. Issues use the original keys, which the model may not know. */
export function aliasNotes(tool: Tool, issues: string[]): string[] {
  const forms = formsOf(tool.inputSchema);
  const aliases = "fault" in forms ? [] : [...(forms.aliases?.byKey ?? [])];
  return aliases
    .filter(([key]) => key !== "" && issues.some((issue) => issue.includes(key)))
    .map(([key, alias]) => `${JSON.stringify(key)} can be given as "${alias}".`);
}
