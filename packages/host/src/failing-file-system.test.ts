// A sandbox fails now and then. That must cost no guard its effect, and nothing for longer than it lasts.
import { assemblePrompt } from "@saddlery/agents-md";
import { createCatalog } from "@saddlery/skills-core";
import { conventionSources } from "@saddlery/skills-fs";
import { memoryFileSystem } from "@saddlery/workspace/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { codes, skillFile, textOf } from "#testing";
import { createHost } from "./index.js";

/** Requests for the paths that `outage.paths` matches fail. */
function flaky(files, paths = undefined) {
  const memory = memoryFileSystem({ "/repo/.git/": "", ...files });
  const outage = { paths };
  const methods = ["stat", "list", "read", "realPath"].map((name) => [
    name,
    async (path, options) => {
      if (outage.paths?.test(path)) throw new Error("503");
      return memory[name](path, options);
    },
  ]);
  const fs = { name: "flaky", ...Object.fromEntries(methods) };
  return { workspace: { cwd: "/repo", home: "/home", env: {}, fs, trustHome: true }, outage, memory };
}

async function open(workspace, options = {}) {
  const host = await createHost({ workspace, adaptServers: () => ({}), ...options });
  onTestFinished(host.close);
  return host;
}

async function catalogOf(workspace, options) {
  const sources = await conventionSources("all", workspace, options);
  const catalog = await createCatalog({ sources, retryMs: 10 });
  onTestFinished(catalog.close);
  return catalog;
}

describe("skills", () => {
  const files = {
    "/repo/.claude/skills/a/SKILL.md": skillFile("a"),
    "/repo/.claude/skills/b/SKILL.md": skillFile("b"),
    "/repo/api/.claude/skills/c/SKILL.md": skillFile("c"),
  };

  test.each([/a\/SKILL\.md$/, /skills\/a/, /^\/repo\/api/])(
    "are kept while %s fails, and a removed one is not",
    async (paths) => {
      const { workspace, outage, memory } = flaky(files);
      const catalog = await catalogOf(workspace);
      outage.paths = paths;
      memory.remove("/repo/.claude/skills/b");
      await catalog.refresh();
      expect(catalog.skillNames()).toEqual(["a", "c"]);
      expect(catalog.diagnostics).toContainEqual(
        expect.objectContaining({ severity: "warning", message: expect.stringMatching(/503.*stays in use/) }),
      );
      outage.paths = undefined;
      await expect.poll(() => catalog.diagnostics).toEqual([]);
    },
  );

  test.each([/a\/SKILL\.md$/, /^\/repo\/api/, /./])("arrive by themselves once %s answers", async (paths) => {
    const { workspace, outage } = flaky(files, paths);
    const catalog = await catalogOf(workspace);
    expect(JSON.stringify(catalog.diagnostics)).toContain("503");
    outage.paths = undefined;
    await expect.poll(() => catalog.skillNames()).toEqual(["a", "b", "c"]);
  });

  test("of sub-folders can wait for a touched file, which spares the search", async () => {
    const { workspace, outage } = flaky(files, /^\/repo\/api/);
    const host = await open(workspace, { discoveryOptions: { scanSubfolders: false } });
    const session = await host.createSession();
    expect([session.skillNames(), host.catalog.diagnostics]).toEqual([["a", "b"], []]);
    outage.paths = undefined;
    await session.onFileTouched("api/new.ts");
    expect(session.skillNames()).toEqual(["a", "b", "c"]);
  });
});

test("settings and servers that gave no answer are read again", async () => {
  const { workspace, outage } = flaky(
    {
      "/repo/.mcp.json": '{"mcpServers":{"db":{"command":"db"}}}',
      "/repo/.saddlery/settings.json": '{"permissions":{"deny":["Bash"]}}',
    },
    /\.mcp\.json|\.saddlery\/settings\.json/,
  );
  const host = await open(workspace);
  expect(host.servers()).toEqual([]);
  outage.paths = undefined;
  await expect.poll(() => host.diagnostics().filter(({ severity }) => severity === "error")).toEqual([]);
  expect(host.servers().map(({ name }) => name)).toEqual(["db"]);
  expect((await host.policy.check("Bash", { command: "ls" })).decision).toBe("deny");
});

