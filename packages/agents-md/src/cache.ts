/** A host's conversations mostly have the same few prompts. */
const MAX_ENTRIES = 12;

/** Lets conversations share what is made of equal files. Files are still read each time, so nothing goes stale. */
export interface PromptCache {
  /** The value that was made for an equal key, if it is still kept. `key` is compared as JSON. */
  remember<Value>(key: unknown, make: () => Value): Value;
}

/** For the `cache` option of many calls of `assemblePrompt`, which then keep and render equal text once. */
export function createPromptCache(): PromptCache {
  const entries = new Map<string, unknown>();
  return {
    remember<Value>(key: unknown, make: () => Value): Value {
      const json = JSON.stringify(key);
      const value = entries.has(json) ? (entries.get(json) as Value) : make();
      // The most recently used comes last.
      entries.delete(json);
      entries.set(json, value);
      const [oldest = ""] = entries.keys();
      if (entries.size > MAX_ENTRIES) entries.delete(oldest);
      return value;
    },
  };
}
