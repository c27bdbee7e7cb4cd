import { REDACTED, redactText } from "@saddlery/contracts/redact";
import { describeLimit, type LimitName, type Limits } from "./limits.js";

/** `redactText` hides no shorter value. */
const SHORTEST_SECRET = 4;
/** Shorter text turns up in base64 by chance. */
const SHORTEST_SECRET_IN_BASE64 = 8;
/** Each secret slows the search of every error, so only the latest of those that rotate are kept. */
const MAX_ROTATING = 256;

/** Hides one server's secrets in what it says, and cuts text without leaving half of a secret to be read. */
export interface Redactor {
  /** Learns a secret that the config does not hold, such as a login's token. */
  add(secret: string): void;
  /** Learns one of a series of secrets. One that has long been out of use is forgotten. */
  addRotating(secret: string): void;
  redact(text: string): string;
  /** Whether the bytes that `data` encodes, or `data` itself, hold a secret. */
  isInBase64(data: string): boolean;
  /** The text's first `maxBytes`, or fewer if a secret lies across the cut. */
  head(text: string, maxBytes: number): string;
  /** The text, or its head and a note that names the limit. Secrets are not hidden. */
  cut(text: string, limit: LimitName): string;
  /** A server's error or progress message as it may be shown: cut and redacted. */
  excerpt(text: string): string;
  /** The text's end, cut and redacted likewise. */
  tailExcerpt(text: string): string;
}

/** A secret as it is, in a URL, and in JSON. */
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

  /** The stretch around `position` that is covered by the secrets which lie across it. */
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
    // A slice would keep the whole of the long text in memory, and a copy does not.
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
      // A word is dropped whole, since the rest of a token no longer looks like one.
      const word = /^\S{0,256}(?=\s)/.exec(text.slice(position))?.[0] ?? "";
      const start = position + word.length;
      const { end } = secretAround(text, start);
      return `${noteOfCut("maxErrorBytes").trim()} ${end > start ? REDACTED : ""}${redact(text.slice(end))}`;
    },
  };
}
