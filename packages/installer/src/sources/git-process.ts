// Runs the user's own git, with their configuration and credentials, on a repository of ours.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { devNull } from "node:os";
import { errorMessage, SaddleryError } from "@saddlery/contracts";
import { tooLarge } from "../limits.js";
import type { InstallerOptions } from "../types.js";
import { GIT_PROTOCOLS } from "./urls.js";

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const MAX_ERROR_LENGTH = 4000;
/**
 * Variables to remove from git's environment. They are set when a git hook runs us, and would point git at the user's
 * repository.
 */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|NAMESPACE|SHALLOW_FILE|GRAFT_FILE|QUARANTINE_PATH|\w*OBJECT_DIRECTOR\w+)$/;
const SETTINGS = [
  `core.hooksPath=${devNull}`,
  "gc.auto=0",
  "maintenance.auto=false",
  // One pack is much quicker to write than its objects one by one.
  "fetch.unpackLimit=1",
  "http.lowSpeedLimit=1",
  "http.lowSpeedTime=120",
].flatMap((setting) => ["-c", setting]);

function environment({ workspace, interactive }: InstallerOptions): NodeJS.ProcessEnv {
  const { env, home } = workspace;
  const allowed = env.GIT_ALLOW_PROTOCOL?.split(":") ?? GIT_PROTOCOLS;
  return {
    HOME: home,
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLE.test(name))),
    GIT_ALLOW_PROTOCOL: allowed.filter((protocol) => GIT_PROTOCOLS.includes(protocol)).join(":"),
    GIT_DEFAULT_HASH: "sha1",
    // Force English output, since some of git's messages are matched by text.
    LC_ALL: "C",
    ...(!interactive && { GIT_TERMINAL_PROMPT: "0", GCM_INTERACTIVE: "never", SSH_ASKPASS_REQUIRE: "never" }),
  };
}

/** Whether to start git in its own process session, which leaves ssh without a terminal to prompt on. */
const isDetached = ({ interactive }: InstallerOptions): boolean =>
  !interactive && process.platform !== "win32";

export function startGit(
  folder: string,
  args: string[],
  options: InstallerOptions,
): ChildProcessWithoutNullStreams {
  const child = spawn("git", [`--git-dir=${folder}`, ...SETTINGS, ...args], {
    cwd: folder,
    env: environment(options),
    detached: isDetached(options),
    windowsHide: true,
  });
  // Ignore errors from writing to a git process that has exited. The caller notices the missing output.
  child.stdin.on("error", () => {});
  return child;
}

export interface GitOutcome {
  succeeded: boolean;
  stdout: string;
  stderr: string;
}

/** Throws only if git cannot start, prints too much, or is aborted. */
export async function runGit(folder: string, args: string[], options: InstallerOptions): Promise<GitOutcome> {
  const { signal } = options;
  signal?.throwIfAborted();
  const child = startGit(folder, args, options);
  child.stdin.end();
  const stop = (): void => {
    try {
      if (child.pid) process.kill(isDetached(options) ? -child.pid : child.pid);
    } catch {
      // The process has already exited.
    }
    child.stdout.destroy();
    child.stderr.destroy();
  };
  const chunks: Buffer[] = [];
  let size = 0;
  let stderr = "";
  child.stdout.on("data", (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_OUTPUT_BYTES) stop();
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(0, MAX_ERROR_LENGTH);
  });
  signal?.addEventListener("abort", stop);
  try {
    await once(child, "close");
  } catch (cause) {
    const message = `Cannot run git: ${errorMessage(cause)}. Install it, and put it on PATH.`;
    throw new SaddleryError("git-missing", message);
  } finally {
    signal?.removeEventListener("abort", stop);
  }
  signal?.throwIfAborted();
  if (size > MAX_OUTPUT_BYTES) throw tooLarge("The repository's list of files", `${MAX_OUTPUT_BYTES} bytes`);
  return { succeeded: child.exitCode === 0, stdout: Buffer.concat(chunks).toString(), stderr };
}
