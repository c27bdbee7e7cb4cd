// What an `enabled` or `disabled` flag says, whatever type its value was given.

/** The values that plainly leave a server on. */
const ON = { enabled: /^(true|yes|1)$/i, disabled: /^(false|no|0)$/i };

/** Whether a field is set. `null` counts as unset, since programs write it for a missing field. */
export const isStated = (value: unknown): boolean => value !== undefined && value !== null;

/** Whether a flag turns its server off. A doubtful value does, since a server must not start by mistake. */
export function saysOff(kind: keyof typeof ON, value: unknown): boolean {
  return isStated(value) && (typeof value === "object" || !ON[kind].test(String(value)));
}

/** Whether a flag is there, and is not a boolean. */
export const isMistyped = (value: unknown): boolean => isStated(value) && typeof value !== "boolean";
