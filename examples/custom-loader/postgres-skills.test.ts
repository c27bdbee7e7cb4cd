import { PGlite } from "@electric-sql/pglite";
import { createCatalog } from "@saddlery/skills-core";
import { skillSourceConformance } from "@saddlery/skills-core/testing";
import { createSkillSession } from "@saddlery/skills-session";
import { createRegistry } from "@saddlery/tool-registry";
import { afterAll, expect, test } from "vitest";
import { textOf } from "#testing";
import { postgresSkills } from "./postgres-skills.js";

const db = new PGlite();
await db.exec("create table skills (name text primary key, description text, body text)");
await db.exec("create table skill_files (skill text, path text, content bytea, primary key (skill, path))");
afterAll(() => db.close());

async function update(skills) {
  await db.exec("truncate skills, skill_files");
  for (const { name, description, body, files = {} } of skills) {
    await db.sql`insert into skills values (${name}, ${description}, ${body})`;
    for (const [path, content] of Object.entries(files))
      await db.sql`insert into skill_files values (${name}, ${path}, ${content})`;
  }
}

async function create(skills) {
  await update(skills);
  return postgresSkills(db);
}

for (const { name, run } of skillSourceConformance({ create, update, storesFiles: true })) {
  test(name, () => expect(run()).resolves.toBeUndefined());
}

test("the model reads a file that lies in the database", async () => {
  const files = { "guide.md": Buffer.from("Steep for three minutes.") };
  const source = await create([{ name: "tea", description: "Brew tea.", body: "See guide.md.", files }]);
  const skills = createSkillSession({ catalog: await createCatalog({ sources: [source] }) });
  const registry = createRegistry({ sources: [skills] });
  expect(textOf(await registry.call("skill", { name: "tea" }))).toContain("- guide.md");
  const result = await registry.call("read_skill_file", { name: "tea", path: "guide.md" });
  expect(textOf(result)).toContain("Steep for three minutes.");
});
