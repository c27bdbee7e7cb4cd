import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { addServer, loadServers, removeServer } from "@saddlery/mcp-config";
import { deleteSkill, importSkill } from "@saddlery/skills-fs";
import { loadSettings, openTrustStore, updateSettings } from "@saddlery/workspace";
import { memoryFileSystem } from "@saddlery/workspace/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { codes, sandbox, skillFile, textOf } from "#testing";
import { createHost } from "./index.js";

const servers = (name) => JSON.stringify({ mcpServers: { [name]: { command: "true" } } });
const rules = (permissions) => JSON.stringify({ permissions });

/** A project and a home folder with one thing of each kind, named after `word`. */
const filesNamed = (word) => ({
  "repo/.git/": "",
  "repo/AGENTS.md": `Project ${word} @more.md`,
  "repo/more.md": `Import ${word}`,
  "repo/.claude/rules/a.md": `Rule ${word}`,
  [`repo/.claude/skills/${word}/SKILL.md`]: skillFile(word, `Body ${word}`),
  [`repo/.claude/agents/${word}.md`]: `---\nname: ${word}\n---\nRole`,
  "repo/.mcp.json": servers(word),
  "repo/.saddlery/settings.json": rules({ deny: [`Read(${word}.key)`] }),
  "home/.claude/CLAUDE.md": `Home ${word}`,
  [`home/.claude/skills/my-${word}/SKILL.md`]: skillFile(`my-${word}`),
  [`home/.claude/agents/my-${word}.md`]: `---\nname: my-${word}\n---\nRole`,
  "home/.claude.json": servers(`my-${word}`),
  "home/.config/saddlery/settings.json": rules({ allow: [`run-${word}`], deny: [`stop-${word}`] }),
});

/** The same paths hold other files on the disk. */
function remote(files = {}, { trustHome, ...methods } = {}) {
  const { workspace: local, root, at } = sandbox(filesNamed("local"));
  const tree = Object.entries({ ...filesNamed("far"), ...files }).map(([path, text]) => [
    join(root, path),
    text,
  ]);
  const memory = memoryFileSystem(Object.fromEntries(tree));
  const overrides = Object.entries(methods).map(([name, value]) => [
    name,
    value?.call ? value(memory[name]) : value,
  ]);
  return {
    workspace: { ...local, trustHome, fs: { ...memory, ...Object.fromEntries(overrides) } },
    local,
    memory,
    at,
  };
}

async function open(workspace, options = {}) {
  const host = await createHost({ workspace, adaptServers: () => ({}), ...options });
  onTestFinished(() => host.close());
  return host;
}

async function overview(host) {
  const decide = async (...call) => (await host.policy.check(...call)).decision;
  return {
    skills: host.catalog.list().map(({ name, origin }) => `${name} ${origin.scope}`),
    roles: (await host.roles()).roles.map(({ name, scope }) => `${name} ${scope}`),
    servers: host.servers().map(({ name, scope, approved }) => `${name} ${scope} ${approved}`),
    decisions: [await decide("run-far", {}), await decide("stop-far", {}), await decide("run-local", {})],
  };
}

test.each([{}, { realPath: undefined, watch: undefined }])(
  "all comes from the file system, and its home folder counts as the project's: %j",
  async (methods) => {
    const host = await open(remote({}, methods).workspace);
    expect(await overview(host)).toEqual({
      skills: ["far project", "my-far project"],
      roles: ["far project", "my-far project"],
      servers: ["far project false", "my-far project false"],
      decisions: ["ask", "deny", "ask"],
    });
    const session = await host.createSession({ role: "far" });
    const prompt = await session.systemPrompt();
    expect(prompt.match(/\w+ (far|local)/g)).toEqual(["Home far", "Project far", "Import far", "Rule far"]);
    expect(prompt).not.toContain('layer="global"');
    expect(textOf(await session.tool("skill", { name: "far" }))).toContain("Body far");
  },
);

test("a host can say that the home folder is the user's", async () => {
  const host = await open(remote({}, { trustHome: true }).workspace);
  expect(await overview(host)).toEqual({
    skills: ["far project", "my-far user"],
    roles: ["far project", "my-far user"],
    servers: ["far project false", "my-far user true"],
    decisions: ["allow", "deny", "ask"],
  });
  expect(await (await host.createSession()).systemPrompt()).toContain('layer="global"');
});

test("a file in the home folder cannot import or link to the rest of it", async () => {
  const { workspace } = remote({
    "home/.aws/key.md": "---\nname: key\n---\nCanary",
    "home/.claude/CLAUDE.md": "@~/.aws/key.md",
    "home/.claude/skills/x/SKILL.md": { link: "../../../.aws/key.md" },
    "home/.claude/agents/x.md": { link: "../../.aws/key.md" },
  });
  const host = await open(workspace);
  expect(await (await host.createSession()).systemPrompt()).not.toContain("Canary");
  expect(JSON.stringify(await overview(host))).not.toContain("key");
});

