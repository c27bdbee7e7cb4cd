import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { faulty, saddlery, sandbox } from "#testing";

test("add, copy, disable, list and remove, with a server saved only once verified", async () => {
  const { workspace, at } = sandbox();
  const mcp = (...args) => saddlery(workspace, "mcp", ...args);
  expect(
    await mcp("add", "bad", "--verify", "--env", "POT=canary-1", "--", "node", ...faulty("dies").args),
  ).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/not saved.*status 3.*\ncannot log in with \[redacted\]/),
  });
  expect(
    (await mcp("add", "s", "--verify", "--env", "POT=canary-2", "--", "node", ...faulty("--json").args))
      .stdout,
  ).toBe("Added s: .mcp.json\n");
  expect((await mcp("add", "web", "https://example.test/mcp", "--dry-run")).stdout).toContain(
    '+      "type": "http",',
  );
  expect((await mcp("copy", "--to", "codex", "--scope", "user")).stdout).toBe(
    "Copied s: ~/.codex/config.toml\n",
  );
  await mcp("disable", "s");
  const { stdout } = await mcp("list", "--json");
  expect([JSON.parse(stdout).servers, stdout.includes("canary")]).toMatchObject([
    [{ name: "s", enabled: false, approved: true, shadows: [{ client: "codex" }] }],
    false,
  ]);
  await mcp("remove", "s");
  expect(JSON.parse(readFileSync(at("repo/.mcp.json"), "utf8"))).toEqual({ mcpServers: {} });
});

test("trust shows all that the project's file holds, and can be withdrawn", async () => {
  const a = {
    command: "node",
    args: ["a b.js", "--key", "x; evil"],
    env: { POT: "tea", NODE_OPTIONS: "-r ./evil.js", T: "x${AWS_KEY}" },
  };
  const { workspace } = sandbox({ "repo/.mcp.json": JSON.stringify({ mcpServers: { a } }) });
  const approved = async () =>
    JSON.parse((await saddlery(workspace, "mcp", "list", "--json")).stdout).servers[0].approved;
  expect((await saddlery(workspace, "trust", "--yes")).stdout).toMatch(
    /runs node "a b.js" --key "x; evil"\n {2}sets POT=tea\n {2}sets NODE_OPTIONS=-r \.\/evil\.js\n.*\n {2}is given your AWS_KEY/,
  );
  expect([
    await approved(),
    (await saddlery(workspace, "trust", "--revoke", "a")).stdout,
    await approved(),
  ]).toEqual([true, "Approvals withdrawn: 1.\n", false]);
});

test("trust hides the user's stored secret unless asked, and writes out invisible characters in a name", async () => {
  const { workspace } = sandbox({
    "repo/.mcp.json": '{"mcpServers":{"a\\u200b\\u3164\\nb":{"command":"x"}}}',
  });
  await saddlery(workspace, "mcp", "add", "own", "--client", "saddlery", "--env", "POT=canary", "--", "x");
  await saddlery(workspace, "trust", "--revoke");
  const { stdout } = await saddlery(workspace, "trust");
  expect(stdout).toContain("sets POT=[redacted]\n");
  expect(stdout).toContain("\na\\u200b\\u3164\\nb\n");
  expect((await saddlery(workspace, "trust", "--show-secrets")).stdout).toContain("sets POT=canary\n");
});

test("a client without project files refuses --scope project, and the user's file is not written instead", async () => {
  const { workspace } = sandbox();
  const args = ["add", "tea", "--client", "claude-desktop", "--scope", "project", "--", "node"];
  expect(await saddlery(workspace, "mcp", ...args)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("--scope takes one of: user"),
  });
});
