import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { ENGINE_SCRIPT } from "./engine-script.js";

const WASM_PAGE_BYTES = 64 * 1024;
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

/** minijinja has no cap on memory and cannot be interrupted, so it runs where the system can do both. */
export function startEngine(maxMemoryBytes: number): Engine {
  const flags = [
    `--wasm-max-mem-pages=${Math.ceil(maxMemoryBytes / WASM_PAGE_BYTES)}`,
    "--input-type=commonjs",
  ];
  const child = spawn(
    process.execPath,
    [...flags, "-e", ENGINE_SCRIPT, createRequire(import.meta.url).resolve("minijinja-js")],
    {
      env: { ELECTRON_RUN_AS_NODE: "1" },
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      windowsHide: true,
    },
  );
  // While an answer is awaited, its timer keeps the host alive. An idle engine does not.
  child.unref();
  child.channel?.unref();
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

  const ready = nextAnswer(START_TIMEOUT_MS);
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
