/** A small cache is enough, since a host's conversations mostly share a few prompts. */
const MAX_ENTRIES = 12;

/** Lets conversations share the work done on identical files. Files are still read each time, so nothing goes stale. */
export interface PromptCache {
  /**
   * Returns the value cached for an equal key, or else calls `make` and caches the result. Keys are compared as JSON.
   */
  remember<Value>(key: unknown, make: () => Value): Value;
}

/**
 * Creates a cache to pass as the `cache` option of many `assemblePrompt` calls, so that identical text is stored and
 * rendered only once.
 */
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
