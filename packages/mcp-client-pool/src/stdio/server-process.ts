import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { McpServerConfig } from "@saddlery/contracts";
import type { PoolContext } from "../connection/connector.js";
import { processTree } from "./process-tree.js";

/** Kept beyond what is shown of stderr, so that a secret which lies across the cut is still recognised. */
const STDERR_MARGIN_BYTES = 16 * 1024;
/** How long to wait for a server to exit after closing its stdin, after SIGTERM, and after SIGKILL. */
const PATIENCE_MS = { input: 500, SIGTERM: 1000, SIGKILL: 2000 };
const LAST_OUTPUT_MS = 100;

/** A stdio server and whatever it starts. */
export interface ServerProcess {
  child: ChildProcessWithoutNullStreams;
  /** Resolves with what happened, once the server is gone and its last output has been read. */
  ended: Promise<string>;
  stderr(): string;
  /** Resolves once no process of the tree is left. */
  stop(): Promise<void>;
}

export async function startProcess(
  config: McpServerConfig,
  env: Record<string, string>,
  { guard, processes, limits }: PoolContext,
): Promise<ServerProcess> {
  const { command = "", args = [], cwd } = config;
  const isWindows = process.platform === "win32";
  // On Windows, use cross-spawn: `npx` is a .cmd file there, which `spawn` cannot run directly.
  const launch = isWindows ? ((await import("cross-spawn")).default as typeof spawn) : spawn;
  const child = launch(command, args, {
    cwd,
    env: { ...env, ...config.env },
    detached: !isWindows,
    windowsHide: true,
  });
  processes.invalidate();
  const isRunning = (): boolean => child.exitCode === null && child.signalCode === null;
  const tree = child.pid === undefined ? undefined : processTree(child.pid, isRunning, processes);
  const release = guard(() => {
    if (tree?.survey()) tree.signal("SIGKILL");
  });

  // Always drain stderr, and keep only its end. A full pipe would block the server.
  let tail: Buffer = Buffer.alloc(0);
  child.stderr.on("data", (chunk: Buffer) => {
    tail = Buffer.concat([tail, chunk]).subarray(-(limits.maxErrorBytes + STDERR_MARGIN_BYTES));
  });
  child.stdin.on("error", () => {});

  const ended = new Promise<string>((resolve) => {
    child.on("error", ({ code, message }: NodeJS.ErrnoException) => {
      if (code !== "ENOENT") resolve(`it could not be started (${message})`);
      else
        resolve(
          cwd && !existsSync(cwd)
            ? `its folder ${cwd} does not exist`
            : `the command "${command}" was not found`,
        );
    });
    child.on("exit", (code, signal) => {
      const end = (): void =>
        resolve(signal ? `it was killed by ${signal}` : `it exited with status ${code}`);
      // Wait only briefly for `close`, since a process that the server started may keep the pipes open.
      const timer = setTimeout(end, LAST_OUTPUT_MS);
      child.on("close", () => {
        clearTimeout(timer);
        end();
      });
    });
  });

  const isGoneWithin = async (ms: number): Promise<boolean> => {
    for (const deadline = Date.now() + ms; Date.now() < deadline; ) {
      await sleep(10);
      if (!isRunning() && !tree?.survey()) return true;
    }
    return false;
  };
  let stopped: Promise<void> | undefined;
  const stop = async (): Promise<void> => {
    if (tree?.survey()) {
      child.stdin.end();
      let isGone = await isGoneWithin(PATIENCE_MS.input);
      for (const signal of ["SIGTERM", "SIGKILL"] as const) {
        if (isGone) break;
        tree.survey();
        tree.signal(signal);
        isGone = await isGoneWithin(PATIENCE_MS[signal]);
      }
    }
    await Promise.race([ended, sleep(LAST_OUTPUT_MS * 2, undefined, { ref: false })]);
    for (const stream of child.stdio) stream?.destroy();
    release();
  };
  return {
    child,
    ended,
    stderr: () => tail.toString(),
    stop() {
      stopped ??= stop();
      return stopped;
    },
  };
}
