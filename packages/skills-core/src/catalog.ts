import { callSafely, type Diagnostic, errorMessage } from "@saddlery/contracts";
import type { Catalog, CatalogOptions } from "./catalog-types.js";
import { createView } from "./catalog-view.js";
import { loadSource, type SourceResult } from "./load-source.js";
import { settle } from "./precedence.js";
import type { SkillSource } from "./skill.js";

/** Loads the sources side by side. One that throws or hangs costs only its own skills. */
export async function createCatalog(options: CatalogOptions): Promise<Catalog> {
  const { sources, timeoutMs = 30_000 } = options;
  const listeners = new Set<() => void>();
  const results = new Map<SkillSource, SourceResult>();
  const stale = new Set<SkillSource>();
  const unfollowed: Diagnostic[] = [];
  let snapshot = await settle([]);
  let queue: Promise<unknown> = Promise.resolve();

  /** Loads run one after another, so that a slow old one never replaces a newer one. */
  const reload = (changed: SkillSource[], signal?: AbortSignal): Promise<void> => {
    for (const source of changed) stale.add(source);
    const run = queue.then(async () => {
      const due = changed.filter((source) => stale.delete(source));
      if (due.length === 0) return;
      await Promise.all(
        due.map(async (source) => results.set(source, await loadSource(source, timeoutMs, signal))),
      );
      snapshot = await settle([
        ...sources.flatMap((source) => results.get(source) ?? []),
        { skills: [], refused: [], diagnostics: unfollowed },
      ]);
      for (const listener of [...listeners]) callSafely(listener);
    });
    queue = run.catch(() => {});
    return run;
  };

  const stops = sources.map((source) => {
    try {
      return source.subscribe?.(() => void reload([source]).catch(() => {}));
    } catch (error) {
      const message = `Changes to the source "${source.name}" will go unnoticed: ${errorMessage(error)}`;
      unfollowed.push({ code: "watch-failed", severity: "warning", message });
      return undefined;
    }
  });
  const close = (): void => {
    for (const stop of stops.splice(0)) stop?.();
  };
  try {
    await reload(sources, options.signal);
  } catch (error) {
    close();
    throw error;
  }
  return createView({
    snapshot: () => snapshot,
    aliasTarget: () => undefined,
    isWithheld: () => false,
    refresh: (refreshOptions) => reload(sources, refreshOptions?.signal),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close,
  });
}
