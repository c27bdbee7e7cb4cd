import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { codes, sandbox } from "#testing";
import { addServer, clientNames, copyServers, loadServers, runnableServers, updateServer } from "./index.js";

const HOLDERS = ["claude-code", "saddlery"];
const MARKED = { command: "a", alwaysLoad: true };
const load = async ({ client, workspace }) =>
  runnableServers((await loadServers({ workspace, clients: [client] })).servers);

test.each(HOLDERS)("%s keeps alwaysLoad through an edit, and can turn it off", async (client) => {
  const target = { client, scope: "project", workspace: sandbox().workspace };
  await addServer(target, "a", MARKED);
  await updateServer(target, "a", { command: "b" });
  expect((await load(target)).a).toMatchObject({ command: "b", alwaysLoad: true });
  await updateServer(target, "a", { alwaysLoad: false });
  expect((await load(target)).a.alwaysLoad).toBe(false);
});

test.each(clientNames.filter((client) => !HOLDERS.includes(client)))(
  "%s refuses alwaysLoad, and a copy warns",
  async (client) => {
    const { workspace } = sandbox();
    const target = { client, scope: client === "a-society" ? "project" : "user", workspace };
    await expect(addServer(target, "a", MARKED)).rejects.toMatchObject({ code: "config-unsupported" });
    const from = { client: "saddlery", scope: "user", workspace };
    await addServer(from, "a", MARKED);
    expect(codes((await copyServers(from, target)).diagnostics)).toContain("config-loss");
  },
);

test("an approval in our own store does not depend on alwaysLoad", async () => {
  const { workspace, at } = sandbox();
  const target = { client: "saddlery", scope: "project", workspace };
  await addServer(target, "a", { command: "a" });
  const path = at("repo/.saddlery/settings.json");
  writeFileSync(path, readFileSync(path, "utf8").replace('"command"', '"alwaysLoad": true, "command"'));
  expect((await load(target)).a).toMatchObject(MARKED);
});
