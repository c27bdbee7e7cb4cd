// Compares the header of a SKILL.md with the one that its server listed.
import { isRecord } from "@saddlery/contracts";
import { MAX_HEADER_BYTES } from "./entry.js";

const FENCES = /^---[ \t]*\n(.*?)(?<=\n)---[ \t]*(?:\n|$)/s;

/** Deep equality that walks only as far as `listed` goes, so that YAML aliases in `written` cannot make it slow. */
function isSame(listed: unknown, written: unknown): boolean {
  if (Array.isArray(listed))
    return (
      Array.isArray(written) &&
      listed.length === written.length &&
      listed.every((item, index) => isSame(item, written[index]))
    );
  if (!isRecord(listed) || !isRecord(written)) return listed === written;
  const keys = Object.keys(listed);
  return (
    keys.length === Object.keys(written).length &&
    keys.every((key) => Object.hasOwn(written, key) && isSame(listed[key], written[key]))
  );
}

/**
 * Returns the body of a SKILL.md, or undefined unless its header equals `listed` exactly. Nothing is repaired, and
 * values have YAML 1.2 types, as they do in the list: `version: 1.0` is the number 1.
 */
export async function bodyUnder(listed: object, bytes: Uint8Array): Promise<string | undefined> {
  const text = new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
  const [whole, source] = FENCES.exec(text) ?? [];
  if (whole === undefined || source === undefined || source.length > 2 * MAX_HEADER_BYTES) return undefined;
  const { CORE_SCHEMA, load } = await import("js-yaml");
  try {
    return isSame(listed, load(source, { schema: CORE_SCHEMA })) ? text.slice(whole.length) : undefined;
  } catch {
    // Discard the parser's message, since it quotes a file that has failed verification.
    return undefined;
  }
}
