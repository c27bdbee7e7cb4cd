import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { commandScript, faulty, linesOf, processesWith, saddlery, sandbox, write } from "#testing";

test("tools and call use approved servers only, and exit 1 on a failure", async () => {
  const { workspace } = sandbox({
    "repo/.mcp.json": JSON.stringify({ mcpServers: { s: faulty(), bad: faulty("dies") } }),
  });
  const mcp = (...args) => saddlery(workspace, "mcp", ...args);
  expect(await mcp("call", "s", "echo")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("waiting for approval"),
  });
  expect(await mcp("tools", "--trust")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("mcp__s__echo"),
    stderr: expect.stringContaining("status 3"),
  });
  for (const name of [["s", "echo"], ["mcp__s__echo"]])
    expect(await mcp("call", "--trust", ...name, '{"message":"hi"}')).toMatchObject({
      status: 0,
      stdout: "hi\n",
    });
  expect([(await mcp("call", "s", "echo", "{")).status, (await mcp("login", "--trust", "s")).stderr]).toEqual(
    [2, expect.stringContaining("no login")],
  );
});

test("Ctrl-C ends the command's servers", async () => {
  const { workspace, at } = sandbox();
  write(workspace.cwd, {
    ".mcp.json": JSON.stringify({ mcpServers: { s: faulty("silent stubborn", { LOG: at("log") }) } }),
  });
  const command = spawn(process.execPath, [commandScript, "mcp", "tools", "--trust"], {
    cwd: workspace.cwd,
    env: workspace.env,
    stdio: "ignore",
  });
  await expect.poll(() => linesOf(at("log"))).toHaveLength(1);
  command.kill("SIGINT");
  expect(await once(command, "exit")).toEqual([130, null]);
  await expect.poll(() => processesWith(at("log"))).toEqual([]);
});

test("call prints what is wrong with the settings and their rules", async () => {
  const { workspace } = sandbox({
    "repo/.mcp.json": JSON.stringify({ mcpServers: { s: faulty() } }),
    "repo/.claude/settings.json": JSON.stringify({ permissions: { deny: ["mcp__s__echo"] } }),
    "home/.config/saddlery/settings.json": JSON.stringify({
      permissionsFrom: ["claud"],
      permissions: { allow: ["bash(make"] },
    }),
  });
  const { stdout, stderr } = await saddlery(
    workspace,
    "mcp",
    "call",
    "--trust",
    "s",
    "echo",
    '{"message":"hi"}',
  );
  expect(stdout).toBe("hi\n");
  for (const text of ['"claud"', "client-rules-unused", "bash(make"]) expect(stderr).toContain(text);
});
