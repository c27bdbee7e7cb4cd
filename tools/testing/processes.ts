import { spawn, spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Workspace } from "@saddlery/contracts";
import { repositoryRoot } from "../packages.js";
import { bundledProgram } from "./programs.js";

const require = createRequire(import.meta.url);

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** Arguments that make `node` run a TypeScript file of this repository, given `sourceEnv`. */
export function sourceArgs(file: string): string[] {
  return ["--import", pathToFileURL(require.resolve("tsx")).href, join(repositoryRoot, file)];
}

export const sourceEnv: Record<string, string> = { TSX_TSCONFIG_PATH: join(repositoryRoot, "tsconfig.json") };

/** The command's script: the built one in CI, and otherwise a bundle of the sources. */
export const commandScript: string = process.env.SADDLERY_BIN ?? bundledProgram("bin");

function runNode(args: string[], workspace: Workspace): Promise<Finished> {
  const child = spawn(process.execPath, args, {
    cwd: workspace.cwd,
    env: workspace.env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      output[stream] += text;
    });
  }
  return new Promise((resolve) => child.on("close", (status) => resolve({ status, ...output })));
}

export function runSource(file: string, args: string[], workspace: Workspace): Promise<Finished> {
  const env = { ...workspace.env, ...sourceEnv };
  return runNode([...sourceArgs(file), ...args], { ...workspace, env });
}

export function runProgram(name: string, args: string[], workspace: Workspace): Promise<Finished> {
  return runNode([bundledProgram(name), ...args], workspace);
}

/** Runs the command as a process of its own. */
export function saddlery(workspace: Workspace, ...args: string[]): Promise<Finished> {
  return runNode([commandScript, ...args], workspace);
}

/** The script of one of the official reference servers. */
export function realServer(name: "everything" | "filesystem" | "memory"): string {
  return require.resolve(`@modelcontextprotocol/server-${name}/dist/index.js`);
}

/** Ids of the live processes that have every marker in their command line or environment. */
export function processesWith(...markers: string[]): number[] {
  return spawnSync("ps", ["axeww", "-o", "pid=,stat=,command="], { encoding: "utf8", maxBuffer: 2 ** 26 })
    .stdout.split("\n")
    .filter((line) => markers.every((marker) => line.includes(marker)) && !/^\s*\d+\s+Z/.test(line))
    .map((line) => Number.parseInt(line, 10));
}
