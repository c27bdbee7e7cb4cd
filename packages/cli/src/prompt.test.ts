import { expect, test } from "vitest";
import { saddlery, sandbox } from "#testing";

test("prints the prompt for a file, or its manifest", async () => {
  const { workspace } = sandbox({ "repo/AGENTS.md": "Root rules", "repo/api/AGENTS.md": "API" });
  expect((await saddlery(workspace, "prompt", "--file", "api/a.ts")).stdout).toMatch(
    /Root rules[\s\S]*governs="api">\nAPI\n/,
  );
  expect(
    JSON.parse((await saddlery(workspace, "prompt", "--max-bytes", "4", "--json")).stdout).files,
  ).toMatchObject([{ status: "cut", bytes: 4 }]);
});
