import { spawn } from "node:child_process";
import { once } from "node:events";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { codes, commandScript, faulty, saddlery, sandbox, skillFile, sourceArgs, write } from "#testing";

const SETTINGS = "repo/.saddlery/settings.json";
const json = async (...call) => JSON.parse((await saddlery(...call, "--json")).stdout);

test("serve gives no private file and no denied skill, as a resource or a prompt", async () => {
  const { workspace } = sandbox({
    [SETTINGS]: '{"skillDirs":["."]}',
    "repo/SKILL.md": skillFile("root"),
    "repo/guide.md": "GUIDE",
    "repo/a.pem": "SECRET",
    "repo/.env": "SECRET",
    "repo/.git/config": "SECRET",
    "repo/.saddlery/secrets.json": "{}",
    "repo/skills/deploy/SKILL.md": skillFile("deploy", "SECRET"),
    "repo/skills/other/SKILL.md": skillFile("other", "SECRET"),
    "repo/.claude/agents/narrow.md": "---\ntools: Skill(root), Skill(deploy)\n---\n",
  });
  const flags = ["--role", "narrow", "--deny", "Skill(deploy)", "--deny", "Read(*.pem)"];
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [commandScript, "serve", ...flags],
      cwd: workspace.cwd,
      env: workspace.env,
    }),
  );
  onTestFinished(() => client.close());

  expect((await client.listResources()).resources.map(({ name }) => name)).toEqual([
    "root/SKILL.md",
    "root/guide.md",
  ]);
  const paths = [".env", ".git/config", ".saddlery/secrets.json", "a.pem", "skills/deploy/SKILL.md"];
  for (const path of [...paths.map((file) => `root/${file}`), "deploy/SKILL.md", "other/SKILL.md"])
    await expect(client.readResource({ uri: `skill://${path}` }), path).rejects.toThrow(
      /not allowed|may not|secrets|outside/,
    );
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(["other", "root"]);
  await expect(client.getPrompt({ name: "deploy" })).rejects.toThrow("Skill(deploy)");
});

test("the commands obey deny rules too", async () => {
  const { workspace, root } = sandbox({
    [SETTINGS]: '{"permissions":{"deny":["Skill(deploy)","mcp__s__echo"]}}',
    "repo/skills/deploy/SKILL.md": skillFile("deploy", "SECRET"),
    "repo/.mcp.json": JSON.stringify({ mcpServers: { s: faulty("", { TOOLS: "echo" }) } }),
  });
  const refused = (text) => ({ status: 1, stdout: "", stderr: expect.stringContaining(text) });
  const call = () => saddlery(workspace, "mcp", "call", "--trust", "s", "echo", '{"message":"hi"}');
  expect(await saddlery(workspace, "skills", "show", "deploy")).toEqual(refused("Skill(deploy) denies it"));
  expect(codes((await json(workspace, "skills", "why", "deploy")).diagnostics)).toEqual(["skill-denied"]);
  expect(await call()).toEqual(refused("mcp__s__echo denies it"));
  write(root, { [SETTINGS]: '{"permissions":{"deny":["mcp__s__echo"],}}' });
  expect(await call()).toEqual(refused("not valid JSON"));
});

test("with damaged settings, check does not allow, and each command says why", async () => {
  const { workspace } = sandbox({ [SETTINGS]: '{"permissions":{"deny":["Bash(git push *)"],}}' });
  const checked = await json(workspace, "permissions", "check", "--allow", "Bash", "bash", "git push");
  expect(checked).toMatchObject({ decision: "ask", diagnostics: [{ code: "store-damaged" }] });
  for (const command of ["permissions check bash ls", "skills list", "skills why a", "skills check", "roles"])
    expect((await saddlery(workspace, ...command.split(" "))).stderr, command).toContain(
      ".saddlery/settings.json",
    );
});

test("skills check reads the folders and the convention of the settings", async () => {
  const { workspace } = sandbox({
    [SETTINGS]: '{"skillDirs":["extra"],"convention":"codex"}',
    "repo/extra/tea/SKILL.md": "No header",
    "repo/.mew/skills/jam/SKILL.md": skillFile("jam"),
  });
  expect(await json(workspace, "skills", "check")).toMatchObject({
    checked: 1,
    diagnostics: [{ code: "skill-description-missing" }],
  });
});

test("Ctrl-C ends the command in the middle of work that never yields", async () => {
  const { workspace, at } = sandbox({
    "busy.mts": `import { exitCleanlyOnSignals } from ${JSON.stringify(new URL("signals.ts", import.meta.url))};
      exitCleanlyOnSignals();
      const cleanUp = () => {};
      process.on("exit", cleanUp).off("exit", cleanUp);
      process.stdout.write("busy", () => { for (;;); });`,
  });
  const child = spawn(process.execPath, [...sourceArgs("").slice(0, 2), at("busy.mts")], {
    env: workspace.env,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  await once(child.stdout, "data");
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
});
