import type { Selector } from "@saddlery/contracts";
import { createIndex } from "@saddlery/search";

/** Creates a selector that needs no model. It searches the candidates, with the role and the task as the query. */
export function searchSelector({ limit = 5 }: { limit?: number } = {}): Selector {
  return {
    name: "search",
    async select({ role, task = "", candidates }, { signal }) {
      const chosen = Object.entries(candidates).map(async ([dimension, list]) => {
        const index = createIndex(list.map((candidate) => ({ ...candidate, id: candidate.name })));
        const found = (await index.search(`${role.name} ${role.description} ${task}`, { limit, signal })).map(
          ({ id }) => id,
        );
        return [dimension, dimension === "models" ? [found[0] ?? list[0]?.name] : found];
      });
      return Object.fromEntries(await Promise.all(chosen));
    },
  };
}
