import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { addServer, copyServers, loadServers, openSecretStore, removeServer } from "@saddlery/mcp-config";
import { openSelectionStore } from "@saddlery/roles";
import { currentWorkspace, loadSettings, openTrustStore } from "@saddlery/workspace";
import { memoryFileSystem, memoryStore } from "@saddlery/workspace/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { answerMcp, codes, sandbox, serveHttp, skillFile, textOf } from "#testing";
import { createHost } from "./index.js";

const ALLOW = JSON.stringify({ permissions: { allow: ["run"] } });
const commands = (...names) =>
  JSON.stringify({ mcpServers: Object.fromEntries(names.map((name) => [name, { command: name }])) });

async function open(workspace, options = {}) {
  const host = await createHost({ workspace, ...options });
  onTestFinished(() => host.close());
  return host;
}

async function approveAll(workspace) {
  const { servers } = await loadServers({ workspace });
  const { requests } = await loadSettings({ workspace });
  await openTrustStore(workspace).approve([
    ...servers.map((server) => server.approval()),
    ...requests.map(({ approval }) => approval),
  ]);
}

/** Records each path that is given to `node:fs`, and each variable that a package reads, until it is stopped. */
function watchBackend() {
  const touched = { paths: [], variables: [] };
  const restorers = [];
  for (const module of [fs, fs.promises]) {
    for (const name of Object.keys(module).filter((key) => /^[a-z]/.test(key))) {
      const original = module[name];
      if (typeof original !== "function") continue;
      module[name] = new Proxy(original, {
        apply(target, self, args) {
          if (typeof args[0] === "string") touched.paths.push(args[0]);
          return Reflect.apply(target, self, args);
        },
      });
      restorers.push(() => Object.assign(module, { [name]: original }));
    }
  }
  const { env } = process;
  const note = (name) => {
    const caller = new Error().stack.split("\n")[3];
    if (/packages\/[^/]+\/src\//.test(caller)) touched.variables.push(name);
  };
  process.env = new Proxy(env, {
    get(target, name) {
      note(name);
      return target[name];
    },
    ownKeys(target) {
      note("*");
      return Reflect.ownKeys(target);
    },
  });
  syncBuiltinESMExports();
  const stop = () => {
    process.env = env;
    for (const restore of restorers) restore();
    syncBuiltinESMExports();
    // Node reads the packages that are loaded on first use.
    return { ...touched, paths: touched.paths.filter((path) => !/node_modules|package\.json$/.test(path)) };
  };
  onTestFinished(() => void stop());
  return stop;
}

describe("a workspace with its own fs, store and env", () => {
  test("touches nothing of the backend's", async () => {
    const url = await serveHttp(({ headers }, response, body) =>
      answerMcp(response, body, `${headers["x-key"]}, ${headers["x-own"]}, [${headers["x-backend"]}]`),
    );
    vi.stubEnv("BACKEND_KEY", "the backend's");
    onTestFinished(() => void vi.unstubAllEnvs());
    // The tenant's paths exist on the backend's disk too.
    const { workspace: local, at } = sandbox({
      "repo/AGENTS.md": "Backend rules",
      "home/.claude/skills/backend/SKILL.md": skillFile("backend"),
    });
    const settingsPath = at("repo/.saddlery/settings.json");
    const server = {
      id: "1",
      name: "s",
      transport: "http",
      url,
      headerKeys: ["x-key", "x-own", "x-backend"],
    };
    const files = memoryFileSystem({
      [at("repo/.git/")]: "",
      [at("repo/AGENTS.md")]: "Tenant rules",
      [at("repo/.agents/skills/own/SKILL.md")]: skillFile("own", "Own body"),
      [at("repo/.claude/agents/writer.md")]: "---\nname: writer\n---\nRole",
      [settingsPath]: JSON.stringify({ mcpServers: [server], permissions: { allow: ["mcp__s"] } }),
    });
    const store = memoryStore();
    const update = vi.spyOn(store, "update");
    const workspace = { cwd: local.cwd, home: local.home, env: { OWN: "own" }, fs: files, store };

    const stopWatching = watchBackend();
    await openSecretStore(workspace).write(settingsPath, {
      "mcp:1:hdr:x-key": "stored",
      "mcp:1:hdr:x-own": `\${OWN}`,
      "mcp:1:hdr:x-backend": `a\${BACKEND_KEY}`,
    });
    const host = await open(workspace, {
      automation: { skills: "manual" },
      askSelection: () => ({ skills: ["own"] }),
      poolOptions: { graceMs: 30_000 },
    });
    expect(host.servers()).toMatchObject([{ name: "s", approved: false }]);
    await approveAll(workspace);
    await host.refresh();
    const session = await host.createSession({ role: "writer" });
    const prompt = await session.systemPrompt();
    const skill = textOf(await session.tool("skill", { name: "own" }));
    const answer = textOf(await session.tool("mcp__s__go", {}));
    await session.onFileTouched(at("repo/src/a.ts"));
    await host.close();

    expect(stopWatching()).toEqual({ paths: [], variables: [] });
    expect(prompt).toContain("Tenant rules");
    expect(prompt).not.toMatch(/backend/i);
    expect(skill).toContain("Own body");
    expect(answer).toBe("stored, own, [a]");
    const kinds = update.mock.calls.map(([key]) => key.split(":")[0]);
    expect(new Set(kinds)).toEqual(new Set(["secrets", "approvals", "selections", "tools"]));
  });

  test("unlike a local one, whose reads the same watch sees", async () => {
    const { workspace, at } = sandbox();
    const stopWatching = watchBackend();
    await open(currentWorkspace({ cwd: workspace.cwd, home: workspace.home }));
    const { paths, variables } = stopWatching();
    expect(paths).toContain(at("home/.config/saddlery/settings.json"));
    expect(variables).toContain("*");
  });
});

describe("approvals", () => {
  const project = () =>
    sandbox({ "repo/.mcp.json": commands("a", "b", "c"), "repo/.saddlery/settings.json": ALLOW });

  async function standing(workspace) {
    const host = await open(workspace);
    return {
      servers: host.pool.status().length,
      run: (await host.policy.check("run", {})).decision,
      errors: [...new Set(codes(host.diagnostics().filter(({ severity }) => severity === "error")))],
    };
  }
  const NOTHING = { servers: 0, run: "ask", errors: [] };

  test("hold for one store, until they are withdrawn", async () => {
    const { workspace: local, at } = project();
    const workspace = { ...local, store: memoryStore() };
    await approveAll(workspace);
    expect(await standing(workspace)).toEqual({ servers: 3, run: "allow", errors: [] });
    expect(await standing({ ...local, store: memoryStore() })).toEqual(NOTHING);
    expect(await standing({ ...project().workspace, store: workspace.store })).toEqual(NOTHING);
    expect(fs.readdirSync(at("home"))).toEqual([]);
    expect(await openTrustStore(workspace).revoke()).toHaveLength(4);
    expect(await standing(workspace)).toEqual(NOTHING);
  });

  test.each([
    ["fails", () => Promise.reject(new Error("Down")), "store-failed"],
    ["hangs", () => new Promise(() => {}), "store-timeout"],
    ["is newer", async () => ({ version: 2 }), "store-too-new"],
    ["is damaged", async () => true, "store-damaged"],
  ])("count for nothing if the store %s, whatever the home folder holds", async (_, get, code) => {
    const { workspace } = project();
    await approveAll(workspace);
    const store = { ...memoryStore(), timeoutMs: 20, get };
    expect(await standing({ ...workspace, store })).toEqual({ ...NOTHING, errors: [code] });
  });

  test("are read again by themselves once the store is back", async () => {
    const workspace = { ...project().workspace, store: memoryStore() };
    await approveAll(workspace);
    const get = vi.spyOn(workspace.store, "get").mockRejectedValue(new Error("Down"));
    const host = await open(workspace, { watch: false });
    expect(host.pool.status()).toEqual([]);
    get.mockRestore();
    await expect.poll(() => host.pool.status()).toHaveLength(3);
  });

  test("a store that hangs is waited for once in a load", async () => {
    const get = vi.fn(() => new Promise(() => {}));
    await loadServers({
      workspace: { ...project().workspace, store: { ...memoryStore(), timeoutMs: 20, get } },
    });
    expect(get).toHaveBeenCalledTimes(1);
  });
});

describe("secrets", () => {
  function target(files) {
    const { workspace, at } = sandbox(files);
    return { at, client: "saddlery", scope: "project", workspace: { ...workspace, store: memoryStore() } };
  }
  const config = { command: "run", env: { TOKEN: "secret-value" } };

  test("are written to the store and to no file, and go with their server", async () => {
    const own = target();
    const key = `secrets:${own.at("repo/.saddlery/settings.json")}`;
    await addServer(own, "s", config);
    const [server] = (await open(own.workspace)).servers();
    expect(server.approved).toBe(true);
    expect(server.reveal()).toMatchObject(config);
    expect(server.review().env).toEqual({ TOKEN: "[redacted]" });
    expect(fs.readdirSync(own.at("repo/.saddlery"))).toEqual(["settings.json"]);
    expect(fs.readdirSync(own.at("home"))).toEqual([]);
    expect(JSON.stringify(await own.workspace.store.get(key))).toContain("secret-value");
    await removeServer(own, "s");
    expect(await own.workspace.store.get(key)).toBeUndefined();
  });

  test("that were copied from a project's file are shown to whoever approves them", async () => {
    const own = target({ "repo/.mcp.json": JSON.stringify({ mcpServers: { s: config } }) });
    await copyServers({ ...own, client: "claude-code" }, own);
    const { servers } = await loadServers({ workspace: own.workspace, clients: ["saddlery"] });
    expect(servers[0].approved).toBe(false);
    expect(servers[0].review().env).toEqual(config.env);
  });

  test("go to a secretStore if one is given", async () => {
    const own = target();
    const secretStore = openSecretStore({ ...own.workspace, store: memoryStore() });
    await addServer({ ...own, secretStore }, "s", config);
    const path = own.at("repo/.saddlery/settings.json");
    expect(Object.values(await secretStore.read(path))).toEqual(["secret-value"]);
    expect(await openSecretStore(own.workspace).read(path)).toEqual({});
  });

  test("that cannot be stored leave the settings unwritten", async () => {
    const own = target();
    own.workspace.store.update = () => Promise.reject(new Error("Down"));
    await expect(addServer(own, "s", config)).rejects.toMatchObject({ code: "store-failed" });
    expect(fs.existsSync(own.at("repo/.saddlery/settings.json"))).toBe(false);
  });
});

test("selections outlast a host, and a selectionStore wins", async () => {
  const { workspace: local, at } = sandbox({
    "repo/.agents/skills/a/SKILL.md": skillFile("a"),
    "repo/.claude/agents/writer.md": "---\nname: writer\n---\nRole",
  });
  const workspace = { ...local, store: memoryStore() };
  const askSelection = vi.fn(() => ({ skills: ["a"] }));
  const start = async (options) => {
    const host = await open(workspace, { automation: { skills: "manual" }, askSelection, ...options });
    await host.createSession({ role: "writer" });
  };
  await start();
  await start();
  expect(askSelection).toHaveBeenCalledTimes(1);
  expect(await openSelectionStore(workspace).get("default", "writer")).toEqual({ skills: ["a"] });
  await start({ selectionStore: openSelectionStore({ ...local, store: memoryStore() }) });
  expect(askSelection).toHaveBeenCalledTimes(2);
  expect(fs.readdirSync(at("home"))).toEqual([]);
});
