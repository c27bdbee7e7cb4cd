import { SaddleryError } from "@saddlery/contracts";

const BLOCKED = ["login-required", "stdio-forbidden", "url-refused", "headers-failed"];

/**
 * Whether a failure lies with the user (a missing login) or the host (its options and hooks), not with the server. Such
 * a failure keeps its own error code.
 */
export function isBlocked(error: unknown): error is SaddleryError {
  return error instanceof SaddleryError && BLOCKED.includes(error.code);
}
