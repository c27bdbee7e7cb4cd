import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import * as modern from "@modelcontextprotocol/client";
import { StdioClientTransport as ModernStdio } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test, vi } from "vitest";
import {
  commandScript,
  faulty,
  linesOf,
  processesWith,
  saddlery,
  sandbox,
  skillFile,
  textOf,
  write,
} from "#testing";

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
  const args = [commandScript, "serve", "--trust", "--allow", "mcp__s__slow"];
  write(workspace.cwd, {
    ".mcp.json": JSON.stringify({
      mcpServers: { s: faulty("", { TOOLS: "slow,echo", LOG: at("log") }), me: { command: "node", args } },
    }),
  });
  const launch = { cwd: workspace.cwd, env: workspace.env };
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

const SERVE = [commandScript, "serve"];
const namesOf = async (client) => (await client.listTools()).tools.map(({ name }) => name);
const skillsOf = async (client) => (await client.listPrompts()).prompts.map(({ name }) => name);
const serversOf = async (client) =>
  (await namesOf(client)).flatMap((name) => /^mcp__(.+)__echo$/.exec(name)?.[1] ?? []).sort();

async function overStdio(workspace, name, flags = [], options = {}) {
  const client = new Client({ name, version: "1" }, options);
  const env = workspace.env;
  const args = [...SERVE, ...flags];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: workspace.cwd, env, stderr: "ignore" }),
  );
  onTestFinished(() => client.close());
  return client;
}

/** Resolves with a function that connects one more client. */
async function overHttp(workspace, flags = []) {
  const env = workspace.env;
  const child = spawn(process.execPath, [...SERVE, "--http", ...flags], { cwd: workspace.cwd, env });
  onTestFinished(() => void child.kill());
  const { url, headers } = JSON.parse((await once(child.stdout, "data"))[0]);
  return async (name, era = "legacy", query = "") => {
    const client = new SDKS[era].Client({ name, version: "1" }, { versionNegotiation: { mode: "auto" } });
    await client.connect(new SDKS[era].Http(new URL(url + query), { requestInit: { headers } }));
    onTestFinished(() => client.close());
    return client;
  };
}

test("skills work while a server starts, a call to it waits, and the next start has it at once", async () => {
  const { workspace, root, at } = sandbox({ "repo/skills/tea/SKILL.md": skillFile("tea", "BODY") });
  const slow = faulty("", { TOOLS: "echo", START_AFTER: at("go"), INSTRUCTIONS: "BE-GENTLE" });
  write(root, { "home/.cursor/mcp.json": JSON.stringify({ mcpServers: { slow } }) });
  const onChanged = vi.fn();
  const listChanged = { tools: { autoRefresh: false, onChanged } };
  const client = await overStdio(workspace, "test", ["--allow", "mcp__slow"], { listChanged });

  expect(client.getInstructions()).toContain("Skills (1): tea.");
  expect(await namesOf(client)).toEqual(["skill", "search_skills"]);
  const early = client.callTool({ name: "mcp__slow__echo", arguments: { message: "waited" } });
  expect(textOf(await client.callTool({ name: "skill", arguments: { name: "tea" } }))).toContain("BODY");
  write(root, { go: "" });
  expect(textOf(await early)).toBe("waited");
  await expect.poll(() => onChanged.mock.calls.length).toBeGreaterThan(0);
  expect((await client.listTools()).tools.slice(2)).toMatchObject([
    { name: "mcp__slow__echo" },
    { name: "read_server_instructions", description: expect.stringContaining("> BE-GENTLE") },
  ]);

  rmSync(at("go"));
  const next = await overStdio(workspace, "test");
  expect(await namesOf(next)).toEqual(["skill", "search_skills", "mcp__slow__echo"]);
  expect(next.getInstructions()).toContain("> BE-GENTLE");
});

test("a handshake from a pipe is answered, and the command then ends with its servers", async () => {
  const { workspace, root, at } = sandbox();
  const stuck = faulty("", { START_AFTER: at("never") });
  write(root, { "home/.cursor/mcp.json": JSON.stringify({ mcpServers: { stuck } }) });
  const params = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "sh", version: "1" },
  };
  const { status, stdout } = spawnSync(process.execPath, SERVE, {
    cwd: workspace.cwd,
    env: workspace.env,
    input: `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params })}\n`,
    timeout: 50_000,
  });
  expect(status).toBe(0);
  expect(JSON.parse(stdout).result.serverInfo.name).toBe("saddlery");
  expect(processesWith(at("never"))).toEqual([]);
});

test("a client that marks serve as required gets a slow server in its first list", async () => {
  const { workspace } = sandbox({
    "home/.cursor/mcp.json": JSON.stringify({
      mcpServers: { slow: faulty("", { TOOLS: "echo", START_MS: "1500" }) },
    }),
    "home/.codex/config.toml": '[mcp_servers.s]\ncommand = "saddlery"\nargs = ["serve"]\nrequired = true\n',
  });
  const client = await overStdio(workspace, "codex-mcp-client", ["--from", "cursor"]);
  expect(await serversOf(client)).toEqual(["slow"]);
});

