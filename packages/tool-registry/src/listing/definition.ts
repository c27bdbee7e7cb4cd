import type { Tool } from "@saddlery/contracts";

/** A tool's data fields, without its functions. */
export type Definition = Omit<Tool, "call" | "normalizeInput" | "validateInput">;

/** Returns the description, or "" if it is null or missing, as it sometimes is in real tools. */
export function descriptionOf({ description }: Pick<Tool, "description">): string {
  return typeof description === "string" ? description : "";
}

export function definitionOf(tool: Definition): Definition {
  const { name, inputSchema, origin, annotations, subject } = tool;
  const { title, outputSchema, _meta, alwaysLoad, deferLoading } = tool;
  return {
    name,
    description: descriptionOf(tool),
    inputSchema,
    ...(origin && { origin }),
    ...(annotations && { annotations }),
    ...(subject && { subject }),
    ...(title && { title }),
    ...(outputSchema && { outputSchema }),
    ...(_meta && { _meta }),
    ...(alwaysLoad && { alwaysLoad }),
    ...(deferLoading && { deferLoading }),
  };
}

/** The part of a tool that a model reads. */
export type Signature = Pick<Tool, "name" | "description" | "inputSchema">;

export function signatureOf(tool: Signature): Signature {
  return { name: tool.name, description: descriptionOf(tool), inputSchema: tool.inputSchema };
}

export function hasSameSchema(a: Signature, b: Signature): boolean {
  return a.inputSchema === b.inputSchema || JSON.stringify(a.inputSchema) === JSON.stringify(b.inputSchema);
}

export function hasSameSignature(a: Signature, b: Signature): boolean {
  return descriptionOf(a) === descriptionOf(b) && hasSameSchema(a, b);
}
