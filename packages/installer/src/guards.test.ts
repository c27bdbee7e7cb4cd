import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { expect, test } from "vitest";
import { codes, runProgram, sandbox, skillFile, write } from "#testing";
import {
  addSkills,
  checkInstalls,
  clientsThatSee,
  removeInstall,
  restoreInstalls,
  updateInstalls,
} from "./index.js";

const HASH = `sha256:${"0".repeat(64)}`;
const GIT = { type: "git", url: "file:///nowhere", commit: "a".repeat(40) };
const TEA = { "repo/src/tea/SKILL.md": skillFile("tea", "One\n") };
const lock = (skills) => ({ "repo/saddlery.lock": JSON.stringify({ version: 1, skills }) });
const read = (box, path) => readFileSync(box.at(`repo/${path}`), "utf8");

test.each([
  ["../../x", GIT],
  [".git", GIT],
  ["a", { ...GIT, url: "--upload-pack=touch ran" }],
  ["a", { ...GIT, url: "ext::sh" }],
  ["a", { ...GIT, url: "helper://host/x" }],
  ["a", { ...GIT, url: "ssh://-oProxyCommand=x/y" }],
  ["a", { ...GIT, url: "git@-oProxyCommand=x:y" }],
  ["a", { ...GIT, ref: "--upload-pack=x" }],
  ["a", { ...GIT, ref: "main:refs/heads/x" }],
  ["a", { ...GIT, commit: "main" }],
  ["a", { ...GIT, commit: undefined }],
  ["a", { ...GIT, path: "../x" }],
  ["a", { type: "npm", package: "../../x" }],
  ["a", { type: "download", format: "skill-md", url: "file:///nowhere" }],
  ["a", { type: "constructor" }],
])("a lock with %s from %j is refused", async (name, source) => {
  const box = sandbox(lock({ [name]: { source, hash: HASH } }));
  await expect(restoreInstalls(box)).rejects.toMatchObject({ code: "lock-invalid" });
});

test.each([
  ['{"version":2}', /Upgrade Saddlery/],
  ["<<<<<<< HEAD\n", /merge conflict/],
])("the lock %j is never overwritten", async (text, message) => {
  const box = sandbox({ ...TEA, "repo/saddlery.lock": text });
  await expect(addSkills("./src", box)).rejects.toThrow(message);
  expect(read(box, "saddlery.lock")).toBe(text);
});

test.each([".agents", ".agents/skills", ".claude", ".claude/skills", "saddlery.lock"])(
  "a link at %s leads no write out of the project",
  async (path) => {
    const box = sandbox({ ...TEA, "out/": "" });
    write(box.root, { [`repo/${path}`]: { link: box.at(path.endsWith("lock") ? "out/x" : "out") } });
    await expect(addSkills("./src", { ...box, clients: ["claude"] })).rejects.toMatchObject({
      code: "path-outside",
    });
    expect(readdirSync(box.at("out"))).toEqual([]);
  },
);

test("a staging folder that came with a clone moves nothing", async () => {
  const box = sandbox({ ...TEA, "repo/.agents/.saddlery-install/old-0/x": "" });
  const journal = { identity: "1", steps: [{ place: box.at("home/x") }] };
  write(box.root, { "repo/.agents/.saddlery-install/journal.json": JSON.stringify(journal) });
  await addSkills("./src", box);
  expect(readdirSync(box.at("home"))).not.toContain("x");
  expect(readdirSync(box.at("repo/.agents"))).toEqual(["skills"]);
});

test("a folder outside the project is followed only for the user who added it, or on request", async () => {
  const files = { "out/SKILL.md": skillFile("tea"), "repo/via": { link: "../out" } };
  for (const folder of ["../out", "via"]) {
    const clone = sandbox({ ...files, ...lock({ tea: { source: { type: "folder", folder, link: true } } }) });
    await expect(restoreInstalls(clone)).rejects.toMatchObject({ code: "source-outside" });
    await restoreInstalls({ ...clone, allowOutside: true });
    expect(read(clone, ".agents/skills/tea/SKILL.md")).toBe(skillFile("tea"));
  }
  const box = sandbox(files);
  await addSkills("../out", { ...box, link: true });
  rmSync(box.at("repo/.agents"), { recursive: true });
  await restoreInstalls(box);
  await removeInstall("skill", "tea", box);
  expect(readdirSync(box.at("repo/.agents/skills"))).toEqual([]);
  expect(readdirSync(box.at("out"))).toEqual(["SKILL.md"]);
});

