// Jobs that read the project, wherever the workspace keeps it.
import assert from "node:assert/strict";
import { assemblePrompt } from "@saddlery/agents-md";
import { createCatalog } from "@saddlery/skills-core";
import { conventionSources } from "@saddlery/skills-fs";
import { createSkillSession } from "@saddlery/skills-session";
import type { Jobs } from "./job.js";

export const projectJobs: Jobs = {
  "agents-md: assembles a prompt, with an import and a rule": async (workspace) => {
    const prompt = await assemblePrompt({ workspace, invariants: ["Never push to main."] });
    assert.match(prompt.text, /Never push to main\..*Use tabs\..*Name things plainly\./s);
    assert.doesNotMatch(prompt.text, /Version every route/);
    const { text } = await prompt.onFileTouched("api/schema.sql");
    assert.match(text, /Version every route\./);
    assert.match(text, /Never drop a table\./);
  },

  "skills-fs: finds a project's skill for a session": async (workspace) => {
    const catalog = await createCatalog({ sources: await conventionSources("all", workspace) });
    assert.deepEqual(catalog.diagnostics, []);
    assert.equal(catalog.get("tea")?.description, "Brew tea.");
    assert.match((await createSkillSession({ catalog }).beginTurn("/tea oolong")).text, /Brew oolong\./);
  },
};
