import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { codes } from "#testing";
import { createCatalog, inlineSkills } from "../index.js";
import { skillSourceConformance } from "../testing.js";

const skill = (name, text = name, rest = {}) => ({
  name,
  description: name,
  body: async () => text,
  ...rest,
});
const source = (name, ...skills) => ({ name, load: async () => ({ skills }) });

test("the first source wins, and the loser stays inspectable", async () => {
  const catalog = await createCatalog({
    sources: [
      source("a", skill("tea", "A", { path: "/a" })),
      source("b", skill("tea", "B", { path: "/b" }), skill("jam")),
    ],
  });
  expect(catalog.skillNames()).toEqual(["jam", "tea"]);
  expect([await catalog.get("tea").body(), await catalog.shadowed("tea")[0].body()]).toEqual(["A", "B"]);
  expect(catalog.diagnostics).toMatchObject([
    { code: "skill-shadowed", message: expect.stringMatching(/\/b.*\/a/) },
  ]);
});

test("the source sets the origin, whatever the skill claims", async () => {
  const catalog = await createCatalog({
    sources: [{ ...source("db", skill("tea", "", { origin: { scope: "managed" } })), convention: "c" }],
  });
  expect(catalog.get("tea").origin).toEqual({ source: "db", scope: "custom", convention: "c" });
});

test("a source that throws, hangs or returns nonsense costs only its own skills", async () => {
  class Row {
    #text = "private";
    name = "row";
    description = "";
    async body() {
      return this.#text;
    }
  }
  const catalog = await createCatalog({
    timeoutMs: 30,
    sources: [
      { name: "throws", load: () => JSON.parse("{") },
      { name: "hangs", load: () => new Promise(() => {}) },
      { name: "empty", load: async () => [] },
      source("mixed", null, { name: 7 }, new Row()),
    ],
  });
  expect(await catalog.get("row").body()).toBe("private");
  expect(codes(catalog.diagnostics)).toEqual([
    "source-failed",
    "source-failed",
    "source-failed",
    "skill-invalid",
  ]);
});

