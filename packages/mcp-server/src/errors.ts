import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { SaddleryError } from "@saddlery/contracts";

/** The failures for which the request is to blame. */
const BAD_REQUEST = [
  "skill-not-found",
  "skill-forbidden",
  "skill-invalid",
  "skill-too-large",
  "file-not-found",
  "file-private",
  "path-outside",
];

export function invalidParams(message: string): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}

export function isForbidden(error: unknown): boolean {
  return error instanceof SaddleryError && error.code === "skill-forbidden";
}

/**
 * Rethrows an error. One that the request caused, such as an unknown or forbidden prompt or resource, becomes MCP's
 * "invalid params".
 */
export function rethrowForClient(error: unknown): never {
  throw error instanceof SaddleryError && BAD_REQUEST.includes(error.code)
    ? invalidParams(error.message)
    : error;
}
