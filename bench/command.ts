import { cpSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { repositoryRoot } from "../tools/packages.js";
import { type Bench, figure, measure } from "./harness.js";

export function run(bench: Bench): void {
  const project = join(bench.scratch, "project");
  const server = (name: string): unknown => ({
    command: process.execPath,
    args: [createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`), "."],
  });
  cpSync(join(repositoryRoot, "examples", "workspace"), project, { recursive: true });
  writeFileSync(
    join(project, ".mcp.json"),
    JSON.stringify({ mcpServers: { filesystem: server("filesystem"), memory: server("memory") } }),
  );
  const bin = join(repositoryRoot, "packages", "cli", "dist", "bin.js");
  const commands = {
    bare: ["-e", "0"],
    help: [bin, "--help"],
    inspect: [bin, "inspect", "--trust", "--cwd", project],
  };
  measure(bench, 1, commands);
  const results = measure(bench, 21, commands);
  console.table(results);
  const times = (name: "help" | "inspect"): number =>
    figure(results[name], "processMs") / figure(results.bare, "processMs");
  bench.target("--help, times a bare node", times("help"), { atMost: 3 });
  bench.target("a cached inspect, times a bare node", times("inspect"), { atMost: 8 });
}
