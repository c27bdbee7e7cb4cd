import { type ChildProcess, spawn } from "node:child_process";
import { dirname } from "node:path";
import { gunzipSync } from "node:zlib";
import { errorMessage } from "@saddlery/contracts";
import { type Answer, type Engine, outOfMemory, outOfTime } from "./engine.js";
import { gzippedWasm, program } from "./engine-assets.js";
import { withMemoryLimit } from "./memory-limit.js";

const START_TIMEOUT_MS = 30_000;

/** Starts the host's own runtime on the engine's program. Throws where there are no child processes. */
function spawnProgram(): ChildProcess {
  // Bun's `vm` cannot stop WebAssembly, so there the process must end with its parent.
  const flags = process.versions.bun
    ? ["--no-install", "--no-env-file", "--no-orphans"]
    : ["--input-type=commonjs"];
  try {
    return spawn(process.execPath, [...flags, "-e", program], {
      // Bun runs what a bunfig.toml in its working folder names, so that folder must not be the project.
      cwd: dirname(process.execPath),
      // The first two make an Electron app, or a program compiled by Bun, act as its plain runtime.
      env: { ELECTRON_RUN_AS_NODE: "1", BUN_BE_BUN: "1", DO_NOT_TRACK: "1" },
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "json",
      windowsHide: true,
    });
  } catch (error) {
    throw new Error(
      `its limits need a child process, and none can be started here (${errorMessage(error)}). For workerd, bundle with the "workerd" condition`,
      { cause: error },
    );
  }
}

/** minijinja cannot be interrupted, so it runs in a process that can be killed. */
export function processEngine(maxMemoryBytes: number): Engine {
  const wasm = withMemoryLimit(gunzipSync(Buffer.from(gzippedWasm, "base64")), maxMemoryBytes);
  const child = spawnProgram();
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
      const timer = setTimeout(() => listener?.({ error: outOfTime(timeoutMs) }), timeoutMs);
      signal?.addEventListener("abort", abort);
      listener = ({ text = "", error, trapped }) => {
        listener = undefined;
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
        if (error === undefined) resolve(text);
        else reject(new Error(trapped ? outOfMemory(maxMemoryBytes) : error));
      };
    });

  child.send({ wasm: wasm.toString("base64") });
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
