// Long work that the browser can cancel by its id.
import { SaddleryError } from "@saddlery/contracts";

export interface Operations {
  /** Runs `work` with a signal that `cancel` and `close` abort. */
  run<T>(id: string, work: (signal: AbortSignal) => Promise<T>): Promise<T>;
  /** Cancels an operation. This also works if it is called before `run` with the same id. */
  cancel(id: string): void;
  close(): void;
}

const cancellation = (): SaddleryError => new SaddleryError("cancelled", "Cancelled. Nothing was changed.");

export function createOperations(): Operations {
  const controllers = new Map<string, AbortController>();

  function controllerOf(id: string): AbortController {
    const controller = controllers.get(id) ?? new AbortController();
    controllers.set(id, controller);
    return controller;
  }

  return {
    async run(id, work) {
      const { signal } = controllerOf(id);
      try {
        signal.throwIfAborted();
        return await work(signal);
      } catch (error) {
        // The work may have wrapped the abort in an error of its own.
        throw signal.aborted ? signal.reason : error;
      } finally {
        controllers.delete(id);
      }
    },
    cancel: (id) => controllerOf(id).abort(cancellation()),
    close() {
      for (const controller of controllers.values()) controller.abort(cancellation());
    },
  };
}
