// How long a client's handshake waits for servers that are starting.

import { setTimeout as sleep } from "node:timers/promises";
import { SaddleryError } from "@saddlery/contracts";
import { capDelay } from "@saddlery/contracts/internal";
import type { Host, Session } from "@saddlery/host";
import type { ServerEntry } from "@saddlery/mcp-config";
import { isSelf } from "./self.js";

const DEFAULT_WAIT_MS = 1000;
/** The wait for a client whose config marks this server as `required`, and which therefore waits for it. */
const REQUIRED_WAIT_MS = 5000;
const MAX_WAIT_MS = 600_000;
/** What it takes to answer the handshake and list the tools, once the wait is over. */
const ANSWER_MS = 200;

export interface Wait {
  ms?: number;
  /**
   * The time at which the client gives up and sends its first request without our tools, on the `performance.now()`
   * clock.
   */
  deadline?: number;
}

export function parseWait(text: string | undefined): Wait | undefined {
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text) || Number(text) > MAX_WAIT_MS)
    throw new SaddleryError("usage", `--wait takes a number of milliseconds, up to ${MAX_WAIT_MS}.`);
  return { ms: Number(text) };
}

/** A long wait if the client's own config marks us as `required`, since it then has no deadline. */
export function requiredWait(ofClient: ServerEntry[], port: number): Wait | undefined {
  const isRequired = ofClient.some((entry) => entry.config.required && isSelf(entry.reveal(), port));
  return isRequired ? { ms: REQUIRED_WAIT_MS } : undefined;
}

/** Starts a session's servers, and gives the quick ones time to be in its first list of tools. */
export async function awaitQuickServers({ pool }: Host, session: Session, wait: Wait): Promise<void> {
  const { ms = DEFAULT_WAIT_MS, deadline = Number.POSITIVE_INFINITY } = wait;
  const end = performance.now() + ms;
  // Ignore a required server's failure here. The client gets it when it lists the tools.
  await session.tools().catch(() => {});
  const starting = pool.status().filter(({ state }) => state === "starting");
  const settled = pool.view(starting.map(({ name }) => name)).settled();
  const until = (time: number): Promise<void> =>
    Promise.race([
      settled,
      sleep(capDelay(Math.max(0, time - performance.now())), undefined, { ref: false }),
    ]);
  await until(Math.min(end, deadline - ANSWER_MS));
  // On a busy machine the client's deadline may have passed already. Hurrying no longer helps then, so wait the
  // full time.
  if (performance.now() > deadline) await until(end);
}
