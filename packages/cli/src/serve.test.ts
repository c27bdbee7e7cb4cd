import { spawn } from "node:child_process";
import { once } from "node:events";
import * as modern from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernStdio } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { faulty, linesOf, sandbox, skillFile, sourceArgs, sourceEnv, textOf, write } from "#testing";

const SDKS = {
  legacy: {
    Client,
    Stdio: StdioClientTransport,
    Http: StreamableHTTPClientTransport,
    call: (client, params, options) => client.callTool(params, undefined, options),
  },
  modern: {
    Client: modern.Client,
    Stdio: ModernStdio,
    Http: modern.StreamableHTTPClientTransport,
    call: (client, params, options) => client.callTool(params, options),
  },
};

test.each([
  ["legacy", "stdio"],
  ["modern", "stdio"],
  ["legacy", "http"],
  ["modern", "http"],
])("the %s client lists and calls over %s", async (era, transport) => {
  const { workspace, at } = sandbox({
    "repo/skills/tea/SKILL.md": skillFile("tea", "BODY $ARGUMENTS"),
    "repo/skills/tea/refs/a b.md": "REF",
  });
  const args = [...sourceArgs("packages/cli/src/bin.ts"), "serve", "--trust", "--allow", "mcp__s__slow"];
  write(workspace.cwd, {
    ".mcp.json": JSON.stringify({
      mcpServers: { s: faulty("", { TOOLS: "slow,echo", LOG: at("log") }), me: { command: "node", args } },
    }),
  });
  const launch = { cwd: workspace.cwd, env: { ...workspace.env, ...sourceEnv } };
  const sdk = SDKS[era];
  const onChanged = vi.fn();
  const client = new sdk.Client(
    { name: "test", version: "1" },
    { versionNegotiation: { mode: "auto" }, listChanged: { tools: { autoRefresh: false, onChanged } } },
  );
  if (transport === "stdio")
    await client.connect(new sdk.Stdio({ command: process.execPath, args, ...launch }));
  else {
    const child = spawn(process.execPath, [...args, "--http"], launch);
    onTestFinished(() => void child.kill());
    const { url, headers } = JSON.parse((await once(child.stdout, "data"))[0]);
    expect((await fetch(url, { method: "POST" })).status).toBe(401);
    await client.connect(new sdk.Http(new URL(url), { requestInit: { headers } }));
  }
  onTestFinished(() => client.close());

  await expect
    .poll(async () => (await client.listTools()).tools.map(({ name }) => name))
    .toEqual(["skill", "search_skills", "mcp__s__slow", "mcp__s__echo"]);
  for (const _ of [1, 2])
    expect(textOf(await sdk.call(client, { name: "skill", arguments: { name: "tea" } }))).toContain("BODY");
  expect((await sdk.call(client, { name: "mcp__s__echo", arguments: {} })).isError).toBe(true);
  expect(
    (
      await client.getPrompt({
        name: (await client.listPrompts()).prompts[0].name,
        arguments: { args: "hot" },
      })
    ).messages[0].content.text,
  ).toContain("BODY hot");
  expect(
    (await client.readResource({ uri: (await client.listResources()).resources[1].uri })).contents[0].text,
  ).toBe("REF");
  await expect(client.readResource({ uri: "skill://tea/..%2F..%2F.mcp.json" })).rejects.toThrow("outside");
  const onprogress = vi.fn();
  expect([
    textOf(
      await sdk.call(client, { name: "mcp__s__slow", arguments: { ms: 200, every: 20 } }, { onprogress }),
    ),
    onprogress.mock.calls.length > 0,
  ]).toEqual([expect.stringMatching(/^done/), true]);

  // Over HTTP the older protocol is served without sessions, so it has no way to cancel or to hear of changes.
  if (era === "legacy" && transport === "http") return;
  const controller = new AbortController();
  await sdk
    .call(
      client,
      { name: "mcp__s__slow", arguments: { ms: 30_000, every: 20 } },
      { signal: controller.signal, onprogress: () => controller.abort() },
    )
    .catch(() => {});
  await expect.poll(() => linesOf(at("log"))).toContain("cancelled");
  onChanged.mockClear();
  write(workspace.cwd, { "skills/jam/SKILL.md": skillFile("jam") });
  await expect.poll(() => onChanged.mock.calls.length).toBeGreaterThan(0);
});
