// `call_tool` is only a wrapper. The registry unwraps it first, so everything else sees only the inner call.
import { isRecord } from "@saddlery/contracts";
import type { Definition } from "../listing/definition.js";
import { CALL_TOOL, SEARCH_TOOLS } from "../listing/tool-list.js";
import { parsedInput } from "./input.js";

export function callToolDefinition(): Definition {
  return {
    name: CALL_TOOL,
    description: `Runs a tool that is not in your list. Get its name and inputSchema from ${SEARCH_TOOLS} first.`,
    inputSchema: {
      type: "object",
      properties: {
        name: { type: "string", description: "The tool's name." },
        input: {
          type: "object",
          description: "Its input, as its inputSchema describes it.",
          additionalProperties: true,
        },
      },
      required: ["name"],
    },
  };
}

/** Extracts the inner call from the input of `call_tool`. Throws a message for the model if the input is malformed. */
export function innerCall(given: unknown): { name: string; input: unknown } {
  const outer = parsedInput(given);
  if (!isRecord(outer) || typeof outer.name !== "string" || outer.name === "")
    throw new Error('give the tool to run as "name", and its input as "input"');
  const { name, input, ...others } = outer;
  // Reject fields outside `input`. Otherwise the tool would silently run without them.
  const [stray] = Object.keys(others);
  if (stray !== undefined)
    throw new Error(`it has no field ${JSON.stringify(stray)}. Put all of the tool's input inside "input"`);
  if (name === CALL_TOOL) throw new Error('it cannot run itself. Give the tool to run as "name"');
  return { name, input };
}
