import { isRecord, type JsonSchema, type ToolAnnotations } from "@saddlery/contracts";

export interface ListedTool {
  name: string;
  description: string;
  inputSchema: JsonSchema;
  annotations?: ToolAnnotations;
}

/** All that is known about a server without it running. */
export interface Listing {
  protocol: "legacy" | "modern";
  tools: ListedTool[];
  hasResources: boolean;
  hasPrompts: boolean;
  instructions?: string;
  /** What was wrong with its answers. */
  problems: string[];
}

/** Each tool is read on its own, since the SDKs reject a whole list over one odd entry. */
export function readTool(value: unknown): ListedTool | undefined {
  if (!isRecord(value) || typeof value.name !== "string" || value.name === "") return undefined;
  const { name, description, title, inputSchema, annotations } = value;
  const schema = isRecord(inputSchema) ? inputSchema : {};
  if (schema.type !== undefined && schema.type !== "object") return undefined;
  return {
    name,
    description: [description, title].find((text) => typeof text === "string") ?? "",
    inputSchema: schema.type ? schema : { type: "object", ...schema },
    ...(isRecord(annotations) && { annotations }),
  };
}
