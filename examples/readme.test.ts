import { join } from "node:path";
import { assemblePrompt } from "@saddlery/agents-md";
import { createPool } from "@saddlery/mcp-client-pool";
import { loadServers, runnableServers } from "@saddlery/mcp-config";
import { createCatalog } from "@saddlery/skills-core";
import { conventionSources } from "@saddlery/skills-fs";
import { createSkillSession } from "@saddlery/skills-session";
import { createPolicy, createRegistry } from "@saddlery/tool-registry";
import { loadSettings } from "@saddlery/workspace";
import { expect, test } from "vitest";
import { sandbox, skillFile, textOf } from "#testing";
import { codeBlocks, repositoryRoot } from "../tools/packages.js";

const AsyncFunction = (async () => {}).constructor;

/** Runs the README's wiring in a project that has the skill `review`, and gives the text of its call. */
async function runWiring(files) {
  const { workspace } = sandbox({
    "repo/.claude/skills/review/SKILL.md": skillFile("review", "Look"),
    ...files,
  });
  const imports = {
    currentWorkspace: () => workspace,
    assemblePrompt,
    conventionSources,
    createCatalog,
    createPolicy,
    createPool,
    createRegistry,
    createSkillSession,
    loadServers,
    loadSettings,
    runnableServers,
  };
  const [code] = codeBlocks(join(repositoryRoot, "README.md"));
  const wiring = new AsyncFunction(...Object.keys(imports), `${code}\nreturn result;`);
  return textOf(await wiring(...Object.values(imports)));
}

test("the README's wiring loads a skill", async () => {
  expect(await runWiring({})).toContain("Look");
});

test.each(["home/.config/saddlery/settings.json", "repo/.saddlery/settings.json"])(
  "it obeys a deny rule in %s",
  async (path) => {
    const text = await runWiring({ [path]: JSON.stringify({ permissions: { deny: ["Skill(review)"] } }) });
    expect(text).not.toContain("Look");
  },
);
