// Applies a change to a selection. Both the server, which saves it, and the page, which shows it early, use this.
import type { SelectionChange } from "./api.js";

export function applyChange(
  names: string[],
  { dimension, add = [], remove = [], reset }: SelectionChange,
): string[] {
  // A role has one model, so a new one takes the place of the old.
  const kept = reset || (dimension === "models" && add.length > 0) ? [] : names;
  const removed = new Set(remove);
  return [...new Set([...kept, ...add])].filter((name) => !removed.has(name));
}