test("approvals and secrets come neither from the file system nor from the disk", async () => {
  const { workspace, local, memory, at } = remote(
    { "repo/.mcp.json": servers("local") },
    { trustHome: true },
  );
  await addServer({ workspace: local, client: "saddlery", scope: "user" }, "db", {
    command: "db",
    env: { KEY: "canary-value" },
  });
  await openTrustStore(local).approve(
    (await loadServers({ workspace: local })).servers.map((server) => server.approval()),
  );
  for (const path of [
    ".local/state/saddlery/trust.json",
    ".config/saddlery/settings.json",
    ".config/saddlery/secrets.json",
  ])
    memory.write({ [at(`home/${path}`)]: readFileSync(at(`home/${path}`)) });
  const loaded = (await loadServers({ workspace })).servers;
  expect(loaded.find(({ name }) => name === "local").approved).toBe(false);
  expect(JSON.stringify(loaded.map((server) => server.reveal()))).not.toContain("canary");
});

test.each(["project", "user"])("nothing is written to the disk in the %s scope", async (scope) => {
  const { workspace, at } = remote();
  const target = { workspace, scope };
  const before = readdirSync(at("."), { recursive: true });
  const outcomes = await Promise.allSettled([
    addServer(target, "a", { command: "a" }),
    removeServer(target, "local"),
    updateSettings(target, () => ({ model: "a" })),
    importSkill(target, at("repo/.claude/skills/local")),
    deleteSkill(target, "local"),
    openTrustStore(workspace).approve([{ id: "a", content: 1 }]),
  ]);
  expect(outcomes.map(({ reason }) => reason?.code)).toEqual(Array(6).fill("file-system-unsupported"));
  expect(readdirSync(at("."), { recursive: true })).toEqual(before);
});

test("a host follows a file system that can watch", async () => {
  const { workspace, memory, at } = remote();
  const host = await open(workspace);
  memory.write({
    [at("repo/.agents/skills/new/SKILL.md")]: skillFile("new"),
    [at("repo/.saddlery/settings.json")]: rules({ deny: ["late"] }),
  });
  await expect.poll(() => host.catalog.get("new")).toBeDefined();
  await expect.poll(async () => (await host.policy.check("late", {})).decision).toBe("deny");
});

describe("a file that gives no answer", () => {
  const hangingOn = (pattern) => (method) => (path, options) =>
    pattern.test(path) ? new Promise(() => {}) : method(path, options);

  test("costs only itself, and is reported", async () => {
    const { workspace } = remote({}, { timeoutMs: 100, read: hangingOn(/my-far|more\.md|\.mcp\.json/) });
    const host = await open(workspace);
    const session = await host.createSession();
    expect(await overview(host)).toMatchObject({
      skills: ["far project"],
      roles: ["far project"],
      servers: ["my-far project false"],
    });
    expect((await session.systemPrompt()).match(/\w+ far/g)).toEqual(["Home far", "Project far", "Rule far"]);
    for (const diagnostics of [
      host.catalog.diagnostics,
      host.diagnostics(),
      (await host.roles()).diagnostics,
      session.notices(),
    ])
      expect(codes(diagnostics)).toContain("read-timeout");
  });

  test("lets nothing run unasked, if it holds the rules", async () => {
    const { workspace } = remote({}, { timeoutMs: 100, read: hangingOn(/settings\.json/) });
    expect((await loadSettings({ workspace })).project.permissions.ask).toEqual(["*"]);
  });

  test("is denied, if a deny rule might cover it", async () => {
    const { workspace } = remote({ "repo/slow": "" }, { timeoutMs: 100, realPath: hangingOn(/slow/) });
    const { policy } = await open(workspace, { permissions: { allow: ["Read"] } });
    expect((await policy.check("Read", { path: "quick" })).decision).toBe("allow");
    expect(await policy.check("Read", { path: "slow" })).toMatchObject({
      decision: "deny",
      reason: expect.stringContaining("did not answer"),
    });
  });
});

test("a folder that the host names comes before the skills of the project's settings", async () => {
  const { workspace, at } = remote({
    "opt/tea/SKILL.md": skillFile("tea", "Named"),
    "repo/.saddlery/settings.json": JSON.stringify({ inlineSkills: [{ name: "tea", content: "Brought" }] }),
  });
  const { catalog } = await open(workspace, { skillDirs: [at("opt")] });
  expect(await catalog.get("tea").body()).toBe("Named");
  expect(catalog.shadowed("tea")).toHaveLength(1);
});
