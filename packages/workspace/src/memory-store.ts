import type { Json, Store } from "@saddlery/contracts";

/** A store in memory, for tests and for tenants that need not outlast the process. */
export function memoryStore(): Store {
  // Values are kept as text, so that no caller shares an object with the store.
  const texts = new Map<string, string>();
  const lastUpdates = new Map<string, Promise<unknown>>();

  function read(key: string): Json | undefined {
    const text = texts.get(key);
    return text === undefined ? undefined : JSON.parse(text);
  }

  return {
    name: "memory",
    get: async (key) => read(key),
    async update(key, change) {
      const apply = async (): Promise<void> => {
        const next = await change(read(key));
        if (next === undefined) texts.delete(key);
        else texts.set(key, JSON.stringify(next));
      };
      const update = (lastUpdates.get(key) ?? Promise.resolve()).then(apply, apply);
      lastUpdates.set(key, update);
      try {
        await update;
      } finally {
        if (lastUpdates.get(key) === update) lastUpdates.delete(key);
      }
    },
  };
}
