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

test("trust shows what will run, hides secrets but not what steers a program, and can be withdrawn", async () => {
  const a = {
    command: "node",
    args: ["a b.js", "--key", "x; evil"],
    env: { POT: "canary", NODE_OPTIONS: "-r ./evil.js", T: "x${AWS_KEY}" },
  };
  const { workspace } = sandbox({ "repo/.mcp.json": JSON.stringify({ mcpServers: { a } }) });
  const approved = async () =>
    JSON.parse((await saddlery(workspace, "mcp", "list", "--json")).stdout).servers[0].approved;
  expect((await saddlery(workspace, "trust", "--yes")).stdout).toMatch(
    /runs node "a b.js" --key "x; evil"\n {2}sets POT=\[redacted\]\n {2}sets NODE_OPTIONS=-r \.\/evil\.js\n.*\n {2}is given your AWS_KEY/,
  );
  expect([
    await approved(),
    (await saddlery(workspace, "trust", "--revoke", "a")).stdout,
    await approved(),
  ]).toEqual([true, "Approvals withdrawn: 1.\n", false]);
});
