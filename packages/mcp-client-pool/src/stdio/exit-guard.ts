const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Registers a way to kill a process tree at once. Returns a function that withdraws it. */
export type ExitGuard = (kill: () => void) => () => void;

/**
 * Creates a guard that kills the registered process trees when this process exits. Its exit and signal listeners are
 * installed only while a tree is registered.
 */
export function createExitGuard(handleSignals: boolean): ExitGuard {
  const kills = new Set<() => void>();
  const killAll = (): void => {
    for (const kill of kills) kill();
  };
  const onSignal = (signal: NodeJS.Signals): void => {
    killAll();
    process.off(signal, onSignal);
    // Adding a listener turned off the signal's default action. Restore it, unless the host has a listener of its
    // own.
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  const listen = (method: "on" | "off"): void => {
    // Adjust the listener limit by one, so that having many pools does not trigger Node's warning about a leak.
    if (process.getMaxListeners() > 0)
      process.setMaxListeners(process.getMaxListeners() + (method === "on" ? 1 : -1));
    process[method]("exit", killAll);
    for (const signal of handleSignals ? SIGNALS : []) process[method](signal, onSignal);
  };
  return (kill) => {
    if (kills.size === 0) listen("on");
    kills.add(kill);
    return () => {
      if (!kills.has(kill)) return;
      kills.delete(kill);
      if (kills.size === 0) listen("off");
    };
  };
}