test("private files stay behind, the limits hold, and a folder is not installed over itself", async () => {
  const box = sandbox({ ...TEA, "repo/src/tea/.env": "KEY=1", "repo/src/tea/.env.example": "KEY=" });
  await expect(addSkills("./src", { ...box, maxFiles: 1 })).rejects.toThrow(/1 files \(maxFiles\)/);
  await expect(addSkills("./src", { ...box, maxBytes: 9 })).rejects.toThrow(/9 bytes \(maxBytes\)/);
  expect(codes((await addSkills("./src", box)).diagnostics)).toEqual(["file-left-out"]);
  const overItself = addSkills(".agents/skills/tea", { ...box, link: true, force: true });
  await expect(overItself).rejects.toThrow(/one holds the other/);
  expect(readdirSync(box.at("repo/.agents/skills/tea"))).toEqual([".env.example", "SKILL.md"]);
});

test("edits are kept by every operation, until it is forced", async () => {
  const box = sandbox(TEA);
  await addSkills("./src", { ...box, clients: ["claude", "codex"] });
  write(box.root, { "repo/.agents/skills/tea/notes.md": "Mine" });
  await expect(restoreInstalls(box)).rejects.toMatchObject({ code: "local-edits" });
  write(box.root, { "repo/src/tea/SKILL.md": skillFile("tea", "Two") });
  await expect(restoreInstalls({ ...box, force: true })).rejects.toMatchObject({ code: "hash-mismatch" });
  for (const operation of [
    () => addSkills("./src", box),
    () => updateInstalls(box),
    () => removeInstall("skill", "tea", box),
  ])
    await expect(operation()).rejects.toMatchObject({ code: "local-edits" });
  expect(read(box, ".agents/skills/tea/notes.md")).toBe("Mine");
  await removeInstall("skill", "tea", { ...box, force: true });
  expect(readdirSync(box.at("repo/.claude/skills"))).toEqual([]);
  expect(JSON.parse(read(box, "saddlery.lock")).skills).toEqual({});
});

test("what we did not install, an edit made during the question, and another source's name are kept", async () => {
  for (const folder of [".agents", ".claude"]) {
    const box = sandbox({ ...TEA, [`repo/${folder}/skills/tea/SKILL.md`]: "Mine" });
    await expect(addSkills("./src", { ...box, clients: ["claude"] })).rejects.toMatchObject({
      code: "local-edits",
    });
  }
  const box = sandbox({ ...TEA, "repo/other/SKILL.md": skillFile("tea") });
  await addSkills("./src", box);
  await expect(addSkills("./other", box)).rejects.toMatchObject({ code: "install-conflict" });
  const confirm = () => {
    write(box.root, { "repo/.agents/skills/tea/SKILL.md": "Mine" });
    return true;
  };
  await expect(addSkills("./src", { ...box, confirm })).rejects.toMatchObject({ code: "local-edits" });
});

test("the check tells line endings, modes and lost links from edits", async () => {
  const box = sandbox(TEA);
  await addSkills("./src", { ...box, clients: ["claude"] });
  const file = box.at("repo/.agents/skills/tea/SKILL.md");
  const state = async () => (await checkInstalls(box)).items[0].state;
  rmSync(box.at("repo/.claude/skills/tea"));
  expect(await state()).toBe("unlinked");
  chmodSync(file, 0o755);
  expect(await state()).toBe("mode");
  await restoreInstalls(box);
  expect(await state()).toBe("ok");
  writeFileSync(file, readFileSync(file, "utf8").replaceAll("\n", "\r\n"));
  expect(await state()).toBe("line-endings");
  await expect(restoreInstalls(box)).rejects.toThrow(/\.gitattributes/);
});

test("runs at the same time all reach the lock", async () => {
  const names = ["a", "b", "c", "d"];
  const box = sandbox(
    Object.fromEntries(names.map((name) => [`repo/src/${name}/SKILL.md`, skillFile(name)])),
  );
  await Promise.all([...names, "a"].map((name) => addSkills(`./src/${name}`, box)));
  expect((await checkInstalls(box)).items).toMatchObject(names.map((name) => ({ name, state: "ok" })));
});

test("a failure between two renames puts the old state back at once", async () => {
  const box = sandbox({ ...TEA, "repo/.claude/": "" });
  await addSkills("./src", box);
  write(box.root, { "repo/src/tea/SKILL.md": skillFile("tea", "Two") });
  const onProgress = ({ step }) => step === "write" && writeFileSync(box.at("repo/.claude/skills"), "");
  await expect(addSkills("./src", { ...box, clients: ["claude"], onProgress })).rejects.toThrow();
  expect(read(box, ".agents/skills/tea/SKILL.md")).toContain("One");
  expect((await checkInstalls(box)).ok).toBe(true);
});

