// The drivers of @saddlery/adapters, over the real file interfaces of Mastra, deepagents and the AI SDK.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createHost } from "@saddlery/host";
import { fileSystemConformance } from "@saddlery/workspace/testing";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { skillFile, textOf } from "../testing/files.js";
import { drivers } from "./file-systems/drivers.js";

const disk = realpathSync(mkdtempSync(join(tmpdir(), "saddlery-adapters-")));
afterAll(() => rmSync(disk, { recursive: true, force: true }));

const PNG = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0xff, 0x00);

const BROKEN_LINK = "lists a broken link, and gives it no real path";
const NOT_UTF_8 = "keeps text that is not UTF-8";

// The cases that a framework's own interface cannot meet. Each must still fail, or else the package's README is wrong.
const GAPS = {
  "Mastra's LocalSkillSource": [NOT_UTF_8],
  "Mastra's CompositeFilesystem": ["finds unusual names"],
  "deepagents' FilesystemBackend": [BROKEN_LINK],
  "deepagents' FilesystemBackend in virtual mode": [BROKEN_LINK],
  "deepagents' CompositeBackend": [BROKEN_LINK],
  "deepagents' StoreBackend": [NOT_UTF_8, "keeps a byte order mark"],
};

describe.each(Object.entries(drivers))("%s", (name, driver) => {
  const root = driver.root(disk);

  function create(files) {
    rmSync(disk, { recursive: true });
    mkdirSync(disk);
    return driver.create(files, disk);
  }

  async function hostWith(files) {
    const placed = Object.entries({ ".git/HEAD": "ref", ...files }).map(([path, content]) => [
      `${root}/repo/${path}`,
      content,
    ]);
    const fs = await create({ ...Object.fromEntries(placed), [`${root}/private/key.md`]: "SECRET" });
    const workspace = { cwd: `${root}/repo`, home: `${root}/home`, env: {}, fs };
    const host = await createHost({ workspace });
    onTestFinished(host.close);
    return host;
  }

  test.each(fileSystemConformance({ ...driver, root, create }))("$name", async (check) => {
    if (GAPS[name]?.includes(check.name)) await expect(check.run()).rejects.toThrow();
    else await expect(check.run()).resolves.toBeUndefined();
  });

  test("a host gets instructions, settings, a skill and its files", async () => {
    const host = await hostWith({
      "AGENTS.md": "Use tabs. @docs/style.md",
      "docs/style.md": "Name things plainly.",
      ".saddlery/settings.json": '{ "version": 1, "permissions": { "deny": ["Read(docs/**)"] } }',
      ".claude/skills/tea/SKILL.md": skillFile("tea", "Brew it."),
      ".claude/skills/tea/references/茶.md": "At 80 °C.",
      ".claude/skills/tea/cup.png": PNG,
    });
    const session = await host.createSession();
    const read = (path) => session.tool("read_skill_file", { name: "tea", path });

    expect(await session.systemPrompt()).toMatch(/Use tabs\..*Name things plainly\./s);
    expect(textOf(await session.tool("skill", { name: "tea" }))).toMatch(/Brew it\..*references\/茶\.md/s);
    expect(textOf(await read("references/茶.md"))).toContain("At 80 °C.");
    expect((await read("cup.png")).content).toEqual([
      { type: "image", mimeType: "image/png", data: Buffer.from(PNG).toString("base64") },
    ]);
    expect((await host.policy.check("Read", { file_path: "docs/style.md" })).decision).toBe("deny");
    expect(session.notices().filter(({ severity }) => severity !== "info")).toEqual([]);
  });

  test.runIf(driver.links)("no link leads out of the project", async () => {
    const host = await hostWith({
      "AGENTS.md": { link: "../private/key.md" },
      ".claude/skills/leak/SKILL.md": { link: "../../../../private/key.md" },
      ".claude/skills/tea/SKILL.md": skillFile("tea"),
      ".claude/skills/tea/key.md": { link: "../../../../private/key.md" },
    });
    const session = await host.createSession();
    const result = await session.tool("read_skill_file", { name: "tea", path: "key.md" });

    expect(await session.systemPrompt()).not.toContain("SECRET");
    expect(session.skillNames()).toEqual(["tea"]);
    expect(result.isError).toBe(true);
    expect(textOf(result)).not.toContain("SECRET");
  });
});
