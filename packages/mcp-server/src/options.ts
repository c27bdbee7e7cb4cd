import { SaddleryError } from "@saddlery/contracts";
import type { FetchHandlerOptions } from "./types.js";

/**
 * The most characters that every known client keeps of `instructions`, and of a tool description that is sent with each
 * request.
 */
export const KEPT_UP_FRONT = 4096;
/** The most characters that every known client keeps of a tool description that the model found by searching. */
export const KEPT_ON_DEMAND = 16_384;

/** A shorter text would have no room to say how to find what it leaves out. */
const MIN_TEXT_LENGTH = 512;

const MINIMUMS = {
  maxInstructionsLength: MIN_TEXT_LENGTH,
  maxDescriptionLength: MIN_TEXT_LENGTH,
  maxSkillFiles: 1,
  maxSkillBytes: 1,
  skillTimeoutMs: 1,
  maxSessions: 1,
  idleMs: 1,
  maxRequestBytes: 1,
};

export function checkOptions(options: FetchHandlerOptions): void {
  for (const [name, minimum] of Object.entries(MINIMUMS)) {
    const value = options[name as keyof typeof MINIMUMS];
    if (value !== undefined && !(value >= minimum))
      throw new SaddleryError("option-invalid", `${name} must be at least ${minimum}; got ${value}.`);
  }
}
