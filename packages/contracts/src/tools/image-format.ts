// Reads the structure of an image file, without decoding its pixels. A file is a string of one character a byte,
// as `atob` gives it.

/** What the structure of a whole image says. */
export interface ImageLayout {
  width: number;
  height: number;
  /** For an animated GIF: a file of its first frame alone. */
  firstFrame?: string;
}

export interface ImageFormat {
  mimeType: string;
  matches(file: string): boolean;
  /** Undefined for a file that is truncated or malformed. */
  read(file: string): ImageLayout | undefined;
}

const SIGNATURE_BYTES = 12;

/** Reads a big-endian integer. Past the end of the file it returns NaN, which fails every comparison. */
function bigEndian(file: string, start: number, length: number): number {
  let value = 0;
  for (let index = start; index < start + length; index++) value = value * 256 + file.charCodeAt(index);
  return value;
}

function littleEndian(file: string, start: number, length: number): number {
  let value = 0;
  for (let index = start + length - 1; index >= start; index--) value = value * 256 + file.charCodeAt(index);
  return value;
}

/** Each chunk is a length, a name, the data and a checksum. */
function readPng(file: string): ImageLayout | undefined {
  if (!file.startsWith("IHDR", 12)) return undefined;
  let hasPixels = false;
  for (let at = 8; at + 12 <= file.length; at += 12 + bigEndian(file, at, 4)) {
    if (file.startsWith("IDAT", at + 4)) hasPixels = true;
    if (hasPixels && file.startsWith("IEND", at + 4))
      return { width: bigEndian(file, 16, 4), height: bigEndian(file, 20, 4) };
  }
  return undefined;
}

const JPEG_FILL = 0xff;
const JPEG_START_OF_SCAN = 0xda;
const JPEG_END = "\xff\xd9";
const isFrameMarker = (marker: number): boolean =>
  marker >= 0xc0 && marker <= 0xcf && ![0xc4, 0xc8, 0xcc].includes(marker);

/** Segments are skipped whole, so that a thumbnail inside one is not taken for the image. */
function readJpeg(file: string): ImageLayout | undefined {
  let layout: ImageLayout | undefined;
  for (let at = file.indexOf("\xff", 2); at >= 0; at = file.indexOf("\xff", at)) {
    const marker = file.charCodeAt(at + 1);
    if (marker === JPEG_START_OF_SCAN) return file.includes(JPEG_END, at) ? layout : undefined;
    if (at + 4 > file.length) return undefined;
    if (isFrameMarker(marker))
      layout = { width: bigEndian(file, at + 7, 2), height: bigEndian(file, at + 5, 2) };
    at += marker === JPEG_FILL ? 1 : 2 + bigEndian(file, at + 2, 2);
  }
  return undefined;
}

const GIF_EXTENSION = "!";
const GIF_FRAME = ",";
const GIF_END = ";";
const paletteBytes = (flags: number): number => (flags & 0x80 ? 3 * 2 ** ((flags & 7) + 1) : 0);

/** The position after a run of sub-blocks, which ends with an empty one. */
function afterSubBlocks(file: string, start: number): number {
  let at = start;
  while (file.charCodeAt(at) > 0) at += file.charCodeAt(at) + 1;
  return at + 1;
}

function readGif(file: string): ImageLayout | undefined {
  const afterExtensions = (start: number): number => {
    let at = start;
    while (file[at] === GIF_EXTENSION) at = afterSubBlocks(file, at + 2);
    return at;
  };
  const frame = afterExtensions(13 + paletteBytes(file.charCodeAt(10)));
  if (file[frame] !== GIF_FRAME) return undefined;
  const end = afterSubBlocks(file, frame + 11 + paletteBytes(file.charCodeAt(frame + 9)));
  const size = { width: littleEndian(file, 6, 2), height: littleEndian(file, 8, 2) };
  const next = file[afterExtensions(end)];
  if (next === GIF_FRAME) return { ...size, firstFrame: file.slice(0, end) + GIF_END };
  return next === GIF_END ? size : undefined;
}

/** The first chunk is that of a lossy, a lossless or an extended file, and each has its own form of the size. */
function readWebp(file: string): ImageLayout | undefined {
  if (littleEndian(file, 4, 4) + 8 > file.length) return undefined;
  switch (file.slice(12, 16)) {
    case "VP8 ":
      return { width: littleEndian(file, 26, 2) % 2 ** 14, height: littleEndian(file, 28, 2) % 2 ** 14 };
    case "VP8L": {
      const bits = littleEndian(file, 21, 4);
      return { width: (bits % 2 ** 14) + 1, height: (Math.floor(bits / 2 ** 14) % 2 ** 14) + 1 };
    }
    case "VP8X":
      return { width: littleEndian(file, 24, 3) + 1, height: littleEndian(file, 27, 3) + 1 };
    default:
      return undefined;
  }
}

const FORMATS: ImageFormat[] = [
  { mimeType: "image/png", matches: (file) => file.startsWith("\x89PNG\r\n\x1a\n"), read: readPng },
  { mimeType: "image/jpeg", matches: (file) => file.startsWith("\xff\xd8\xff"), read: readJpeg },
  { mimeType: "image/gif", matches: (file) => /^GIF8[79]a/.test(file), read: readGif },
  { mimeType: "image/webp", matches: (file) => /^RIFF.{4}WEBP/s.test(file), read: readWebp },
];

export function imageFormatOf(file: string): ImageFormat | undefined {
  return FORMATS.find((format) => format.matches(file));
}

/** The media type of a PNG, JPEG, GIF or WebP file, by its first bytes. Undefined for anything else. */
export function imageTypeOf(bytes: Uint8Array): string | undefined {
  return imageFormatOf(String.fromCharCode(...bytes.subarray(0, SIGNATURE_BYTES)))?.mimeType;
}
