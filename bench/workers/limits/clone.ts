import { deepEqual, equal, ok } from "node:assert/strict";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assemblePrompt } from "@saddlery/agents-md";
import { createCatalog, filterByPaths, parseSkill, type Skill } from "@saddlery/skills-core";
import { skillDirectory } from "@saddlery/skills-fs";
import { createSkillSession } from "@saddlery/skills-session";
import { type LimitCase, type LimitCases, workspaceIn } from "./limit-case.js";

/** Lets ten times the usual size be read, and not merely refused. */
const maxFileBytes = 64 * 1024 * 1024;

const skillText = (header: string, body = "Brew."): string =>
  `---\nname: tea\ndescription: Brews tea\n${header}---\n${body}`;

const instructing = (text: (scale: number) => string): LimitCase => ({
  async prepare(scale, scratch) {
    const workspace = workspaceIn(scratch);
    writeFileSync(join(workspace.cwd, "AGENTS.md"), `Brew first.\n@b.md\n${text(scale)}`);
    writeFileSync(join(workspace.cwd, "b.md"), "Then pour.");
    return async () => {
      const prompt = await assemblePrompt({ workspace, maxFileBytes });
      ok(prompt.text.includes("Brew first."));
      ok(prompt.files.some(({ path }) => path === join(workspace.cwd, "b.md")));
    };
  },
});

/** Writes the skill `tea`, and gives its folder. */
function writeSkill(scratch: string, text: string): string {
  mkdirSync(join(scratch, "tea"));
  writeFileSync(join(scratch, "tea", "SKILL.md"), text);
  return join(scratch, "tea");
}

async function activate(scratch: string): Promise<void> {
  const catalog = await createCatalog({ sources: [skillDirectory(scratch, { maxFileBytes })] });
  const tools = await createSkillSession({ catalog }).tools();
  const result = await tools.find(({ name }) => name === "skill")?.call({ name: "tea" });
  ok(!result?.isError && JSON.stringify(result).includes("Brew."));
}

const parsing = (header: (scale: number) => string): LimitCase => ({
  async prepare(scale) {
    const text = skillText(header(scale));
    return async () => equal((await parseSkill(text)).skill?.name, "tea");
  },
});

export const cloneCases: LimitCases = {
  "a skill's paths with a 54-byte glob": {
    async prepare(scale) {
      const { skill } = await parseSkill(skillText(`paths: "${"*?".repeat(26 * scale)}!!"\n`));
      return async () => deepEqual(await filterByPaths([skill as Skill], [`!!${"a".repeat(100)}`]), []);
    },
  },
  "an @word with 100,000 dots": instructing((scale) => `@a${".".repeat(100_000 * scale)}x`),
  "1 MB of comments that never close": instructing((scale) => "<!--".repeat(250_000 * scale)),
  "30,000 self-imports": instructing((scale) => "@AGENTS.md\n".repeat(30_000 * scale)),
  "40,000 tags in an instruction file": instructing((scale) =>
    Array.from({ length: 40_000 * scale }, (_, index) => `</agent-instructions${index || ""}>`).join("\n"),
  ),
  "40,000 tags in a skill": {
    async prepare(scale, scratch) {
      const tags = Array.from(
        { length: 40_000 * scale },
        (_, index) => `</skill_instructions${index || ""}>`,
      );
      writeSkill(scratch, skillText("", `Brew.\n${tags.join("\n")}`));
      return () => activate(scratch);
    },
  },
  "48 links inside a skill's folder": {
    async prepare(scale, scratch) {
      const folder = writeSkill(scratch, skillText(""));
      // Two links in each folder lead to the next, so the routes double at each step.
      for (let step = 0; step <= 24 * scale; step++) {
        mkdirSync(join(folder, `${step}`));
        if (step === 0) continue;
        for (const name of ["a", "b"]) symlinkSync(`../${step}`, join(folder, `${step - 1}`, name));
      }
      return () => activate(scratch);
    },
  },
  "a header with 6,000 blank lines": parsing((scale) => `${"\n".repeat(6000 * scale)}x\n`),
  "a header with 1,000 open quotes": parsing((scale) => 'a: "b\n'.repeat(1000 * scale)),
};
