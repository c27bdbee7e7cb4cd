import type { Tool } from "@saddlery/contracts";

/** All of a tool that is data. */
export type Definition = Omit<Tool, "call" | "normalizeInput" | "validateInput">;

export function definitionOf(tool: Definition): Definition {
  const { name, description, inputSchema, origin, annotations, subject } = tool;
  const { title, outputSchema, _meta, alwaysLoad } = tool;
  return {
    name,
    description,
    inputSchema,
    ...(origin && { origin }),
    ...(annotations && { annotations }),
    ...(subject && { subject }),
    ...(title && { title }),
    ...(outputSchema && { outputSchema }),
    ...(_meta && { _meta }),
    ...(alwaysLoad && { alwaysLoad }),
  };
}
