import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { repository, saddlery, sandbox, skillFile, write } from "#testing";

test("a skill is shown, added on agreement, checked and removed", async () => {
  const { url } = repository({
    "SKILL.md": skillFile("tea", "Brew\u202e"),
    "brew.sh": "",
    "pour\u3164.sh": "",
  });
  const { workspace, root, at } = sandbox();
  const unasked = await saddlery(workspace, "skills", "add", url);
  expect(unasked.status).toBe(1);
  expect(unasked.stderr).toMatch(
    /script +brew.sh\n +script +pour\\u3164.sh\n +hidden +SKILL.md:5 .*pass --yes/s,
  );
  expect(existsSync(at("repo/saddlery.lock"))).toBe(false);

  const added = await saddlery(workspace, "skills", "add", url, "--to", "claude,codex", "--yes", "--json");
  expect(JSON.parse(added.stdout).items[0].seenBy).toEqual(expect.arrayContaining(["claude-code", "codex"]));
  write(root, { "repo/.agents/skills/tea/brew.sh": "x" });
  expect(await saddlery(workspace, "skills", "install", "--check")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('"tea" differs from the lock'),
  });
  expect((await saddlery(workspace, "skills", "remove", "tea", "--force")).stdout).toContain("Removed tea");
  expect(readdirSync(at("repo/.claude/skills"))).toEqual([]);
});

test("a plugin's servers are shown before they are approved", async () => {
  const { url } = repository({
    ".claude-plugin/plugin.json": '{"name":"jam"}',
    ".mcp.json": '{"stove":{"command":"heat","args":["a\\nb"]}}',
  });
  const { workspace, at } = sandbox();
  const added = await saddlery(workspace, "plugins", "add", url, "--yes");
  expect(added.stderr).toMatch(/server +stove: heat "a\\nb".*is approved/s);
  expect((await saddlery(workspace, "plugins", "remove", "jam")).status).toBe(0);
  expect(readdirSync(at("repo/.agents/plugins"))).toEqual([]);
});

const JAM = {
  ".claude-plugin/plugin.json": JSON.stringify({
    name: "jam",
    userConfig: { token: { sensitive: true }, jars: { type: "number", min: 1, max: 5 } },
  }),
  "skills/boil/SKILL.md": skillFile("boil"),
};

test.each(["project", "user"])(
  "a %s plugin's secret goes to no other plugin in its place",
  { timeout: 60_000 },
  async (scope) => {
    const { workspace, at } = sandbox();
    const plugins = (...args) => saddlery(workspace, "plugins", ...args);
    const secrets = () => readFileSync(at("home/.config/saddlery/secrets.json"), "utf8");
    const { url } = repository(JAM);
    await plugins("add", url, "--yes", "--scope", scope);
    await plugins("set", "jam", "token", "quince");
    await plugins("add", url, "--yes", "--scope", scope);
    expect(secrets()).toContain("quince");
    await plugins("add", repository(JAM).url, "--yes", "--force", "--scope", scope);
    expect(secrets()).not.toContain("quince");
    await plugins("set", "jam", "token", "damson");
    expect((await plugins("remove", "jam", "--scope", scope)).stderr).toContain("are removed: token");
    expect(secrets()).not.toContain("damson");
  },
);

test("a plugin linked from outside loads, checks its settings, and is named when off", {
  timeout: 60_000,
}, async () => {
  const { workspace } = sandbox();
  const plugins = (...args) => saddlery(workspace, "plugins", ...args);
  await plugins("add", repository(JAM).folder, "--link", "--yes");
  expect((await plugins("list")).stdout).toContain("boil");
  expect((await plugins("set", "jam", "jars", "9")).stderr).toContain("must be at most 5");
  expect((await plugins("set", "jam", "jars", "few")).stderr).toContain("must be a number");
  expect((await plugins("set", "jam", "jars", "5")).status).toBe(0);
  await plugins("disable", "jam");
  expect((await saddlery(workspace, "skills", "why", "jam:boil")).stdout).toContain(
    'The plugin "jam" is off',
  );
});

test("a review shows what a skill asks for and the source it replaces, and a restore names a dropped skill", {
  timeout: 60_000,
}, async () => {
  const header = "name: tea\ndescription: Brew\nallowed-tools:\n- Bash\n- Read\nhooks:\n  Stop: wash";
  const source = repository({ "SKILL.md": `---\n${header}\n---\nIt is !`.concat("`date`.\nhooks: none\n") });
  const { workspace, root } = sandbox();
  const added = await saddlery(workspace, "skills", "add", source.url, "--yes");
  expect(added.stderr.match(/(?<=asks +SKILL.md has ).*/g)).toEqual([
    "allowed-tools: - Bash - Read",
    "hooks: Stop: wash",
    "!`date`",
  ]);
  expect(added.stderr).not.toContain("  was ");
  source.commit({ "more.md": "" });
  expect((await saddlery(workspace, "skills", "add", source.url, "--yes")).stderr).toMatch(/was +file:/);
  write(root, { "repo/saddlery.lock": '{"version":1,"skills":{},"plugins":{}}' });
  expect((await saddlery(workspace, "skills", "install")).stderr).toContain("no longer in the lock");
});
