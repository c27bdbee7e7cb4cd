import assert from "node:assert/strict";
import { diagnosticsOf } from "@saddlery/contracts";
import { createCatalog } from "./catalog/catalog.js";
import { shapeFault } from "./catalog/load-source.js";
import type { Skill, SkillSource } from "./skill.js";

/** A skill for the source under test to hold. Store `text`, or the three fields, as suits the source. */
export interface SkillFixture {
  name: string;
  description: string;
  body: string;
  /** The same skill as a whole SKILL.md. */
  text: string;
  /** Its bundled files, by relative path. Only a harness that sets `storesFiles` is given any. */
  files?: Record<string, Uint8Array>;
}

/** Connects the conformance suite to the source under test. */
export interface SkillSourceHarness {
  /** Returns a new source that holds exactly these skills. */
  create(skills: SkillFixture[]): SkillSource | Promise<SkillSource>;
  /** Replaces the skills of the most recently created source. Enables the cases on changes. */
  update?(skills: SkillFixture[]): unknown;
  /** Set this if the source parses `text`. Enables the case in which one text is not a valid skill. */
  parsesText?: boolean;
  /** `create` and `update` store each skill's `files` too. Adds the cases on bundled files. */
  storesFiles?: boolean;
}

/** One check. Give it to any runner: `test(name, run)`. Run cases one at a time. */
export interface ConformanceCase {
  name: string;
  /** Rejects with what the source got wrong. */
  run(): Promise<void>;
}

function fixture(name: string, description: string, body: string): SkillFixture {
  return {
    name,
    description,
    body,
    text: `---\nname: "${name}"\ndescription: ${JSON.stringify(description)}\n---\n${body}`,
  };
}

const TEA = fixture("tea", "Brew tea.", "Boil water.\n");
const JAM = fixture("jam", "Make jam.", "Add sugar.\n");
const ODD = fixture("007", 'Say "茶": it\'s #1', "# Café 😀\n\n---\n\n  $1 ${x} {{y}} \\n\n\n");
const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);
const TEA_WITH_FILES: SkillFixture = {
  ...TEA,
  files: {
    "scripts/brew.sh": bytesOf("#!/bin/sh\r\necho tea\n"),
    "references/茶 100%.md": bytesOf("\uFEFF# Café 😀\n"),
    "assets/cup.bin": Uint8Array.from({ length: 256 }, (_, byte) => byte),
    "empty.txt": bytesOf(""),
    "notes.md": bytesOf("On tea"),
  },
};
const JAM_WITH_FILES: SkillFixture = {
  ...JAM,
  files: { "notes.md": bytesOf("On jam"), "jars.md": bytesOf("Boil the jars") },
};
const CHANGE_TIMEOUT_MS = 5000;

async function assertHolds(source: SkillSource, expected: SkillFixture[]): Promise<void> {
  const { skills } = await source.load();
  assert.ok(Array.isArray(skills), "load() must resolve with { skills: [...] }");
  for (const skill of skills) assert.equal(shapeFault(skill), undefined, shapeFault(skill));
  assert.deepEqual(skills.map(({ name }) => name).sort(), expected.map(({ name }) => name).sort());
  for (const { name, description, body } of expected) {
    const skill = skills.find((candidate) => candidate.name === name);
    assert.equal(skill?.description, description);
    assert.equal(await skill.body(), body);
    assert.equal(await skill.body(), body, "body() must work more than once");
  }
}

async function loadSkill(source: SkillSource, name: string): Promise<Skill> {
  const skill = (await source.load()).skills.find((candidate) => candidate.name === name);
  assert.ok(skill, `load() must give the skill "${name}"`);
  return skill;
}

async function assertHoldsFiles(source: SkillSource, expected: SkillFixture[]): Promise<void> {
  const options = { signal: new AbortController().signal };
  for (const { name, files = {} } of expected) {
    const skill = await loadSkill(source, name);
    const paths = (await skill.files?.(options)) ?? [];
    assert.deepEqual(
      paths.toSorted(),
      Object.keys(files).sort(),
      `files() of "${name}" must list its own files`,
    );
    for (const [path, bytes] of Object.entries(files)) {
      const read = await skill.readFile?.(path, options);
      assert.ok(read instanceof Uint8Array, `readFile("${path}") must resolve with a Uint8Array`);
      assert.deepEqual([...read], [...bytes], `readFile("${path}") of "${name}" must keep every byte`);
    }
  }
}

