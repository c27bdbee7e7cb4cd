/**
 * Cancels one request. Each has its own, because the SDK never removes its listener from a signal. It has
 * only what the SDK uses of an `AbortSignal`: on Node 20 a real one adds a twentieth to a stdio call.
 */
export class Cancellation {
  aborted = false;
  reason: unknown;
  #listener: (() => void) | undefined;

  addEventListener(_type: "abort", listener: () => void): void {
    this.#listener = listener;
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }

  abort(reason: unknown): void {
    if (this.aborted) return;
    this.aborted = true;
    this.reason = reason;
    this.#listener?.();
  }

  toSignal(): AbortSignal {
    const controller = new AbortController();
    this.addEventListener("abort", () => controller.abort(this.reason));
    return controller.signal;
  }
}
