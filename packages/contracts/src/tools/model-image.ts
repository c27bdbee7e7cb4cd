// Decides which images a provider will take. Each limit is that of the strictest provider.
import { imageFormatOf } from "./image-format.js";

const MIB = 1024 * 1024;
/** Anthropic measures an image by its base64. */
const MAX_IMAGE_LENGTH = 5 * MIB;
const MAX_PIXELS_A_SIDE = 8000;
/** Anthropic accepts only small images in a request that has more than this many. */
const MAX_IMAGES = 20;
/** Gemini takes 20 MB in a whole request. */
const MAX_TOTAL_LENGTH = 15 * MIB;
const TOO_LARGE = `it is over the limit of ${MAX_IMAGE_LENGTH / MIB} MiB of base64`;

/** An image as it can be sent, or a clause that says why it cannot. */
export type CheckedImage = { data: string; mimeType: string } | { fault: string };

/** Decodes base64. Also accepts a data URL, the URL-safe alphabet, white space and missing padding. */
function decodeBase64(data: string): string | undefined {
  try {
    const bare = data.replace(/^\s*data:[^,]*,/i, "");
    return atob(bare.replaceAll("-", "+").replaceAll("_", "/"));
  } catch {
    return undefined;
  }
}

function checkImage(given: string): CheckedImage {
  // Reject oversized data before decoding it. The factor of two leaves room for white space.
  if (given.length > 2 * MAX_IMAGE_LENGTH) return { fault: TOO_LARGE };
  const file = decodeBase64(given);
  if (file === undefined) return { fault: "its data is not base64" };
  if (file === "") return { fault: "it is empty" };
  const format = imageFormatOf(file);
  if (!format) return { fault: "its bytes are not PNG, JPEG, GIF or WebP" };
  const layout = format.read(file);
  if (!layout?.width || !layout.height) return { fault: "it is truncated or damaged" };
  const { width, height, firstFrame } = layout;
  if (Math.max(width, height) > MAX_PIXELS_A_SIDE)
    return { fault: `${width}x${height} pixels is over the limit of ${MAX_PIXELS_A_SIDE} a side` };
  // Send only a GIF's first frame: OpenAI rejects animated GIFs, and Anthropic reads only that frame.
  const data = btoa(firstFrame ?? file);
  return data.length > MAX_IMAGE_LENGTH ? { fault: TOO_LARGE } : { data, mimeType: format.mimeType };
}

/** Creates a checker for the images of one result. It applies both the per-image and the per-result limits. */
export function createImageCheck(): (data: string) => CheckedImage {
  let count = 0;
  let totalLength = 0;
  return (data) => {
    if (count === MAX_IMAGES) return { fault: `the result is over the limit of ${MAX_IMAGES} images` };
    const image = checkImage(data);
    if ("fault" in image) return image;
    if (totalLength + image.data.length > MAX_TOTAL_LENGTH)
      return { fault: `the result's images are over the limit of ${MAX_TOTAL_LENGTH / MIB} MiB of base64` };
    count++;
    totalLength += image.data.length;
    return image;
  };
}
