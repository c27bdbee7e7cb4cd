import type { Content } from "../content.js";
import { sortedJson } from "../state/lock-file.js";

const ENTRY_FILE = ".saddlery-plugin/entry.json";

/** Adds a plugin's marketplace entry to its files, at the path where hosts look for it. */
export function withEntryFile(content: Content, entry: Record<string, unknown> | undefined): Content {
  if (!entry) return content;
  const file = { path: ENTRY_FILE, bytes: Buffer.from(sortedJson(entry)), executable: false };
  return [...content.filter(({ path }) => path !== ENTRY_FILE), file];
}
