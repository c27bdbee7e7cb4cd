import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/**
 * Turns Ctrl-C into an exit while something waits for the `exit` event, as a pool does to end its servers.
 * At other times signals keep their usual effect, since a handler would have to wait for work in progress.
 */
export function exitCleanlyOnSignals(): void {
  const exit = (signal: NodeJS.Signals): never => process.exit(128 + constants.signals[signal]);
  const waiting = new Set<unknown>();
  const events: NodeJS.EventEmitter = process;
  events.on("newListener", (event: string, listener: unknown) => {
    if (event !== "exit") return;
    if (waiting.size === 0) for (const signal of SIGNALS) process.on(signal, exit);
    waiting.add(listener);
  });
  events.on("removeListener", (event: string, listener: unknown) => {
    if (event !== "exit") return;
    waiting.delete(listener);
    if (waiting.size === 0) for (const signal of SIGNALS) process.off(signal, exit);
  });
}
