#!/usr/bin/env node
import { main } from "./program.js";
import { exitCleanlyOnSignals } from "./signals.js";

exitCleanlyOnSignals();
// The reader of a pipe, such as `head`, may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

// A CommonJS bundle cannot hold a top-level await.
void main(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
