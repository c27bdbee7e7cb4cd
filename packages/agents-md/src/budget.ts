/** The longest start of `text` within `maxBytes`. It ends at a paragraph or a line, if that keeps at least half. */
export function cutToBytes(text: string, maxBytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, Math.floor(maxBytes))));
  if (read === text.length) return text;
  const end = ["\n\n", "\n"].map((gap) => text.lastIndexOf(gap, read)).find((index) => index >= read / 2);
  return text.slice(0, end ?? read).trimEnd();
}

export const byteLength = (text: string): number => new TextEncoder().encode(text).length;
