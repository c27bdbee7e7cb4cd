// Files as format version 1 wrote them. They must open in every later release: add samples, and never change these.

import { createHash } from "node:crypto";
import { fileTokenStore } from "@saddlery/mcp-client-pool";
import { loadServers } from "@saddlery/mcp-config";
import { fileSelectionStore } from "@saddlery/roles";
import { createCatalog } from "@saddlery/skills-core";
import { createSkillSession } from "@saddlery/skills-session";
import { loadSettings } from "@saddlery/workspace";
import { expect, test } from "vitest";
import { answerMcp, openPool, sandbox, serveHttp, write } from "#testing";

const SETTINGS = `{"version":1,"convention":"mew","skillDirs":["s"],"agentDirs":["a"],"mandatorySkills":["m"],"aliases":{"cha":"tea"},
"inlineSkills":[{"name":"tea","content":"Brew"}],"permissions":{"allow":["Read"],"deny":["Bash"]},"automation":{"skills":"auto"},
"model":"openai/a","models":["openai/a"],"disabledMcpServers":["web"],"mcpServers":[
{"id":"u1","name":"git","transport":"stdio","command":"x","args":["-e"],"timeoutMs":9000,"envKeys":["TOKEN"],"headerKeys":[],"toolNames":["log"]},
{"id":"u2","name":"web","transport":"http","url":"https://example.test","args":[],"oauth":{"clientId":"me"},"envKeys":[],"headerKeys":["X"],"oauthKeys":["clientSecret"],"toolNames":[]}]}`;
const SECRETS = '{"version":1,"mcp:u1:env:TOKEN":"t","mcp:u2:hdr:X":"x","mcp:u2:oauth:clientSecret":"s"}';
const TRUST = `{"version":1,"projects":{"ROOT":{"setting:permissions.allow":"fd3226ebfe0637690c23e8d6b13336b1efc88897a7368308ba8903904ab7133d","mcp-server:.saddlery/settings.json:git":"ec57ade91417db9f4291bcf3a09d78fab9bfcce40cd8bf80ada838c61b561a92","mcp-server:.mcp.json:plain":"45d4542e61407957f217d53af154e521105831792955f37af8d561945d05c3fa"}}}`;
const SELECTIONS =
  '{"version":1,"selections":{"[\\"ROOT\\",\\"flow\\",\\"cook\\"]":{"skills":["tea"],"servers":[]}}}';
const LOGIN =
  '{"version":1,"login":{"tokens":{"access_token":"stored-token","token_type":"Bearer"},"client":{"client_id":"c"},"port":4000}}';
const SESSION = '{"version":1,"turn":3,"active":[{"name":"tea","args":"green"}],"pinned":[]}';

test("settings, secrets, approvals and selections", async () => {
  const { workspace, at } = sandbox({
    "repo/.saddlery/settings.json": SETTINGS,
    "repo/.saddlery/secrets.json": SECRETS,
    "repo/.mcp.json": '{"mcpServers":{"plain":{"command":"p","args":["a"]}}}',
  });
  write(at("home/.local/state/saddlery"), {
    "trust.json": TRUST.replace("ROOT", at("repo")),
    "selections.json": SELECTIONS.replace("ROOT", at("repo")),
  });
  const { version, mcpServers, disabledMcpServers, ...expected } = JSON.parse(SETTINGS);
  expect((await loadSettings({ workspace })).project).toEqual({
    ...expected,
    skillDirs: [at("repo/s")],
    agentDirs: [at("repo/a")],
  });
  expect(
    (await loadServers({ workspace })).servers.map(({ enabled, approved, reveal }) => [
      enabled,
      approved,
      reveal(),
    ]),
  ).toEqual([
    [true, true, { transport: "stdio", command: "x", args: ["-e"], timeoutMs: 9000, env: { TOKEN: "t" } }],
    [
      false,
      false,
      {
        transport: "http",
        url: "https://example.test",
        headers: { X: "x" },
        oauth: { clientId: "me", clientSecret: "s" },
      },
    ],
    [true, true, { transport: "stdio", command: "p", args: ["a"] }],
  ]);
  expect(await fileSelectionStore(workspace).get("flow", "cook")).toEqual({ skills: ["tea"], servers: [] });
});

test("a login", async () => {
  const url = await serveHttp(({ headers }, response, body) =>
    answerMcp(response, body, headers.authorization),
  );
  const key = createHash("sha256").update(`["${url}",null]`).digest("hex").slice(0, 40);
  const { root } = sandbox({ [`${key}.json`]: LOGIN });
  expect(await openPool({ s: { url } }, { tokenStore: fileTokenStore(root) }).call("s__go")).toBe(
    "Bearer stored-token",
  );
});

test("a skill session's state", async () => {
  const catalog = await createCatalog({ sources: [] });
  catalog.addSkill({ name: "tea", content: "Brew $ARGUMENTS" });
  expect(await createSkillSession({ catalog, state: JSON.parse(SESSION) }).reinject()).toMatch(
    /turn="3".*\nBrew green/,
  );
});