// The renames are: the mutex, the journal, two for each skill, the lock, and the mutex of the receipts.
test.each([
  [2, "One"],
  [6, "One"],
  [7, "One"],
  [8, "Two"],
])("an update that is killed before rename %i settles with both skills at %s", async (rename, body) => {
  const skills = (text) => ({
    "repo/src/a/SKILL.md": skillFile("a", text),
    "repo/src/b/SKILL.md": skillFile("b", text),
  });
  const box = sandbox(skills("One"));
  await addSkills("./src", box);
  write(box.root, skills("Two"));
  expect((await runProgram("killed-update", [String(rename)], box.workspace)).status).toBeNull();
  expect(readdirSync(box.at("repo/.agents/skills"))).toEqual(rename === 6 ? ["a"] : ["a", "b"]);
  rmSync(box.at("repo/src"), { recursive: true });
  await restoreInstalls(box);
  for (const name of ["a", "b"])
    expect(read(box, `.agents/skills/${name}/SKILL.md`)).toBe(skillFile(name, body));
  expect(readdirSync(box.at("repo/.agents"))).toEqual(["skills"]);
});

test("who sees a skill follows each client's convention, in both scopes", async () => {
  const box = sandbox(TEA, "repo/deep");
  box.workspace.env.CLAUDE_CONFIG_DIR = box.at("config");
  mkdirSync(box.at("config"));
  const seenBy = async ({ items }) => (await clientsThatSee([items[0].path], box))[0];
  const plain = await seenBy(await addSkills("../src", box));
  expect(plain).toContain("codex");
  expect(plain).not.toContain("claude-code");
  const linked = await addSkills("../src", { ...box, clients: ["claude", "codex"] });
  expect(await seenBy(linked)).toContain("claude-code");
  expect(existsSync(box.at("repo/.codex"))).toBe(false);

  const personal = await addSkills("../src", { ...box, scope: "user", clients: ["claude"] });
  expect(personal).toMatchObject({
    lockPath: box.at("home/.agents/saddlery.lock"),
    items: [{ links: [box.at("config/skills/tea")] }],
  });
  // Claude Code lets a personal skill beat the project's.
  expect(await seenBy(linked)).not.toContain("claude-code");
  await expect(addSkills("../src", { ...box, clients: ["claude-desktop"] })).rejects.toMatchObject({
    code: "client-unsupported",
  });
});

test.each([false, true])("a client's link never replaces the skill's own source (link: %s)", async (link) => {
  const box = sandbox({ "repo/.claude/skills/tea/SKILL.md": skillFile("tea") });
  const adding = addSkills(".claude/skills/tea", { ...box, clients: ["claude"], force: true, link });
  await expect(adding).rejects.toThrow(/one holds the other/);
  expect(read(box, ".claude/skills/tea/SKILL.md")).toBe(skillFile("tea"));
});

test("the user's own link to a linked skill's source is not taken for ours", async () => {
  const box = sandbox(TEA);
  await addSkills("./src", { ...box, link: true, clients: ["claude"] });
  rmSync(box.at("repo/.claude/skills/tea"));
  write(box.root, { "repo/.claude/skills/tea": { link: "../../src/tea" } });
  await removeInstall("skill", "tea", box);
  expect(read(box, ".claude/skills/tea/SKILL.md")).toContain("One");
});

test("an edit made while the new files are written is kept", async () => {
  const box = sandbox(TEA);
  await addSkills("./src", box);
  write(box.root, { "repo/src/tea/SKILL.md": skillFile("tea", "Two") });
  const onProgress = ({ step }) =>
    step === "write" && write(box.root, { "repo/.agents/skills/tea/SKILL.md": "Mine" });
  await expect(updateInstalls({ ...box, onProgress })).rejects.toMatchObject({ code: "local-edits" });
  expect(read(box, ".agents/skills/tea/SKILL.md")).toBe("Mine");
  expect(readdirSync(box.at("repo/.agents"))).toEqual(["skills"]);
});

test("a link in node_modules leads out of the project only for the user who added it, or on request", async () => {
  const dependency = (folder) => ({
    [`${folder}/package.json`]: "{}",
    [`${folder}/SKILL.md`]: skillFile("tea"),
    "repo/node_modules/pot": { link: `../../${folder}` },
  });
  const locked = lock({ tea: { source: { type: "npm", package: "pot" }, hash: HASH } });
  const clone = sandbox({ ...dependency("out"), ...locked });
  await expect(updateInstalls(clone)).rejects.toMatchObject({ code: "source-outside" });
  await updateInstalls({ ...clone, allowOutside: true });
  await updateInstalls(sandbox({ ...dependency("store/node_modules/pot"), ...locked }));
  const box = sandbox(dependency("out"));
  await addSkills("npm:pot", box);
  await updateInstalls(box);
});

