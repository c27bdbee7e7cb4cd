// How long a pool waits for its servers.

import { capDelay } from "@saddlery/contracts/internal";
import type { PooledServer } from "./server/pooled-server.js";

/**
 * Waits for the servers that are starting: for a required one until it is done, and for the others until their
 * grace period ends.
 */
export async function awaitStarts(pooledServers: PooledServer[], graceMs: number): Promise<void> {
  const timers: NodeJS.Timeout[] = [];
  await Promise.all(
    pooledServers.map((pooled) => {
      const start = pooled.pendingStart();
      if (!start) return undefined;
      const done = start.done.catch(() => {});
      if (pooled.server.config.required || graceMs === Number.POSITIVE_INFINITY) return done;
      const left = capDelay(start.since + graceMs - Date.now());
      return (
        left > 0 && Promise.race([done, new Promise((resolve) => timers.push(setTimeout(resolve, left)))])
      );
    }),
  );
  timers.forEach(clearTimeout);
}

/** Like `awaitStarts`, for the servers whose tools are not known yet. */
export async function awaitDiscovery(pooledServers: PooledServer[], graceMs: number): Promise<void> {
  await Promise.all(pooledServers.map((pooled) => pooled.restored));
  await awaitStarts(
    pooledServers.filter((pooled) => !pooled.listing()),
    graceMs,
  );
}

/** For each server that has listed its tools, waits for its first list of skills, until its grace period ends. */
export async function awaitSkills(pooledServers: PooledServer[], graceMs: number): Promise<void> {
  const timers: NodeJS.Timeout[] = [];
  const waits = pooledServers
    .filter((pooled) => pooled.listing()?.awaitsSkills)
    .map((pooled) => {
      const left = capDelay(pooled.startedAt() + graceMs - Date.now());
      return (
        left > 0 &&
        Promise.race([
          pooled.skillsListed(),
          new Promise((resolve) => timers.push(setTimeout(resolve, left))),
        ])
      );
    });
  await Promise.all(waits);
  timers.forEach(clearTimeout);
}
