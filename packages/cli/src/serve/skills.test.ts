import { Client } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { commandScript, sandbox, skillFile } from "#testing";

async function serve(...flags) {
  const { workspace } = sandbox({ "repo/skills/tea/SKILL.md": skillFile("Green Tea", "Steep") });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [commandScript, "serve", ...flags],
    cwd: workspace.cwd,
    env: workspace.env,
    stderr: "pipe",
  });
  let stderr = "";
  transport.stderr.on("data", (text) => {
    stderr += text;
  });
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: "auto" } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return { skills: new SkillsClient(client), stderr: () => stderr };
}

test("serve gives a repaired skill by the skills extension, and prints what it changed", async () => {
  const { skills, stderr } = await serve();
  const [entry] = (await skills.list()).skills;
  expect(await skills.read(entry)).toMatchObject({ frontmatter: { name: "green-tea" }, body: "Steep" });
  await expect.poll(stderr).toContain("skill-header-changed");
});

test("--no-skills-extension leaves the extension out", async () => {
  expect((await serve("--no-skills-extension")).skills.supported).toBe(false);
});
