import { errorMessage, type Tool } from "@saddlery/contracts";

/** OpenAI gives a call's arguments as JSON text. */
function parsedInput(input: unknown): unknown {
  if (typeof input !== "string") return input ?? {};
  try {
    return input.trim() === "" ? {} : JSON.parse(input);
  } catch (error) {
    throw new Error(`its input is not valid JSON (${errorMessage(error)})`);
  }
}

/** A model's input as its tool's own schema names it. Middleware, validation and permissions all get this. */
export function readInput(_tool: Tool, given: unknown): unknown {
  return parsedInput(given);
}
