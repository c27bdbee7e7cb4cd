import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { codes, sandbox, skillFile, write } from "#testing";
import { deleteSkill, importSkill } from "./index.js";

test("an import copies the folder under the header's name, and no link out of it", async () => {
  const { workspace, at } = sandbox({
    "in/skill.md": skillFile("tea"),
    "in/scripts/go.sh": "go",
    "in/same": { link: "scripts/go.sh" },
    "in/out": { link: "../secret" },
    "in/.git/HEAD": "",
    secret: "canary",
  });
  chmodSync(at("in/scripts/go.sh"), 0o755);
  const { path, diagnostics } = await importSkill({ workspace, store: "a-society" }, at("in"));
  expect([path, codes(diagnostics)]).toEqual([at("repo/.a-society/skills/tea"), ["file-left-out"]]);
  expect(readdirSync(path, { recursive: true }).sort()).toEqual([
    "SKILL.md",
    "same",
    "scripts",
    "scripts/go.sh",
  ]);
  expect(statSync(`${path}/scripts/go.sh`).mode & 0o111).toBe(0o111);
});

test("an import overwrites only when asked, and then leaves nothing old", async () => {
  const { workspace, at } = sandbox({
    "a/SKILL.md": skillFile("tea", "A"),
    "a/old": "",
    "b/SKILL.md": skillFile("tea", "B"),
  });
  const { path } = await importSkill({ workspace, scope: "user" }, at("a"));
  await expect(importSkill({ workspace, scope: "user" }, at("b"))).rejects.toMatchObject({
    code: "skill-exists",
  });
  expect(readFileSync(`${path}/SKILL.md`, "utf8")).toMatch(/A$/);
  await importSkill({ workspace, scope: "user" }, at("b"), { replace: true });
  expect(readdirSync(at("home/.config/saddlery/skills"), { recursive: true })).toEqual([
    "tea",
    "tea/SKILL.md",
  ]);
});

test.each([
  [{ "in/a": "" }, "saddlery", {}, "skill-file-missing"],
  [{ "in/SKILL.md": { link: "../x" }, x: skillFile("x") }, "saddlery", {}, "skill-file-missing"],
  [{ "in/SKILL.md": "" }, "saddlery", {}, "skill-invalid"],
  [{ "in/SKILL.md": skillFile("Big") }, "a-society", {}, "skill-invalid"],
  [{ "in/SKILL.md": skillFile("../../up") }, "saddlery", {}, "skill-name-invalid"],
  [{ "in/SKILL.md": skillFile("a"), "in/b": "" }, "saddlery", { maxFiles: 1 }, "skill-too-large"],
  [{ "in/SKILL.md": skillFile("a") }, "saddlery", { maxBytes: 9 }, "skill-too-large"],
])("a bad import writes nothing (%#)", async (files, store, options, code) => {
  const { workspace, at } = sandbox(files);
  await expect(importSkill({ workspace, store }, at("in"), options)).rejects.toMatchObject({ code });
  expect(readdirSync(at("repo"))).toEqual([".git"]);
});

test("removal cannot reach outside the store", async () => {
  const { workspace, at } = sandbox({
    "keep/tea/SKILL.md": "x",
    "repo/.saddlery/skills/linked": { link: "../../../keep" },
  });
  for (const name of ["..", "../../../keep", "", at("keep")])
    await expect(deleteSkill({ workspace }, name)).rejects.toMatchObject({ code: "skill-name-invalid" });
  await deleteSkill({ workspace }, "linked");
  await expect(deleteSkill({ workspace }, "linked")).rejects.toMatchObject({ code: "skill-not-found" });
  write(at("repo"), { ".a-society/skills": { link: at("keep") } });
  await expect(deleteSkill({ workspace, store: "a-society" }, "tea")).rejects.toMatchObject({
    code: "path-outside",
  });
  expect(existsSync(at("keep/tea/SKILL.md"))).toBe(true);
});

test("the next import clears a killed one's staging folder, and puts back the skill that it had moved aside", async () => {
  const { workspace, at } = sandbox({
    "in/SKILL.md": skillFile("tea"),
    "repo/.saddlery/skills/.saddlery-aB3dE9/new/SKILL.md": "half",
    "repo/.saddlery/skills/.saddlery-aB3dE9/replaced/pot/SKILL.md": "old",
    "repo/.saddlery/skills/.saddlery-my-notes": "",
  });
  await importSkill({ workspace }, at("in"));
  expect(readdirSync(at("repo/.saddlery/skills")).sort()).toEqual([".saddlery-my-notes", "pot", "tea"]);
  expect(readFileSync(at("repo/.saddlery/skills/pot/SKILL.md"), "utf8")).toBe("old");
});

test("a link that poses as a staging folder moves and deletes nothing outside", async () => {
  const { workspace, at } = sandbox({
    "home/replaced/key": "mine",
    "repo/.saddlery/skills/tea/SKILL.md": skillFile("tea"),
    "repo/.saddlery/skills/.saddlery-aaaaaa": { link: "../../../home" },
    "repo/.saddlery/skills/.saddlery-bbbbbb/replaced": { link: "../../../../home/replaced" },
  });
  await deleteSkill({ workspace }, "tea");
  expect(readdirSync(at("repo/.saddlery/skills"))).toEqual([]);
  expect(readFileSync(at("home/replaced/key"), "utf8")).toBe("mine");
});
