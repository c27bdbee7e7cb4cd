import { isRecord } from "@saddlery/contracts";

export const CALL_TOOL = "call_tool";

/**
 * Parses an input given as JSON text, which a registry also accepts. Invalid JSON is returned unchanged, since the
 * registry will refuse it.
 */
function parsed(value: unknown): unknown {
  if (typeof value !== "string") return value ?? {};
  try {
    return value.trim() === "" ? {} : JSON.parse(value);
  } catch {
    return value;
  }
}

/**
 * Returns the inner call that a `call_tool` call would run, or undefined for any other call. The user's settings for
 * the inner tool must also apply when it is called this way.
 */
export function innerCall(name: string, input: unknown): { name: string; input: unknown } | undefined {
  const outer = name === CALL_TOOL ? parsed(input) : undefined;
  if (!isRecord(outer) || typeof outer.name !== "string" || outer.name === CALL_TOOL) return undefined;
  return { name: outer.name, input: parsed(outer.input) };
}
