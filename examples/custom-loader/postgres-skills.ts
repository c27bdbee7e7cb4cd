import type { PGlite } from "@electric-sql/pglite";
import type { SkillSource } from "@saddlery/skills-core";

/** Serves the rows of `skills (name text primary key, description text, body text)`. */
export function postgresSkills(db: PGlite): SkillSource {
  async function bodyOf(name: string): Promise<string> {
    const { rows } = await db.sql<{ body: string }>`select body from skills where name = ${name}`;
    if (!rows[0]) throw new Error(`The skill "${name}" has been deleted.`);
    return rows[0].body;
  }
  return {
    name: "postgres",
    async load() {
      const { rows } = await db.sql<{ name: string; description: string }>`
        select name, description from skills order by name collate "C"`;
      return { skills: rows.map((row) => ({ ...row, body: () => bodyOf(row.name) })) };
    },
  };
}
