/// <reference lib="es2024.string" />

import { structuredText, toJson } from "../structured-text.js";
import { isRecord } from "../text.js";
import { type CheckedImage, createImageCheck } from "./model-image.js";
import type { Content, ToolResult } from "./tool.js";

/** A successful result of one text. */
export function textResult(text: string): ToolResult {
  return { content: [{ type: "text", text }] };
}

/** A failure for the model to read. */
export function errorResult(text: string): ToolResult {
  return { ...textResult(text), isError: true };
}

/** What a provider can be given: well-formed text, and whole images under their true types. */
export type ModelContent = Extract<Content, { type: "text" | "image" }>;

type ImageCheck = (data: string) => CheckedImage;

/** How much of a type or a URI a note quotes. */
const MAX_LABEL_LENGTH = 200;

/** Makes a text part, replacing lone surrogates, since providers refuse a request that contains one. */
const textPart = (text: string): ModelContent => ({ type: "text", text: text.toWellFormed() });

/** Coerces a field that should be a string to text, whatever its actual type. */
const textOf = (value: unknown): string =>
  typeof value === "string" || value === undefined || value === null ? (value ?? "") : (toJson(value) ?? "");

const labelOf = (value: unknown): string => textOf(value).slice(0, MAX_LABEL_LENGTH);

/**
 * Returns an image part if the bytes are a valid image, whatever their declared type, and otherwise a note. The note
 * gives the reason only for data that was declared as an image.
 */
function binaryPart(label: string, data: unknown, mimeType: unknown, checkImage: ImageCheck): ModelContent {
  if (typeof data !== "string") return textPart(`[${label}: not shown, because it has no base64 data]`);
  const image = checkImage(data);
  if (!("fault" in image)) return { type: "image", data: image.data, mimeType: image.mimeType };
  const type = labelOf(mimeType) || "binary";
  const reason = label === "image" || type.startsWith("image/") ? `, because ${image.fault}` : "";
  return textPart(`[${label}: ${type}, ${Math.floor(data.length * 0.75)} bytes, not shown${reason}]`);
}

function resourcePart(resource: unknown, checkImage: ImageCheck): ModelContent {
  if (!isRecord(resource)) return textPart("[resource: not shown, because it is malformed]");
  const { uri, text, blob, mimeType } = resource;
  if (text !== undefined && text !== null) return textPart(`${textOf(uri)}:\n${textOf(text)}`);
  return binaryPart(labelOf(uri) || "resource", blob ?? "", mimeType, checkImage);
}

function modelPart(part: unknown, checkImage: ImageCheck): ModelContent {
  if (typeof part === "string") return textPart(part);
  if (!isRecord(part)) return textPart("[A part is not shown, because it is not an object]");
  switch (part.type) {
    case "text":
      return textPart(textOf(part.text));
    case "image":
    case "audio":
      return binaryPart(part.type, part.data, part.mimeType, checkImage);
    case "resource":
      return resourcePart(part.resource, checkImage);
    case "resource_link": {
      const link = `[${textOf(part.name)}](${textOf(part.uri)})`;
      return textPart(part.description ? `${link}: ${textOf(part.description)}` : link);
    }
    default:
      return textPart(`[A part is not shown, because its type "${labelOf(part.type)}" is unknown]`);
  }
}

/** Returns a note if `read` throws, so that a cycle, deep nesting or a throwing getter loses only that part. */
function orNote(what: string, read: () => ModelContent): ModelContent {
  try {
    return read();
  } catch {
    return textPart(`[${what} is not shown, because it cannot be written as JSON]`);
  }
}

function modelParts({ content, structuredContent }: ToolResult): ModelContent[] {
  const given = ([] as unknown[]).concat(content ?? []);
  const checkImage = createImageCheck();
  const parts = given.map((part) => orNote("A part", () => modelPart(part, checkImage)));
  if (structuredContent !== undefined)
    parts.push(orNote("structuredContent", () => textPart(structuredText(structuredContent, given) ?? "")));
  return parts.filter((part) => part.type !== "text" || part.text.trim() !== "");
}

/**
 * Converts a result to text and image parts for a model. It covers both `content` and `structuredContent`, without
 * duplication and without base64 in text. It tolerates a malformed result, and replaces anything that a provider would
 * refuse with a note that says why. Never throws.
 */
export function modelContent(result: ToolResult): ModelContent[] {
  try {
    const parts = modelParts(result);
    // Some providers refuse an empty result.
    return parts.length > 0 ? parts : [textPart("(no output)")];
  } catch {
    return [textPart("[The result is not shown, because it cannot be read]")];
  }
}

/** The text of `modelContent`, with a note in place of each image. */
export function modelText(result: ToolResult): string {
  return modelContent(result)
    .map((part) => (part.type === "text" ? part.text : `[${part.mimeType}]`))
    .join("\n");
}
