import { type Content, isRecord, type ToolResult } from "@saddlery/contracts";
import type { Json } from "./wire.js";

const NEEDS = new Map<unknown, string[]>([
  ["text", ["text"]],
  ["image", ["data", "mimeType"]],
  ["audio", ["data", "mimeType"]],
  ["resource_link", ["uri", "name"]],
]);

/** Whether each of these fields can be shown as text. A server may leave one out, or send null for it. */
const areScalars = (record: Json, fields: string[]): boolean =>
  fields.every((field) => typeof record[field] !== "object" || record[field] === null);

function isContent(part: unknown): part is Content {
  if (!isRecord(part)) return false;
  if (part.type === "resource")
    return isRecord(part.resource) && areScalars(part.resource, ["uri", "mimeType", "text", "blob"]);
  const hasFields = NEEDS.get(part.type)?.every((field) => typeof part[field] === "string") ?? false;
  return hasFields && areScalars(part, ["description"]);
}

/** A part of a kind that we do not know, or without its fields, reaches the model as JSON. */
function contentOf(part: unknown): Content {
  if (typeof part === "string") return { type: "text", text: part };
  return isContent(part) ? part : { type: "text", text: JSON.stringify(part) ?? "" };
}

const listOf = (value: unknown): unknown[] =>
  value === undefined || value === null ? [] : Array.isArray(value) ? value : [value];

export function toolResult({ content, isError, structuredContent }: Json): ToolResult {
  const result: ToolResult = { content: listOf(content).map(contentOf) };
  if (isError) result.isError = true;
  if (structuredContent !== undefined) result.structuredContent = structuredContent;
  return result;
}

export function resourceResult({ contents }: Json): ToolResult {
  return { content: listOf(contents).map((resource) => contentOf({ type: "resource", resource })) };
}

/** Every message of a prompt, each after its role. */
export function promptResult({ messages }: Json): ToolResult {
  return {
    content: listOf(messages)
      .filter(isRecord)
      .flatMap(({ role, content }): Content[] => [
        { type: "text", text: `[${role}]` },
        ...listOf(content).map(contentOf),
      ]),
  };
}