test("the check reads nothing through a link that leads out of the project", async () => {
  const box = sandbox(TEA);
  await addSkills("./src", box);
  renameSync(box.at("repo/.agents/skills"), box.at("out"));
  write(box.root, { "repo/.agents/skills": { link: "../../out" } });
  await expect(checkInstalls(box)).rejects.toMatchObject({ code: "path-outside" });
});

test("a restore that succeeds passes the check", async () => {
  const linked = sandbox(TEA);
  await addSkills("./src", { ...linked, link: true });
  rmSync(linked.at("repo/src"), { recursive: true });
  await expect(restoreInstalls(linked)).rejects.toMatchObject({ code: "source-not-found" });

  const box = sandbox({ ...TEA, "repo/src/tea/a": "", "repo/src/tea/b": "" });
  await addSkills("./src", box);
  const { tea } = JSON.parse(read(box, "saddlery.lock")).skills;
  write(box.root, lock({ tea: { ...tea, executable: ["b", "a"] } }));
  await restoreInstalls(box);
  expect((await checkInstalls(box)).ok).toBe(true);
  write(box.root, lock({ tea: { ...tea, executable: ["absent"] } }));
  await expect(restoreInstalls(box)).rejects.toMatchObject({ code: "lock-invalid" });
});

test("an entry that another run changes during the question is kept", async () => {
  const box = sandbox(TEA);
  const confirm = async () => Boolean(await addSkills("./src", { ...box, clients: ["claude"] }));
  await expect(addSkills("./src", { ...box, confirm })).rejects.toMatchObject({ code: "install-conflict" });
  expect(JSON.parse(read(box, "saddlery.lock")).skills.tea.clients).toEqual(["claude-code"]);
});

test("an edit to what a killed update left in place is kept", async () => {
  const box = sandbox(TEA);
  await addSkills("./src", box);
  write(box.root, { "repo/src/tea/SKILL.md": skillFile("tea", "Two") });
  await runProgram("killed-update", ["5"], box.workspace);
  expect(readdirSync(box.at("repo/.agents"))).toContain(".saddlery-install");
  write(box.root, { "repo/.agents/skills/tea/SKILL.md": "Mine" });
  await expect(updateInstalls(box)).rejects.toMatchObject({ code: "local-edits" });
  expect(read(box, ".agents/skills/tea/SKILL.md")).toBe("Mine");
});

test("a link that a killed update had replaced is put back", async () => {
  const box = sandbox(TEA);
  await addSkills("./src", box);
  rmSync(box.at("repo/.agents/skills/tea"), { recursive: true });
  write(box.root, { "repo/.agents/skills/tea": { link: "../../src/tea" } });
  write(box.root, { "repo/src/tea/SKILL.md": skillFile("tea", "Two") });
  await runProgram("killed-update", ["3", "force"], box.workspace);
  expect(readdirSync(box.at("repo/.agents/skills"))).toEqual([]);
  await expect(updateInstalls(box)).rejects.toMatchObject({ code: "local-edits" });
  expect(readlinkSync(box.at("repo/.agents/skills/tea"))).toBe("../../src/tea");
});

test("a lock leads neither into .git nor through a dependency's link", async () => {
  const own = sandbox({
    "repo/.git/tea/SKILL.md": skillFile("tea"),
    ...lock({ tea: { source: { type: "folder", folder: ".git/tea" }, hash: HASH } }),
  });
  await expect(updateInstalls(own)).rejects.toMatchObject({ code: "source-outside" });
  const dependent = sandbox({
    "out/SKILL.md": skillFile("tea"),
    "repo/node_modules/pot/package.json": "{}",
    "repo/node_modules/pot/tea": { link: "../../../out" },
    ...lock({ tea: { source: { type: "npm", package: "pot", path: "tea" }, hash: HASH } }),
  });
  await expect(updateInstalls(dependent)).rejects.toMatchObject({ code: "path-outside" });
});

test("one operation holds at most eight times maxBytes", async () => {
  const files = [..."abcdefghi"].map((name) => [`repo/src/${name}/SKILL.md`, skillFile(name)]);
  const adding = addSkills("./src", { ...sandbox(Object.fromEntries(files)), maxBytes: files[0][1].length });
  await expect(adding).rejects.toThrow(/eight times maxBytes/);
});

test("a file that has become a link is an edit, even if the link reads like the file", async () => {
  const box = sandbox({ ...TEA, "repo/src/tea/note": "elsewhere" });
  await addSkills("./src", box);
  rmSync(box.at("repo/.agents/skills/tea/note"));
  write(box.root, { "repo/.agents/skills/tea/note": { link: "elsewhere" } });
  expect((await checkInstalls(box)).items).toMatchObject([{ state: "edited" }]);
});
