import type { Content, ToolResult } from "./tool.js";

/** A successful result of one text. */
export function textResult(text: string): ToolResult {
  return { content: [{ type: "text", text }] };
}

/** A failure for the model to read. */
export function errorResult(text: string): ToolResult {
  return { ...textResult(text), isError: true };
}

/** What every provider can be given. */
export type ModelContent = Extract<Content, { type: "text" | "image" }>;

const IMAGE_TYPES = /^image\/(png|jpeg|gif|webp)$/;

function binary(data: string, mimeType: string, label: string): ModelContent {
  if (IMAGE_TYPES.test(mimeType)) return { type: "image", data, mimeType };
  return {
    type: "text",
    text: `[${label}: ${mimeType}, ${Math.floor(data.length * 0.75)} bytes, not shown]`,
  };
}

function shown(part: Content): ModelContent {
  if (part.type === "text") return { type: "text", text: part.text };
  if (part.type === "resource_link")
    return {
      type: "text",
      text: `[${part.name}](${part.uri})${part.description ? `: ${part.description}` : ""}`,
    };
  if (part.type !== "resource") return binary(part.data, part.mimeType, part.type);
  const { uri, text, blob = "", mimeType = "binary" } = part.resource;
  return text === undefined ? binary(blob, mimeType, uri) : { type: "text", text: `${uri}:\n${text}` };
}

function isJsonOf(text: string, json: string): boolean {
  try {
    return /^\s*[[{]/.test(text) && JSON.stringify(JSON.parse(text)) === json;
  } catch {
    return false;
  }
}

/** `structuredContent` as text, unless the content says it all already. Binary data is never repeated. */
function structuredText({ content, structuredContent }: ToolResult): string | undefined {
  const texts = content.flatMap((part) => (part.type === "text" ? part.text : []));
  const blobs = content.flatMap((part) =>
    "data" in part ? part.data : part.type === "resource" ? (part.resource.blob ?? []) : [],
  );
  const said = new Set<unknown>([
    ...texts,
    ...content.flatMap((part) => [part.type, "mimeType" in part ? part.mimeType : part.type]),
  ]);
  let isNews = texts.length + blobs.length === 0;
  const json = JSON.stringify(structuredContent, (_, value: unknown) => {
    if (typeof value === "string" && blobs.some((blob) => blob.length > 0 && value.endsWith(blob)))
      return "[attached]";
    isNews ||= (typeof value !== "object" || value === null) && !said.has(value);
    return value;
  });
  return isNews && !texts.some((text) => isJsonOf(text, json)) ? json : undefined;
}

/** A result as text and images: both `content` and `structuredContent`, each said once, and no base64 as text. */
export function modelContent(result: ToolResult): ModelContent[] {
  const structured = result.structuredContent === undefined ? undefined : structuredText(result);
  const parts = result.content.map(shown).filter((part) => part.type !== "text" || part.text.trim() !== "");
  if (structured !== undefined) parts.push({ type: "text", text: structured });
  // Some providers refuse an empty result.
  return parts.length > 0 ? parts : [{ type: "text", text: "(no output)" }];
}

/** The text of `modelContent`, with a note in place of each image. */
export function modelText(result: ToolResult): string {
  return modelContent(result)
    .map((part) => (part.type === "text" ? part.text : `[${part.mimeType}]`))
    .join("\n");
}
