import { expect, test } from "vitest";
import { processesWith, realServer, saddlery, sandbox, write } from "#testing";

test("a project's server starts only once approved, and a changed one asks again", async () => {
  const { workspace, root } = sandbox();
  const configure = (...args) =>
    write(workspace.cwd, {
      ".mcp.json": JSON.stringify({
        mcpServers: { memory: { command: "node", args: [realServer("memory"), root, ...args] } },
      }),
    });
  const state = async (...args) =>
    JSON.parse((await saddlery(workspace, "inspect", "--json", ...args)).stdout).servers[0].state;
  configure();
  expect([await state("--trust"), await state()]).toEqual(["ready", "waiting for approval"]);
  expect(await saddlery(workspace, "trust")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("server-memory"),
  });
  await saddlery(workspace, "trust", "--yes");
  expect(await state()).toMatch(/ready|cached/);
  configure("--more");
  expect(await state()).toBe("waiting for approval");
  expect(processesWith(root, "server-")).toEqual([]);
});
