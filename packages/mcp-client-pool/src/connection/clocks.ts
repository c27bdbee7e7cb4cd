import { capDelay } from "@saddlery/contracts/internal";

/** A timeout that cannot expire while it is paused, as when a user is being asked, and restarts when the pause ends. */
export interface Clock {
  restart(): void;
  /** Pauses the clock, and returns a function that ends this pause. Pauses may overlap. */
  pause(): () => void;
  stop(): void;
}

/** The clocks of one connection. */
export interface Clocks {
  start(ms: number, onExpiry: () => void): Clock;
  /** Pauses every clock during `work`, those that start meanwhile too. */
  pauseAll<T>(work: () => Promise<T>): Promise<T>;
}

export function createClocks(): Clocks {
  const running = new Set<NodeJS.Timeout>();
  let sharedPauses = 0;
  return {
    start(ms, onExpiry) {
      let pauses = 0;
      const onTime = (): void => {
        if (pauses + sharedPauses > 0) timer.refresh();
        else onExpiry();
      };
      const timer = setTimeout(onTime, capDelay(ms));
      const restart = (): void => {
        if (running.has(timer)) timer.refresh();
      };
      running.add(timer);
      return {
        restart,
        pause() {
          pauses++;
          return () => {
            pauses--;
            restart();
          };
        },
        stop() {
          clearTimeout(timer);
          running.delete(timer);
        },
      };
    },
    async pauseAll(work) {
      sharedPauses++;
      try {
        return await work();
      } finally {
        sharedPauses--;
        for (const timer of running) timer.refresh();
      }
    },
  };
}
