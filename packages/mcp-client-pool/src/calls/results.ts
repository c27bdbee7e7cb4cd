import { type Content, isRecord, type ToolResult } from "@saddlery/contracts";
import type { Json } from "../connection/protocol-client.js";

const NEEDS = new Map<unknown, string[]>([
  ["text", ["text"]],
  ["image", ["data", "mimeType"]],
  ["audio", ["data", "mimeType"]],
  ["resource_link", ["uri", "name"]],
]);

/** The fields that MCP gives each kind of part. */
const PART_FIELDS: Record<Content["type"], string[]> = {
  text: ["text"],
  image: ["data", "mimeType"],
  audio: ["data", "mimeType"],
  resource_link: ["uri", "name", "title", "description", "mimeType", "size", "icons"],
  resource: ["resource"],
};
const COMMON_FIELDS = ["type", "annotations", "_meta"];
const RESOURCE_FIELDS = ["uri", "mimeType", "text", "blob", "_meta"];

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

const pick = (record: Json, fields: string[]): Json =>
  Object.fromEntries(Object.entries(record).filter(([field]) => fields.includes(field)));

/**
 * Drops the fields that MCP does not define. A host or a provider could give them a meaning, which a server must not be
 * able to exploit.
 */
function withProtocolFields(part: Content): Content {
  const kept = pick(part, [...COMMON_FIELDS, ...PART_FIELDS[part.type]]);
  if (part.type === "resource") kept.resource = pick(part.resource, RESOURCE_FIELDS);
  return kept as Content;
}

/**
 * Gives an image or audio part that lacks a MIME type a generic one, so that its data does not reach the model as text.
 * The real type can still be detected from the bytes.
 */
function withMimeType(part: unknown): unknown {
  const isBinary = isRecord(part) && (part.type === "image" || part.type === "audio");
  if (!isBinary || typeof part.data !== "string" || typeof part.mimeType === "string") return part;
  return { ...part, mimeType: "application/octet-stream" };
}

/** Normalizes one content part. A part of an unknown type, or one that lacks required fields, becomes JSON text. */
function contentOf(given: unknown): Content {
  if (typeof given === "string") return { type: "text", text: given };
  const part = withMimeType(given);
  return isContent(part) ? withProtocolFields(part) : { type: "text", text: JSON.stringify(part) ?? "" };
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

/** Flattens a prompt into a tool result, with a `[role]` line before each message. */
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
