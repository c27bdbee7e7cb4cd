import { REDACTED, redactText } from "@saddlery/contracts/redact";
import { describeLimit, type LimitName, type Limits } from "./limits.js";

/** `redactText` hides no shorter value. */
const SHORTEST_SECRET = 4;
/** Shorter text turns up in base64 by chance. */
const SHORTEST_SECRET_IN_BASE64 = 8;
/** How many rotating secrets are remembered. Only the latest are kept, since each one slows every redaction. */
const MAX_ROTATING = 256;

/** Redacts one server's secrets from its output, and truncates text without exposing part of a secret. */
export interface Redactor {
  /** Learns a secret that the config does not hold, such as a login's token. */
  add(secret: string): void;
  /** Adds a secret that is replaced over time. Only the `MAX_ROTATING` most recently used ones are remembered. */
  addRotating(secret: string): void;
  redact(text: string): string;
  /** Whether the bytes that `data` encodes, or `data` itself, hold a secret. */
  isInBase64(data: string): boolean;
  /** The text's first `maxBytes`, or fewer if a secret lies across the cut. */
  head(text: string, maxBytes: number): string;
  /** Truncates the text at the limit, with a note that names the limit. It does not redact secrets. */
  cut(text: string, limit: LimitName): string;
  /** A server's error or progress message as it may be shown: cut and redacted. */
  excerpt(text: string): string;
  /** Like `excerpt`, but keeps the end of the text instead of its start. */
  tailExcerpt(text: string): string;
}

/** Returns the forms in which a secret may appear: literal, URL-encoded and JSON-escaped. */
function spellingsOf(secret: string): string[] {
  const inUrl = encodeURIComponent(secret.replace(/\p{Cs}/gu, ""));
  return [...new Set([secret, inUrl, JSON.stringify(secret).slice(1, -1)])];
}

export function createRedactor(configured: () => string[], limits: Limits): Redactor {
  const learned = new Set<string>();
  /** In the order of their last use. */
  const rotating = new Set<string>();
  const secrets = (): string[] => [...configured(), ...learned, ...rotating];
  const spellings = (): string[] =>
    secrets()
      .filter((secret) => secret.length >= SHORTEST_SECRET)
      .flatMap(spellingsOf);
  const redact = (text: string): string =>
    text.length < SHORTEST_SECRET ? text : redactText(text, secrets());

  /** Returns the range covered by the secrets that straddle `position`. The range is empty if there are none. */
  function secretAround(text: string, position: number): { start: number; end: number } {
    let start = position;
    let end = position;
    for (const spelling of spellings()) {
      const from = Math.max(0, position - spelling.length + 1);
      const found = text.slice(from, position + spelling.length - 1).indexOf(spelling);
      if (found < 0) continue;
      start = Math.min(start, from + found);
      end = Math.max(end, from + found + spelling.length);
    }
    return { start, end };
  }

  function head(text: string, maxBytes: number): string {
    if (Buffer.byteLength(text) <= maxBytes) return text;
    const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, maxBytes)));
    // Copy the text through a buffer, since a slice would keep the whole long string in memory.
    return Buffer.from(text.slice(0, secretAround(text, read).start)).toString();
  }

  const noteOfCut = (limit: LimitName): string => ` [Cut at ${describeLimit(limits, limit)}.]`;

  return {
    redact,
    head,
    add: (secret) => void learned.add(secret),
    addRotating(secret) {
      rotating.delete(secret);
      rotating.add(secret);
      const [oldest = secret] = rotating;
      if (rotating.size > MAX_ROTATING) rotating.delete(oldest);
    },
    isInBase64(data) {
      const bytes = Buffer.from(data, "base64");
      return spellings().some(
        (spelling) =>
          bytes.includes(spelling) ||
          (spelling.length >= SHORTEST_SECRET_IN_BASE64 && data.includes(spelling)),
      );
    },
    cut(text, limit) {
      const kept = head(text, limits[limit]);
      return kept === text ? text : kept + noteOfCut(limit);
    },
    excerpt(text) {
      const kept = head(text, limits.maxErrorBytes);
      return kept === text ? redact(text) : redact(kept) + noteOfCut("maxErrorBytes");
    },
    tailExcerpt(text) {
      const bytes = Buffer.from(text);
      if (bytes.length <= limits.maxErrorBytes) return redact(text);
      const position = text.length - bytes.subarray(bytes.length - limits.maxErrorBytes).toString().length;
      // Drop the partial word at the cut, since the tail of a token would no longer be recognised as one.
      const word = /^\S{0,256}(?=\s)/.exec(text.slice(position))?.[0] ?? "";
      const start = position + word.length;
      const { end } = secretAround(text, start);
      return `${noteOfCut("maxErrorBytes").trim()} ${end > start ? REDACTED : ""}${redact(text.slice(end))}`;
    },
  };
}