/** Claude Code has `linked` through a link, and a `both` that loses to another client's. */
function mixedProject() {
  const { workspace, root, at } = sandbox({
    "repo/skills/plain/SKILL.md": skillFile("plain"),
    "repo/.agents/skills/linked/SKILL.md": skillFile("linked"),
    "repo/.claude/skills/linked": { link: "../../.agents/skills/linked" },
    "repo/.agents/skills/both/SKILL.md": skillFile("both", "OF-AGENTS"),
    "home/.claude/skills/both/SKILL.md": skillFile("both", "OF-CLAUDE"),
    "repo/.codex/skills/needy/SKILL.md": skillFile("needy", "NEEDY", "mcp-servers: [mine]"),
    "logs/": "",
  });
  const servers = (...names) =>
    Object.fromEntries(names.map((name) => [name, faulty("", { TOOLS: "echo", LOG: at(`logs/${name}`) })]));
  write(root, {
    "home/.claude.json": JSON.stringify({ mcpServers: servers("mine", "twice") }),
    "repo/.cursor/mcp.json": JSON.stringify({ mcpServers: servers("twice", "cursors") }),
  });
  return { workspace, at, started: () => readdirSync(at("logs")) };
}

const EVERY_SKILL = ["both", "linked", "needy", "plain"];
const EVERY_SERVER = ["cursors", "mine", "twice"];
const PATIENT = ["--trust", "--wait", "30000"];

test.each([
  ["claude-code", "", ["needy", "plain"], ["cursors"]],
  ["codex-mcp-client", "", ["plain"], EVERY_SERVER],
  ["stranger", "", EVERY_SKILL, EVERY_SERVER],
  ["claude-code", "--from all", EVERY_SKILL, EVERY_SERVER],
  ["claude-code", "--from claude-code", ["both", "linked"], ["mine", "twice"]],
  // Cursor reads Codex's skills too.
  ["claude-code", "--from cursor,saddlery", ["needy", "plain"], ["cursors"]],
  ["claude-code", "--from gemini,saddlery", ["plain"], []],
  ["stranger", "--except cursor --except codex", ["plain"], ["mine"]],
])("what %s gets with the flags '%s'", async (name, flags, skills, servers) => {
  const { workspace, started } = mixedProject();
  const client = await overStdio(workspace, name, [...PATIENT, ...flags.split(" ").filter(Boolean)]);
  expect(await skillsOf(client)).toEqual(skills);
  expect(await serversOf(client)).toEqual(servers);
  expect(started()).toEqual(servers);
});

test("--from gives that client's copy of a skill, and a skill may need the caller's own server", async () => {
  const { workspace } = mixedProject();
  const load = async (client, name) => textOf(await client.callTool({ name: "skill", arguments: { name } }));
  expect(await load(await overStdio(workspace, "x", ["--from", "claude-code"]), "both")).toContain(
    "OF-CLAUDE",
  );
  expect(await load(await overStdio(workspace, "claude-code"), "needy")).toContain("NEEDY");
});

test("over HTTP each client is spared its own, and they share the servers", async () => {
  const { workspace, at, started } = mixedProject();
  const connect = await overHttp(workspace, PATIENT);
  expect(await serversOf(await connect("claude-code", "modern"))).toEqual(["cursors"]);
  expect(started()).toEqual(["cursors"]);
  const codex = await connect("codex-mcp-client");
  expect(await serversOf(codex)).toEqual(EVERY_SERVER);
  expect(await skillsOf(codex)).toEqual(["plain"]);
  expect(linesOf(at("logs/cursors"))).toHaveLength(1);
});

test("over HTTP, ?client= keeps apart two copies of one program that have no session id", async () => {
  const { workspace } = sandbox({
    "home/.cursor/mcp.json": JSON.stringify({ mcpServers: { s: faulty("", { TOOLS: "big" }) } }),
  });
  const connect = await overHttp(workspace, ["--allow", "mcp__s"]);
  const first = await connect("same", "modern");
  const second = await connect("same", "modern", "?client=two");
  const cut = textOf(await first.callTool({ name: "mcp__s__big", arguments: { size: 150_000 } }));
  const readOn = { name: "read_result", arguments: JSON.parse(/\{"id".*\}/.exec(cut)[0]) };
  expect(textOf(await first.callTool(readOn))).toMatch(/^x+/);
  expect(textOf(await second.callTool(readOn))).toContain("is not kept");
});

test("a client that cannot ask is told of --allow, and gets a mandatory skill's text", async () => {
  const { workspace } = sandbox({
    "home/.cursor/mcp.json": JSON.stringify({ mcpServers: { s: faulty("", { TOOLS: "echo" }) } }),
    "repo/.saddlery/settings.json": '{"mandatorySkills":["style"]}',
    "repo/.claude/skills/style/SKILL.md": skillFile("style", "STYLE"),
  });
  const client = await overStdio(workspace, "claude-code");
  expect(textOf(await client.callTool({ name: "mcp__s__echo" }))).toContain("--allow mcp__s__echo");
  expect(client.getInstructions()).toContain("Always load: style.");
  expect(textOf(await client.callTool({ name: "skill", arguments: { name: "style" } }))).toContain("STYLE");
});

test.each([
  ["--from cluade", 2, 'no client "cluade". Choose one of: saddlery, claude-code'],
  ["--except all", 2, 'no client "all"'],
  ["--from codex --except codex", 2, "both --from and --except"],
  ["--wait soon", 2, "--wait takes a number"],
  ["--role nobody", 1, 'There is no role "nobody"'],
])("serve %s is refused", async (flags, status, message) => {
  const ended = await saddlery(sandbox().workspace, "serve", ...flags.split(" "));
  expect(ended).toEqual({ status, stdout: "", stderr: expect.stringContaining(message) });
});
