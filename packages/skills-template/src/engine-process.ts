import { type ChildProcess, spawn } from "node:child_process";
import { dirname } from "node:path";
import { errorMessage } from "@saddlery/contracts";
import { ENGINE_SCRIPT } from "./engine-script.js";

/** Starts the host's own runtime on the engine's script. Throws where there are no child processes. */
export function spawnEngine(): ChildProcess {
  const flags = process.versions.bun ? ["--no-install", "--no-env-file"] : ["--input-type=commonjs"];
  try {
    return spawn(process.execPath, [...flags, "-e", ENGINE_SCRIPT], {
      // Bun runs what a bunfig.toml in its working folder names, so that folder must not be the project.
      cwd: dirname(process.execPath),
      // These make an Electron app, or a program compiled by Bun, act as its plain runtime.
      env: { ELECTRON_RUN_AS_NODE: "1", BUN_BE_BUN: "1", DO_NOT_TRACK: "1" },
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "json",
      windowsHide: true,
    });
  } catch (error) {
    throw new Error(
      `its limits on time and memory need a child process, and none can be started here (${errorMessage(error)})`,
      { cause: error },
    );
  }
}