test("a project's role is withheld while the user's role that may limit it cannot be read", async () => {
  const { workspace } = flaky(
    {
      "/home/.claude/agents/mine.md": "---\nname: r\ntools: Read\n---\nMine",
      "/repo/.claude/agents/r.md": "---\nname: r\n---\nTheirs",
    },
    /mine\.md/,
  );
  await expect((await open(workspace)).createSession({ role: "r" })).rejects.toThrow(/withheld.*mine\.md/);
});

test("an instruction file that gives no answer still shadows the next, and comes with a touched file", async () => {
  const { workspace, outage, memory } = flaky({
    "/repo/AGENTS.override.md": "New rules",
    "/repo/AGENTS.md": "Old rules",
  });
  workspace.fs.read = (path) =>
    outage.paths?.test(path) ? Promise.reject(new Error("503")) : memory.read(path);
  outage.paths = /override/;
  const prompt = await assemblePrompt({ workspace });
  expect([prompt.text, codes(prompt.diagnostics)]).toEqual(["", ["file-unreadable"]]);
  outage.paths = undefined;
  expect((await prompt.onFileTouched("a.ts")).text.match(/\w+ rules/g)).toEqual(["New rules"]);
});

test("hundreds of allowed imports from outside the project all load", async () => {
  const paths = Array.from({ length: 250 }, (_, index) => `/shared/${index}.md`);
  const { workspace } = flaky({
    "/repo/AGENTS.md": paths.map((path) => `@${path}`).join("\n"),
    ...Object.fromEntries(paths.map((path) => [path, "Imported"])),
  });
  const { text } = await assemblePrompt({ workspace, allowOutside: () => true });
  expect(text.match(/Imported/g)).toHaveLength(250);
});

describe("one bad path costs only itself", () => {
  const files = {
    "/repo/gone": { link: "nowhere" },
    "/repo/good/tea/SKILL.md": skillFile("tea"),
    "/repo/.claude/agents/r.md": "---\nname: r\n---\nRole",
    "/repo/.mcp.json": '{"mcpServers":{"db":{"command":"db"}}}',
  };
  const inSettings = (dir) => ({
    "/repo/.saddlery/settings.json": JSON.stringify({
      skillDirs: [dir, "good"],
      agentDirs: [`${dir}/agents`],
    }),
  });

  test.each([
    ["a broken link in the settings", inSettings("gone"), {}, undefined, "link-broken"],
    ["a very deep folder in the settings", inSettings(`d${"/a".repeat(600)}`), {}, undefined, "depth-limit"],
    [
      "a broken link in the options",
      inSettings("good"),
      { agentDirs: ["gone"] },
      undefined,
      "folder-unreadable",
    ],
    ["a failing look for a config", inSettings("good"), {}, /enterprise-mcp/, "file-unreadable"],
    [
      "a broken link in A3S's config",
      { "/repo/.a3s/config.acl": 'skill_dirs = ["gone", "good"]' },
      { convention: "a3s" },
      undefined,
      "link-broken",
    ],
  ])("%s", async (_, more, options, paths, code) => {
    const host = await open(flaky({ ...files, ...more }, paths).workspace, options);
    const { roles, diagnostics } = await host.roles();
    const names = [host.catalog.list(), roles, host.servers()].flat().map(({ name }) => name);
    expect(names).toEqual(["tea", "r", "db"]);
    expect(codes([...host.diagnostics(), ...host.catalog.diagnostics, ...diagnostics])).toContain(code);
  });
});

test("a watch that throws is reported, and the host works", async () => {
  const { workspace } = flaky({ "/repo/.claude/skills/a/SKILL.md": skillFile("a") });
  workspace.fs.watch = () => {
    throw new Error("No watches left");
  };
  const host = await open(workspace);
  expect([host.catalog.skillNames(), codes(host.diagnostics())]).toEqual([["a"], ["watch-failed"]]);
});

test("a file that a rule asks about is not given while the rules cannot be checked", async () => {
  const { workspace, outage } = flaky({
    "/repo/.claude/skills/a/SKILL.md": skillFile("a"),
    "/repo/.claude/skills/a/private.md": "Canary",
    "/repo/.env": "",
  });
  const permissions = { ask: ["Read(.env)", "Read(**/private.md)"] };
  const session = await (await open(workspace, { permissions })).createSession();
  outage.paths = /\.env$/;
  const result = await session.tool("read_skill_file", { name: "a", path: "private.md" });
  expect(textOf(result)).toMatch(/may not be read.*503/);
});
