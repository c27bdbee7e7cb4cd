// A WebAssembly module can declare the most memory that it may grow to, and every runtime enforces that.
// The format: https://webassembly.github.io/spec/core/binary/modules.html
import { outOfMemory } from "./engine.js";

export const PAGE_BYTES = 64 * 1024;
const MAX_PAGES = 65_536;
const HEADER_BYTES = 8;
const MEMORY_SECTION = 5;
const HAS_MAXIMUM = 1;

export const pagesFor = (bytes: number): number => Math.min(Math.ceil(bytes / PAGE_BYTES), MAX_PAGES);

/** Reads an unsigned LEB128 number: seven bits a byte, lowest first, with the top bit set if more follow. */
function readNumber(bytes: Buffer, start: number): { value: number; end: number } {
  let value = 0;
  for (let offset = start; ; offset++) {
    const byte = bytes.readUInt8(offset);
    value += (byte % 128) * 128 ** (offset - start);
    if (byte < 128) return { value, end: offset + 1 };
  }
}

function encodeNumber(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...encodeNumber(Math.floor(value / 128))];
}

/** A copy of a module with one memory, which cannot grow past `maxBytes`. Throws if it starts larger. */
export function withMemoryLimit(wasm: Buffer, maxBytes: number): Buffer {
  // A section is its id, the size of its content, and the content.
  let start = HEADER_BYTES;
  let size = readNumber(wasm, start + 1);
  while (wasm[start] !== MEMORY_SECTION) {
    start = size.end + size.value;
    size = readNumber(wasm, start + 1);
  }
  // The memory section holds the number of memories, a flag, the initial pages, and optionally a maximum.
  const firstPages = readNumber(wasm, size.end + 2).value;
  const maxPages = pagesFor(maxBytes);
  if (maxPages < firstPages) throw new Error(outOfMemory(maxBytes));
  const content = [1, HAS_MAXIMUM, ...encodeNumber(firstPages), ...encodeNumber(maxPages)];
  return Buffer.concat([
    wasm.subarray(0, start),
    Buffer.from([MEMORY_SECTION, content.length, ...content]),
    wasm.subarray(size.end + size.value),
  ]);
}
