import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { sandbox, scriptedModel } from "#testing";
import { runAgent } from "./agent.js";

test("root rules are in the system prompt, and nested ones come once, with the first read", async () => {
  const { workspace, at } = sandbox({
    "repo/AGENTS.md": "ROOT",
    "repo/api/AGENTS.md": "NESTED",
    "repo/api/a.ts": "CODE",
  });
  const model = scriptedModel(["read", { path: "api/a.ts" }], ["read", { path: "api/a.ts" }], "done");
  expect(await runAgent(model, "Look", (path) => readFile(at(`repo/${path}`), "utf8"), { workspace })).toBe(
    "done",
  );
  expect(
    model.doGenerateCalls.map(({ prompt }) =>
      JSON.stringify(prompt)
        .match(/ROOT|NESTED|CODE/g)
        .join(" "),
    ),
  ).toEqual(["ROOT", "ROOT NESTED CODE", "ROOT NESTED CODE CODE"]);
});
