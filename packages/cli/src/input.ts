import { errorMessage, SaddleryError } from "@saddlery/contracts";

/** A tool's input, as given on the command line. */
export function parseInput(text = "{}"): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SaddleryError(
      "usage",
      `The input must be JSON, such as '{"path": "a.txt"}': ${errorMessage(error)}`,
    );
  }
}

export function parsePort(text = "0"): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535)
    throw new SaddleryError("usage", "--port takes a number up to 65535.");
  return Number(text);
}
