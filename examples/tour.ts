// From a real project to a prompt, a tool list and a routed call. Run it with `npm start`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ToolResult, Workspace } from "@saddlery/contracts";
import { createHost } from "@saddlery/host";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

// An empty home folder keeps your own skills and servers out of the tour.
const home = mkdtempSync(join(tmpdir(), "saddlery-tour-"));
const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home };
const workspace: Workspace = { cwd: here("workspace/packages/api"), home, env };

function show(title: string, { content, isError }: ToolResult): void {
  console.log(`\n> ${title}\n`);
  for (const part of content) console.log(part.type === "text" ? part.text : `(${part.type})`);
  if (isError) process.exitCode = 1;
}

// 1. What would an agent get here?
console.log("> saddlery inspect --trust\n");
const command = [...process.execArgv, here("../packages/cli/src/bin.ts"), "inspect", "--trust"];
execFileSync(process.execPath, [...command, "--cwd", workspace.cwd], {
  cwd: here(".."),
  env,
  stdio: "inherit",
});

// 2. The same parts as a library. A model would choose these two calls from `session.tools()`.
const host = await createHost({
  workspace,
  trustProject: true,
  permissions: { allow: ["mcp__filesystem__read*"] },
});
try {
  const session = await host.createSession();
  show("skill add-endpoint", await session.tool("skill", { name: "add-endpoint", args: "GET /loans" }));
  const tool = "mcp__filesystem__read_text_file";
  show(tool, await session.tool(tool, { path: here("workspace/packages/api/src/routes.js") }));
} finally {
  await host.close();
  rmSync(home, { recursive: true });
}
