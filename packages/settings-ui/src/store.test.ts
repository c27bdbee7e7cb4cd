import { readdirSync } from "node:fs";
import { loadServers } from "@saddlery/mcp-config";
import { openSelectionStore } from "@saddlery/roles";
import { memoryStore } from "@saddlery/workspace/testing";
import { expect, onTestFinished, test } from "vitest";
import { answerMcp, sandbox, serveHttp } from "#testing";
import { createSettingsPage } from "./index.js";

test("the page keeps secrets, approvals and selections in the workspace's store", async () => {
  const url = await serveHttp((_, response, body) => answerMcp(response, body));
  const { workspace: local, at } = sandbox();
  const workspace = { ...local, store: memoryStore() };
  const page = await createSettingsPage({ workspace });
  onTestFinished(page.close);
  const post = async (path, body) => {
    const headers = { host: "localhost", origin: "http://localhost", authorization: `Bearer ${page.token}` };
    const init = { method: "POST", headers, body: JSON.stringify(body) };
    const response = await page.fetch(new Request(`http://localhost/api/${path}`, init));
    expect(response.status).toBe(200);
  };

  const form = { name: "s", transport: "http", url, headers: "x-key=secret-value", args: "" };
  await post("servers/save", { form, isNew: true });
  await post("roles/select", { role: "writer", selection: { servers: ["s"] } });

  const [server] = (await loadServers({ workspace })).servers;
  expect(server.approved).toBe(true);
  expect(server.reveal().headers).toEqual({ "x-key": "secret-value" });
  expect(await openSelectionStore(workspace).get("default", "writer")).toEqual({ servers: ["s"] });
  expect(readdirSync(at("repo/.saddlery"))).toEqual(["settings.json"]);
  expect(readdirSync(at("home"))).toEqual([]);
});
