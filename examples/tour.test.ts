import { expect, test } from "vitest";
import { processesWith, runSource, sandbox } from "#testing";

test("the tour goes from a project to a real server's answer, and leaves no process", async () => {
  const { workspace, root } = sandbox();
  // Every process of the tour inherits this PATH, which tells them from other tests' servers.
  const env = { ...workspace.env, PATH: `${workspace.env.PATH}:${root}` };
  const { status, stdout, stderr } = await runSource("examples/tour.ts", [], { ...workspace, env });
  expect(status).toBe(0);
  expect(stdout).toMatch(/review +project +\.agents\/skills\/review\/SKILL.md/);
  expect(stdout).toMatch(/repository +\.\.\/\.\.\/AGENTS.md.*\n +repository +AGENTS.md/);
  expect(stdout).toMatch(/filesystem +ready.*\n +memory +ready/);
  expect(stdout).toContain("Add the endpoint GET /loans");
  expect(stdout).toContain("export const routes");
  expect(stderr).toMatch(/error header-language[\s\S]*warning skill-shadowed/);
  const inspection = stdout.slice(0, stdout.indexOf("> skill")) + stderr;
  expect(inspection.split("\n").filter((line) => line.length > 80 || line.includes("\x1b"))).toEqual([]);
  expect(processesWith(root, "server-")).toEqual([]);
});
