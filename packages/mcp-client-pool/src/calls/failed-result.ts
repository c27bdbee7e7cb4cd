import { type Content, isRecord, type ToolResult } from "@saddlery/contracts";
import { REDACTED } from "@saddlery/contracts/redact";
import type { Json } from "../connection/protocol-client.js";
import { describeLimit, type Limits } from "../limits.js";
import type { Redactor } from "../redactor.js";

/** Each string counts as at least this many bytes toward the limit, since redacting even a short one takes time. */
const LEAST_STRING_BYTES = 256;
/** Fields that MCP defines. Their names are never redacted, even if a configured secret equals one of them. */
const TEXT_FIELDS = new Set(["text", "uri", "name", "description", "mimeType"]);
const BASE64_FIELDS = new Set(["data", "blob"]);

/**
 * A copy of a failed result with the server's secrets hidden everywhere: in every kind of content, and in
 * the keys and values of `structuredContent`. What lies past `maxFailedResultBytes` is left out, with a note.
 */
export function redactFailedResult(result: ToolResult, redactor: Redactor, limits: Limits): ToolResult {
  let room = limits.maxFailedResultBytes;
  let isCut = false;

  function redactString(text: string): string {
    const kept = redactor.head(text, Math.max(room, 0));
    if (kept !== text) isCut = true;
    room -= Math.max(Buffer.byteLength(text), LEAST_STRING_BYTES);
    return redactor.redact(kept);
  }

  /** Maps the items for which there is room. */
  function mapItems<Item, Mapped>(items: Item[], map: (item: Item) => Mapped): Mapped[] {
    const mapped: Mapped[] = [];
    for (const item of items) {
      if (room <= 0) break;
      mapped.push(map(item));
    }
    if (mapped.length < items.length) isCut = true;
    return mapped;
  }

  function redactNumber(value: number): number | string {
    const digits = String(value);
    return redactString(digits) === digits ? value : REDACTED;
  }

  function redactJson(value: unknown): unknown {
    if (typeof value === "string") return redactString(value);
    if (typeof value === "number") return redactNumber(value);
    if (Array.isArray(value)) return mapItems(value, redactJson);
    if (!isRecord(value)) return value;
    return Object.fromEntries(
      mapItems(Object.keys(value), (key) => [redactString(key), redactJson(value[key])]),
    );
  }

  /** Redacts a part of the content, or the resource in one, and keeps its shape. */
  function redactFields(fields: Json, type?: string): Json {
    const known: Json = {};
    const others: [string, unknown][] = [];
    for (const [key, value] of Object.entries(fields)) {
      if (key === "type" && value === type) known.type = type;
      else if (key === "resource" && type === "resource" && isRecord(value))
        known.resource = redactFields(value);
      else if (TEXT_FIELDS.has(key) && typeof value === "string") known[key] = redactString(value);
      else if (BASE64_FIELDS.has(key) && typeof value === "string") known[key] = value;
      else others.push([key, value]);
    }
    return { ...known, ...(redactJson(Object.fromEntries(others)) as Json) };
  }

  function hasEncodedSecret(fields: Json): boolean {
    return [fields.data, fields.blob].some((data) => typeof data === "string" && redactor.isInBase64(data));
  }

  function redactPart(part: Content): Content {
    room -= LEAST_STRING_BYTES;
    if (hasEncodedSecret(part) || (part.type === "resource" && hasEncodedSecret(part.resource)))
      return { type: "text", text: `[${part.type}: not shown, because it holds a secret]` };
    return redactFields(part, part.type) as Content;
  }

  const redacted: ToolResult = { ...result, content: mapItems(result.content, redactPart) };
  if (result.structuredContent !== undefined)
    redacted.structuredContent = redactJson(result.structuredContent);
  if (isCut) {
    const text = `[The rest of this failed result is over ${describeLimit(limits, "maxFailedResultBytes")}.]`;
    redacted.content.push({ type: "text", text });
  }
  return redacted;
}