async function assertAnnounces(
  source: SkillSource,
  update: (skills: SkillFixture[]) => unknown,
): Promise<void> {
  let changes = 0;
  let strays = 0;
  const stop = source.subscribe?.(() => {
    changes++;
  });
  assert.ok(typeof stop === "function", "subscribe() must return a function that stops it");
  try {
    source.subscribe?.(() => {
      strays++;
    })();
    await update([TEA, JAM]);
    const deadline = Date.now() + CHANGE_TIMEOUT_MS;
    while (changes === 0 && Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 10));
    assert.ok(changes > 0, "a subscriber must hear of a change");
    assert.equal(strays, 0, "a subscriber that has stopped must hear nothing");
  } finally {
    stop();
  }
}

/** The behaviour that every `SkillSource` must have, as cases for any test runner. */
export function skillSourceConformance({
  create,
  update,
  parsesText,
  storesFiles,
}: SkillSourceHarness): ConformanceCase[] {
  const order = async (source: SkillSource): Promise<string[]> =>
    (await source.load()).skills.map(({ name }) => name);
  const cases: Record<string, ConformanceCase["run"] | false | undefined> = {
    "has a name": async () => assert.match((await create([])).name, /\S/),
    "loads nothing from an empty store": async () => assertHolds(await create([]), []),
    "gives each skill's name, description and body": async () =>
      assertHolds(await create([TEA, JAM]), [TEA, JAM]),
    "keeps unusual text exactly": async () => assertHolds(await create([ODD]), [ODD]),
    "gives the same order however the skills were stored": async () => {
      const first = await order(await create([TEA, JAM, ODD]));
      assert.deepEqual(
        await order(await create([ODD, JAM, TEA])),
        first,
        "sort the skills, by name for instance",
      );
    },
    "can be loaded again, and twice at once": async () => {
      const source = await create([TEA, JAM]);
      await Promise.all([assertHolds(source, [TEA, JAM]), assertHolds(source, [TEA, JAM])]);
      await assertHolds(source, [TEA, JAM]);
    },
    "works in a catalog, without errors": async () => {
      const catalog = await createCatalog({ sources: [await create([TEA, JAM])] });
      catalog.close();
      assert.deepEqual(
        diagnosticsOf(catalog).filter(({ severity }) => severity === "error"),
        [],
      );
      assert.deepEqual(catalog.skillNames(), ["jam", "tea"]);
    },
    "reports a bad skill and loads the rest":
      parsesText &&
      (async () => {
        const source = await create([TEA, { ...JAM, text: "---js\n{}\n---\n" }]);
        await assertHolds(source, [TEA]);
        const { diagnostics } = await source.load();
        assert.ok(
          diagnostics?.some(({ severity, code, message }) => severity === "error" && code && message),
          "a skipped skill needs an error diagnostic",
        );
      }),
    "sees added, changed and removed skills on the next load":
      update &&
      (async () => {
        const source = await create([TEA, JAM]);
        await assertHolds(source, [TEA, JAM]);
        const next = [fixture("tea", "Brew green tea.", "Do not boil.\n"), ODD];
        await update(next);
        await assertHolds(source, next);
      }),
    "gives each skill's own files, byte for byte":
      storesFiles &&
      (async () => {
        const skills = [TEA_WITH_FILES, JAM_WITH_FILES, ODD];
        await assertHoldsFiles(await create(skills), skills);
      }),
    "lists files in the same order however they were stored":
      storesFiles &&
      (async () => {
        const listed = async (skill: SkillFixture): Promise<string[] | undefined> =>
          (await loadSkill(await create([skill]), skill.name)).files?.();
        const reversed = Object.fromEntries(Object.entries(TEA_WITH_FILES.files ?? {}).reverse());
        const first = await listed(TEA_WITH_FILES);
        assert.deepEqual(await listed({ ...TEA, files: reversed }), first, "sort the paths");
      }),
    "rejects a file that the skill lacks":
      storesFiles &&
      (async () => {
        const skill = await loadSkill(await create([TEA_WITH_FILES, JAM_WITH_FILES]), "tea");
        for (const path of ["missing.md", "jars.md", "../jam/jars.md", "scripts"])
          await assert.rejects(async () => skill.readFile?.(path), `readFile("${path}") must reject`);
      }),
    "sees added, changed and removed files on the next load":
      storesFiles &&
      update &&
      (async () => {
        const source = await create([TEA_WITH_FILES]);
        await assertHoldsFiles(source, [TEA_WITH_FILES]);
        const next = [{ ...TEA, files: { "notes.md": bytesOf("On green tea"), "new.md": bytesOf("New") } }];
        await update(next);
        await assertHoldsFiles(source, next);
      }),
    "announces changes, if it can be subscribed to":
      update &&
      (async () => {
        const source = await create([TEA]);
        if (source.subscribe) await assertAnnounces(source, update);
      }),
  };
  return Object.entries(cases).flatMap(([name, run]) => (run ? [{ name, run }] : []));
}
