import type { PGlite } from "@electric-sql/pglite";
import type { SkillSource } from "@saddlery/skills-core";

/**
 * Serves the rows of `skills (name text primary key, description text, body text)`, with their files from
 * `skill_files (skill text, path text, content bytea, primary key (skill, path))`.
 */
export function postgresSkills(db: PGlite): SkillSource {
  async function bodyOf(name: string): Promise<string> {
    const { rows } = await db.sql<{ body: string }>`select body from skills where name = ${name}`;
    if (!rows[0]) throw new Error(`The skill "${name}" has been deleted.`);
    return rows[0].body;
  }
  async function filesOf(name: string): Promise<string[]> {
    const { rows } = await db.sql<{ path: string }>`
      select path from skill_files where skill = ${name} order by path collate "C"`;
    return rows.map((row) => row.path);
  }
  async function contentOf(name: string, path: string): Promise<Uint8Array> {
    const { rows } = await db.sql<{ content: Uint8Array }>`
      select content from skill_files where skill = ${name} and path = ${path}`;
    if (!rows[0]) throw new Error(`The skill "${name}" has no file "${path}".`);
    return rows[0].content;
  }
  return {
    name: "postgres",
    async load() {
      const { rows } = await db.sql<{ name: string; description: string }>`
        select name, description from skills order by name collate "C"`;
      return {
        skills: rows.map((row) => ({
          ...row,
          body: () => bodyOf(row.name),
          files: () => filesOf(row.name),
          readFile: (path) => contentOf(row.name, path),
        })),
      };
    },
  };
}
