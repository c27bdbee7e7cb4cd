import { isRecord } from "./text.js";

/** As `JSON.stringify`, but a BigInt is written as its digits. */
export function toJson(value: unknown, replace = (item: unknown): unknown => item): string | undefined {
  return JSON.stringify(value, (_, item: unknown) => replace(typeof item === "bigint" ? String(item) : item));
}

function isJsonOf(text: string, json: string | undefined): boolean {
  try {
    return /^\s*[[{]/.test(text) && JSON.stringify(JSON.parse(text)) === json;
  } catch {
    return false;
  }
}

const isString = (value: unknown): value is string => typeof value === "string";

/**
 * Returns `structuredContent` as JSON text, or undefined if `content` already has the same information. Binary data is
 * never repeated. Throws if the value cannot be serialized.
 */
export function structuredText(structuredContent: unknown, content: unknown[]): string | undefined {
  const parts = content.filter(isRecord);
  const texts = parts.map((part) => part.type === "text" && part.text).filter(isString);
  const blobs = new Set(
    parts.map((part) => (isRecord(part.resource) ? part.resource.blob : part.data)).filter(isString),
  );
  const isBlob = (text: string): boolean => text !== "" && blobs.has(text);
  const said = new Set<unknown>([
    ...texts,
    ...parts.flatMap((part) => [part.type, part.mimeType ?? part.type]),
  ]);
  let isNews = texts.length + blobs.size === 0;
  const json = toJson(structuredContent, (value) => {
    // A data URL has its base64 after the last comma.
    if (isString(value) && (isBlob(value) || isBlob(value.slice(value.lastIndexOf(",") + 1))))
      return "[attached]";
    const isScalar = typeof value !== "object" || value === null;
    if (isScalar && !said.has(value)) isNews = true;
    return value;
  });
  return isNews && !texts.some((text) => isJsonOf(text, json)) ? json : undefined;
}
