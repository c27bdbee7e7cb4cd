import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { createCatalog } from "@saddlery/skills-core";
import { skillSourceConformance } from "@saddlery/skills-core/testing";
import { readFiles } from "@saddlery/workspace";
import { describe, expect, onTestFinished, test } from "vitest";
import { codes, isInMemory, remove, sandbox, savedForms, skillFile, tree, write } from "#testing";
import { conventionSources, skillDirectory } from "./index.js";

function load(files, options) {
  const { workspace, at } = sandbox(files);
  return createCatalog({ sources: [skillDirectory(at("skills"), { workspace, ...options })] });
}

describe.each([
  ["a folder", async (workspace) => skillDirectory(".mew/skills", { workspace, watch: true })],
  ["a convention", async (workspace) => (await conventionSources("mew", workspace))[0]],
])("%s conforms", (_, sourceAt) => {
  let root = "";
  const update = (skills) => {
    remove(join(root, ".mew"));
    write(root, Object.fromEntries(skills.map(({ name, text }) => [`.mew/skills/${name}/SKILL.md`, text])));
  };
  const create = (skills) => {
    const { workspace } = sandbox();
    root = workspace.cwd;
    update(skills);
    return sourceAt(workspace);
  };
  for (const { name, run } of skillSourceConformance({ create, update, parsesText: true })) {
    test(name, () => expect(run()).resolves.toBeUndefined());
  }
});

const CLEAN = "---\nname: tea\ndescription: Café “noir”\n---\nCafé\n";
test.each(Object.keys(savedForms(CLEAN)))("a file saved as %s reads as a clean one", async (form) => {
  const catalog = await load({
    "skills/tea/skill.MD": savedForms(CLEAN)[form],
    "skills/x/SKILL.md": savedForms(CLEAN.replace("tea", "x"))[form],
  });
  for (const skill of [catalog.get("tea"), catalog.get("x")])
    expect([skill.description, await skill.body()]).toEqual(["Café “noir”", "Café\n"]);
  expect(catalog.diagnostics).toEqual([]);
});

test("a header of any length around the first read is read whole", async () => {
  const sizes = Array.from({ length: 40 }, (_, index) => 4030 + index);
  const catalog = await load(
    Object.fromEntries(
      sizes.map((size) => [
        `skills/s${size}/SKILL.md`,
        skillFile(`s${size}`, "Go", `pad: ${"x".repeat(size)}\nz: é`),
      ]),
    ),
  );
  expect(catalog.list().map(({ extra }) => [extra.pad.length, extra.z])).toEqual(
    sizes.map((size) => [size, "é"]),
  );
});

test("links are followed, and a broken one is reported", async () => {
  const catalog = await load({
    "store/tea/SKILL.md": skillFile("tea"),
    "store/jam.md": skillFile("jam"),
    "skills/tea": { link: "../store/tea" },
    "skills/gone": { link: "../missing" },
    "skills/jam/SKILL.md": { link: "../../store/jam.md" },
  });
  expect([catalog.skillNames(), codes(catalog.diagnostics)]).toEqual([["jam", "tea"], ["link-broken"]]);
});

test("categories are searched; cycles, dependencies, ignore files and a skill's own folders are not heeded", async () => {
  const catalog = await load({
    "skills/.gitignore": "tea/",
    "skills/food/back": { link: ".." },
    "skills/food/sweet/jam/SKILL.md": skillFile("jam"),
    "skills/node_modules/x/SKILL.md": skillFile("x"),
    "skills/tea/SKILL.md": skillFile("tea"),
    "skills/tea/examples/demo/SKILL.md": skillFile("demo"),
    "skills/tea/gone": { link: "nowhere" },
  });
  expect([catalog.skillNames(), codes(catalog.diagnostics)]).toEqual([["jam", "tea"], ["link-cycle"]]);
});

test("of two with one name, the first path wins", async () => {
  const catalog = await load({
    "skills/b/SKILL.md": skillFile("tea", "B"),
    "skills/a/SKILL.md": skillFile("tea", "A"),
  });
  expect([await catalog.get("tea").body(), await catalog.shadowed("tea")[0].body()]).toEqual(["A", "B"]);
});

test.each([
  [{ maxDepth: 1 }, "depth-limit", "limit of 1"],
  [{ maxEntries: 2 }, "entry-limit", "limit of 2"],
  [{ maxFileBytes: 5000 }, "file-too-large", "limit of 5000"],
])("the limit %j is named when it is hit", async (limits, code, text) => {
  const catalog = await load(
    { "skills/a/SKILL.md": skillFile("a"), "skills/b/c/SKILL.md": skillFile("c", "x".repeat(5000)) },
    limits,
  );
  expect(catalog.skillNames()).toEqual(["a"]);
  expect(catalog.diagnostics).toContainEqual(
    expect.objectContaining({ code, message: expect.stringContaining(text) }),
  );
});

