import { fileSystemConformance } from "@saddlery/workspace/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { scriptedModel, skillFile } from "#testing";
import { answer } from "./agent.js";
import { httpFileSystem } from "./http-file-system.js";
import { startFileService } from "./service.js";

async function serve(files) {
  const service = await startFileService(files);
  onTestFinished(service.close);
  return service.origin;
}

test("the model gets the project's instructions, a skill, and then the skill's file", async () => {
  const origin = await serve({
    "/repo/.git/HEAD": "",
    "/repo/AGENTS.md": "Answer briefly. @docs/units.md",
    "/repo/docs/units.md": "Give prices in euros.",
    "/repo/.claude/skills/refunds/SKILL.md": skillFile(
      "refunds",
      "See ${CLAUDE_SKILL_DIR}/references/terms.md.",
    ),
    "/repo/.claude/skills/refunds/references/terms.md": "Refunds take 11 days.",
  });
  const model = scriptedModel(
    ["skill", { name: "refunds" }],
    ["read_skill_file", { name: "refunds", path: "/repo/.claude/skills/refunds/references/terms.md" }],
    "11 days.",
  );

  expect(await answer(model, "How long does a refund take?", origin)).toBe("11 days.");
  const [first, second, third] = model.doGenerateCalls.map(({ prompt }) => JSON.stringify(prompt));
  expect(first).toMatch(/Answer briefly\..*Give prices in euros\./);
  expect(second).toContain("See /repo/.claude/skills/refunds/references/terms.md.");
  expect(second).toContain("to be read with read_skill_file");
  expect(second).not.toContain("Refunds take 11 days.");
  expect(third).toContain("Refunds take 11 days.");
});

describe("the driver", () => {
  const cases = fileSystemConformance({
    create: async (files) => httpFileSystem(await serve(files)),
    emptyFolders: true,
  });
  test.each(cases)("$name", ({ run }) => expect(run()).resolves.toBeUndefined());
});
