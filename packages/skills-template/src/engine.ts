import { gunzipSync } from "node:zlib";
import { spawnEngine } from "./engine-process.js";
import { withMemoryLimit } from "./memory-limit.js";

const START_TIMEOUT_MS = 30_000;

export interface Request {
  template: string;
  values: Record<string, unknown>;
  resources: Record<string, string>;
  maxOutputBytes: number;
  timeoutMs: number;
}

interface Answer {
  text?: string;
  error?: string;
  trapped?: boolean;
}

/** A process that renders one template at a time. After any rejection it must be stopped. */
export interface Engine {
  render(request: Request, signal?: AbortSignal): Promise<string>;
  isAlive(): boolean;
  stop(): void;
}

/** minijinja cannot be interrupted, so it runs in a process that can be killed. */
export function startEngine(maxMemoryBytes: number): Engine {
  const child = spawnEngine();
  // While an answer is awaited, its timer keeps the host alive. An idle engine does not.
  child.unref();
  // Bun's channel has no `unref`, and needs none.
  child.channel?.unref?.();
  let listener: ((answer: Answer) => void) | undefined;
  child.on("message", (answer: Answer) => listener?.(answer));
  child.on("error", ({ message }) => listener?.({ error: `the renderer failed: ${message}` }));
  child.on("exit", (code, signal) => listener?.({ error: `the renderer stopped (${signal ?? code})` }));

  const nextAnswer = (timeoutMs: number, signal?: AbortSignal): Promise<string> =>
    new Promise((resolve, reject) => {
      const abort = (): void => listener?.({ error: "it was cancelled" });
      const timer = setTimeout(
        () => listener?.({ error: `it ran past the limit of ${timeoutMs} ms` }),
        timeoutMs,
      );
      signal?.addEventListener("abort", abort);
      listener = ({ text = "", error, trapped }) => {
        listener = undefined;
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
        if (error === undefined) resolve(text);
        else
          reject(
            new Error(trapped ? `it needs more than the limit of ${maxMemoryBytes} bytes of memory` : error),
          );
      };
    });

  const load = async (): Promise<void> => {
    const { bindings, gzippedWasm } = await import("./engine-assets.js");
    const wasm = withMemoryLimit(gunzipSync(Buffer.from(gzippedWasm, "base64")), maxMemoryBytes);
    child.send({ bindings, wasm: wasm.toString("base64") });
  };

  const ready = Promise.all([nextAnswer(START_TIMEOUT_MS), load()]);
  return {
    async render(request, signal) {
      await ready;
      signal?.throwIfAborted();
      child.send(request);
      return nextAnswer(request.timeoutMs, signal);
    },
    isAlive: () => child.connected,
    stop: () => void child.kill("SIGKILL"),
  };
}
