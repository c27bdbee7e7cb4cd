#!/usr/bin/env node
import { constants } from "node:os";
import { main } from "./program.js";

// Exiting, where the default would be dying, lets the pool end the servers that it started.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
// The reader of a pipe, such as `head`, may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

process.exitCode = await main(process.argv.slice(2));
