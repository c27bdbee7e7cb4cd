import { PGlite } from "@electric-sql/pglite";
import { skillSourceConformance } from "@saddlery/skills-core/testing";
import { afterAll, expect, test } from "vitest";
import { postgresSkills } from "./postgres-skills.js";

const db = new PGlite();
await db.exec("create table skills (name text primary key, description text, body text)");
afterAll(() => db.close());

async function update(skills) {
  await db.exec("truncate skills");
  for (const { name, description, body } of skills)
    await db.sql`insert into skills values (${name}, ${description}, ${body})`;
}

async function create(skills) {
  await update(skills);
  return postgresSkills(db);
}

for (const { name, run } of skillSourceConformance({ create, update })) {
  test(name, () => expect(run()).resolves.toBeUndefined());
}