test("loading can be cancelled", async () => {
  const sources = [{ name: "hangs", load: () => new Promise(() => {}) }];
  await expect(createCatalog({ sources, signal: AbortSignal.timeout(5) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
});

test("an alias belongs to one catalog, and a real name beats it", async () => {
  const sources = [source("a", skill("tea"), skill("jam"), skill("cafe\u0301"))];
  const [one, two] = [await createCatalog({ sources }), await createCatalog({ sources })];
  one.registerAlias("cha", "tea");
  one.registerAlias("jam", "tea");
  expect([one.get("cha").name, one.get("jam").name, two.get("cha"), one.get("café").name]).toEqual([
    "tea",
    "jam",
    undefined,
    "café",
  ]);
  expect(() => one.registerAlias("cha", "jam")).toThrow('already an alias of "tea"');
});

test("removeSkill removes only what addSkill put there, and restores what that shadowed", async () => {
  const catalog = await createCatalog({ sources: [source("a", skill("tea", "file"))] });
  expect(catalog.removeSkill("tea")).toBe(false);
  catalog.addSkill({ name: "tea", kind: "instruction", content: "One" });
  catalog.addSkill({ name: "tea", content: "Two" });
  await catalog.refresh();
  expect([catalog.get("tea").description, catalog.shadowed("tea").length]).toEqual(["Two", 1]);
  expect([catalog.removeSkill("tea"), await catalog.get("tea").body()]).toEqual([true, "file"]);
  expect(() => catalog.addSkill({ name: " ", content: "" })).toThrow("not blank");
});

test("a view has its own allowlist and additions, and cannot widen", async () => {
  const catalog = await createCatalog({ sources: [source("a", skill("tea"), skill("jam"))] });
  catalog.registerAlias("spread", "jam");
  const view = catalog.view({ allow: ["tea", "gone"] });
  view.addSkill({ name: "own", content: "x" });
  expect([view.skillNames(), catalog.skillNames()]).toEqual([
    ["own", "tea"],
    ["jam", "tea"],
  ]);
  expect([view.get("spread"), view.isWithheld("spread"), view.isWithheld("gone")]).toEqual([
    undefined,
    true,
    false,
  ]);
  expect(codes(view.diagnostics)).toEqual(["skill-not-found"]);
  expect([
    view.view({ allow: ["jam"] }).list(),
    catalog.view({ allow: [] }).list(),
    catalog.view().list().length,
  ]).toEqual([[], [], 2]);
});

test("a view refuses `deny`, and does not leave those skills in", async () => {
  const catalog = await createCatalog({ sources: [source("one", skill("tea"))] });
  expect(() => catalog.view({ deny: ["tea"] })).toThrow(expect.objectContaining({ code: "option-invalid" }));
});

test("a catalog and its views follow a source until closed", async () => {
  const skills = [];
  const stop = vi.fn();
  let announce = () => {};
  const subscribe = (listener) => {
    announce = listener;
    return stop;
  };
  const catalog = await createCatalog({
    sources: [{ name: "live", load: async () => ({ skills }), subscribe }],
  });
  const view = catalog.view({ allow: ["tea"] });
  const changed = new Promise((resolve) => view.subscribe(resolve));
  skills.push(skill("tea"));
  announce();
  await changed;
  expect(view.skillNames()).toEqual(["tea"]);
  view.close();
  expect(stop).not.toHaveBeenCalled();
  catalog.close();
  expect(stop).toHaveBeenCalledOnce();
});

describe("conformance", () => {
  const sound = (skills) =>
    inlineSkills(skills.map(({ name, description, body }) => ({ name, description, content: body })));
  const failures = async (harness) => {
    const failed = [];
    for (const { name, run } of skillSourceConformance(harness)) await run().catch(() => failed.push(name));
    return failed;
  };

  const withFiles = (change) => (skills) =>
    source(
      "files",
      ...skills
        .toSorted((a, b) => a.name.localeCompare(b.name))
        .map(({ name, description, body, files = {} }) => ({
          name,
          description,
          body: async () => body,
          files: async () => Object.keys(files).sort(),
          readFile: async (path) => files[path] ?? Promise.reject(new Error("missing")),
          ...change(files),
        })),
    );

  test.each([
    ["is sound", () => ({}), []],
    [
      "stores files as text",
      (files) => ({ readFile: async (path) => Buffer.from(Buffer.from(files[path]).toString()) }),
      [/byte for byte/],
    ],
    ["gives nothing for a missing file", (files) => ({ readFile: async (path) => files[path] }), [/lacks/]],
    ["lists files as stored", (files) => ({ files: async () => Object.keys(files) }), [/lists files/]],
  ])("a source with files that %s", async (_, change, failed) => {
    expect(await failures({ create: withFiles(change), storesFiles: true })).toEqual(
      failed.map((name) => expect.stringMatching(name)),
    );
  });

  test("inline skills pass", async () => expect(await failures({ create: sound })).toEqual([]));

  test.each([
    [
      "trims bodies",
      { create: (skills) => sound(skills.map((s) => ({ ...s, body: s.body.trim() }))) },
      /body/,
    ],
    [
      "makes names numbers",
      { create: (skills) => sound(skills.map((s) => ({ ...s, name: String(Number(s.name) || s.name) }))) },
      /unusual/,
    ],
    [
      "keeps storage order",
      { create: (skills) => source("x", ...skills.map((s) => ({ ...s, body: async () => s.body }))) },
      /order/,
    ],
    ["caches for ever", { create: sound, update() {} }, /next load/],
    [
      "skips in silence",
      { create: (skills) => sound(skills.filter((s) => !s.text.startsWith("---js"))), parsesText: true },
      /bad skill/,
    ],
  ])("a source that %s fails", async (_, harness, failed) => {
    expect(await failures(harness)).toContainEqual(expect.stringMatching(failed));
  });
});

test.each([Number.POSITIVE_INFINITY, Number.MAX_SAFE_INTEGER])(
  "a timeoutMs of %d waits for a slow source",
  async (timeoutMs) => {
    const slow = { name: "slow", load: () => sleep(20, { skills: [skill("tea")] }) };
    expect((await createCatalog({ timeoutMs, sources: [slow] })).skillNames()).toEqual(["tea"]);
  },
);

test.each([Number.POSITIVE_INFINITY, Number.MAX_SAFE_INTEGER])(
  "a retryMs of %d does not retry at once",
  async (retryMs) => {
    const load = vi.fn(() => Promise.reject(new Error("down")));
    const catalog = await createCatalog({ retryMs, sources: [{ name: "down", load }] });
    catalog.subscribe(() => {});
    await sleep(20);
    expect(load).toHaveBeenCalledOnce();
  },
);