test.skipIf(isInMemory)("what is not loaded is explained, and a pipe does not hang the search", async () => {
  const root = tree({
    "README.md": "Hi",
    "a/notes.txt": "",
    "b/": "",
    "c/SKILL.md": "",
    "loose.md": skillFile("loose"),
  });
  execFileSync("mkfifo", [join(root, "b/SKILL.md")]);
  expect(codes((await skillDirectory(root).load()).diagnostics)).toEqual([
    "skill-file-missing",
    "file-unreadable",
    "skill-empty",
    "skill-loose-file",
  ]);
});

test("a body is read on demand, and not through a link made since", async () => {
  const { workspace, at } = sandbox({ "repo/s/tea/SKILL.md": skillFile("tea", "old"), secret: "canary" });
  const [tea] = (await skillDirectory(at("repo/s"), { workspace, scope: "project" }).load()).skills;
  write(at("repo/s"), { "tea/SKILL.md": skillFile("tea", "new") });
  expect(await tea.body()).toBe("new");
  remove(tea.path);
  await expect(tea.body()).rejects.toMatchObject({ code: "file-not-found" });
  write(at("repo/s"), { "tea/SKILL.md": { link: at("secret") } });
  await expect(tea.body()).rejects.toMatchObject({ code: "link-outside" });
});

test("a skill's files are listed and read, never outside its folder", async () => {
  const tea = (
    await load({
      "skills/tea/SKILL.md": skillFile("tea"),
      "skills/tea/references/a.md": "A",
      "skills/tea/out": { link: "../../secret" },
      "skills/tea/up": { link: "." },
      secret: "canary",
    })
  ).get("tea");
  expect([await tea.files(), String(await tea.readFile("references/a.md"))]).toEqual([
    ["references/a.md"],
    "A",
  ]);
  for (const path of ["out", "../../secret", join(tea.folder, "../../secret")])
    await expect(tea.readFile(path)).rejects.toMatchObject({ code: "path-outside" });
});

test("watching sees skills come, change and go, in folders made later too", async () => {
  const { workspace, at } = sandbox();
  const catalog = await createCatalog({
    sources: await conventionSources("all", workspace, { watch: true, systemRoot: at("sys") }),
  });
  onTestFinished(catalog.close);
  const seen = () => catalog.list().map(({ name, version }) => `${name}${version ?? ""}`);
  write(at("."), {
    "home/.claude/skills/tea/SKILL.md": skillFile("tea"),
    "repo/web/.claude/skills/jam/SKILL.md": skillFile("jam"),
  });
  // A new sub-folder waits for a refresh, and is watched from then on.
  await expect.poll(seen).toContain("tea");
  await catalog.refresh();
  expect(seen()).toEqual(["jam", "tea"]);
  write(at("."), { "repo/web/.claude/skills/oat/SKILL.md": skillFile("oat") });
  await expect.poll(seen).toEqual(["jam", "oat", "tea"]);
  remove(at("repo/web/.claude/skills/oat"));
  write(at("."), { "home/.claude/skills/tea/SKILL.md": skillFile("tea", "", "version: 2") });
  await expect.poll(seen).toEqual(["jam", "tea2"]);
  remove(at("home/.claude"));
  await expect.poll(seen).toEqual(["jam"]);
  write(at("."), { "home/.claude/skills/tea/SKILL.md": skillFile("tea", "", "version: 3") });
  await expect.poll(seen).toEqual(["jam", "tea3"]);
  const inHome = await readFiles(workspace, (files) => files.list(at("home")));
  expect(inHome).toEqual([{ name: ".claude", type: "directory" }]);
});

test("folders that all link to each other give a list of files of a size in proportion", async () => {
  const names = [..."abcdefg"];
  const links = names.flatMap((from) => names.map((to) => [`s/${from}/to-${to}`, { link: `../${to}` }]));
  const { workspace, root } = sandbox({
    "s/SKILL.md": skillFile("s"),
    "s/a/file": "",
    ...Object.fromEntries(links),
  });
  const { skills } = await skillDirectory(root, { workspace }).load();
  expect(await skills[0].files()).toEqual(["a/file", ...names.slice(1).map((from) => `${from}/to-a/file`)]);
});
