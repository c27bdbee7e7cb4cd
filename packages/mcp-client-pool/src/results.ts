import { type Content, isRecord, type ToolResult } from "@saddlery/contracts";
import type { Json } from "./wire.js";

const NEEDS: Record<string, string[]> = {
  text: ["text"],
  image: ["data", "mimeType"],
  audio: ["data", "mimeType"],
  resource_link: ["uri", "name"],
};

/** A part of a kind that we do not know, or without its fields, reaches the model as JSON. */
function contentOf(part: unknown): Content {
  if (typeof part === "string") return { type: "text", text: part };
  const needs =
    isRecord(part) && Object.hasOwn(NEEDS, String(part.type)) ? NEEDS[String(part.type)] : undefined;
  const isSound =
    isRecord(part) &&
    (needs?.every((field) => typeof part[field] === "string") ??
      (part.type === "resource" && isRecord(part.resource)));
  return isSound ? (part as Content) : { type: "text", text: JSON.stringify(part) ?? "" };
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
