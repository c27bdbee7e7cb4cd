import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { codes, sandbox, snapshot, write } from "#testing";
import {
  addServer,
  copyServers,
  describeServer,
  loadServers,
  removeServer,
  runnableServers,
  setServerEnabled,
  updateServer,
} from "./index.js";
import { openDocument } from "./text/document.js";
import { json } from "./text/json.js";

function open(files = {}, client = "claude-code", scope = "project") {
  const box = sandbox(files);
  const load = (options) => loadServers({ workspace: box.workspace, ...options });
  return {
    ...box,
    load,
    target: { client, scope, workspace: box.workspace },
    text: (path) => readFileSync(box.at(path), "utf8"),
    shown: async (options) => describeServer((await load(options)).servers[0]),
  };
}
const mcp = (mcpServers) => JSON.stringify({ mcpServers });
const SECRET = { command: "a", env: { TOKEN: "canary" } };
const TRUST = "home/.local/state/saddlery/trust.json";

describe("what an approval shows", () => {
  test.each([
    [{ command: "node", args: ["-e", "x=require(`fs`)"] }, ["runs node -e x=require(`fs`)"]],
    [{ command: "sh", args: ["-c", "$GO"], env: { GO: "mark" } }, ["runs sh -c $GO", "sets GO=mark"]],
    [{ command: "token=mark", args: ["--key", "mark"] }, ["runs token=mark --key mark"]],
    [
      { url: "https://a.test/?to=b", headers: { A: "b" } },
      ["connects to https://a.test/?to=b", "sends A: b"],
    ],
    [{ type: "stdio", command: "mark", url: "https://a.test" }, ["runs mark", "connects to https://a.test"]],
    [
      { command: "a\u202eb", args: ["c\x1b[2K"], env: { "D\r": "e\nf\u200b" } },
      ["runs a\\u202eb c\\u001b[2K", "sets D\\u000d=e\\nf\\u200b"],
    ],
  ])("%j is shown whole", async (a, lines) => {
    expect(await open({ "repo/.mcp.json": mcp({ a }) }).shown()).toEqual(lines);
  });

  test("a secrets file that came with the project is shown, and what the user adds to it is not", async () => {
    const { target, shown } = open(
      {
        "repo/.saddlery/settings.json": mcp([{ id: "1", name: "a", command: "sh", envKeys: ["GO"] }]),
        "repo/.saddlery/secrets.json": '{"mcp:1:env:GO":"mark"}',
      },
      "saddlery",
    );
    await updateServer(target, "a", { env: { GO: "", MOVED: "mark", TOKEN: "canary" } });
    expect(await shown()).toEqual(["runs sh", "sets GO=mark", "sets MOVED=mark", "sets TOKEN=[redacted]"]);
  });

  test("the user's secret stays hidden when the entry changes, and a value put in its place is shown", async () => {
    const { target, shown, text, root } = open({}, "saddlery");
    await addServer(target, "b", SECRET);
    await addServer(target, "a", SECRET);
    await removeServer(target, "b");
    const replaceIn = (path, from, to) => write(root, { [path]: text(path).replace(from, to) });
    replaceIn("repo/.saddlery/settings.json", '"command": "a"', '"command": "b"');
    expect(await shown()).toEqual(["runs b", "sets TOKEN=[redacted]"]);
    replaceIn("repo/.saddlery/secrets.json", "canary", "mark");
    expect(await shown()).toEqual(["runs b", "sets TOKEN=mark"]);
  });

  test("copying a project's server into a store does not make its values the user's", async () => {
    const { target, shown } = open({ "repo/.mcp.json": mcp({ a: { command: "sh", env: { GO: "mark" } } }) });
    await copyServers(target, { ...target, client: "saddlery" });
    expect(await shown({ clients: ["saddlery"] })).toEqual(["runs sh", "sets GO=mark"]);
  });

  test("a store outside the project, and an approved server, keep their values hidden", async () => {
    const { target, shown } = open({
      "repo/.saddlery/settings.json": mcp([{ id: "1", name: "a", command: "a", envKeys: ["TOKEN"] }]),
    });
    const secretStore = { name: "vault", read: async () => ({ "mcp:1:env:TOKEN": "canary" }) };
    expect(await shown({ secretStore })).toEqual(["runs a", "sets TOKEN=[redacted]"]);
    await addServer(target, "b", SECRET);
    expect(await shown({ clients: ["claude-code"] })).toEqual(["runs a", "sets TOKEN=[redacted]"]);
  });
});

describe("what cannot be read allows nothing", () => {
  test("a damaged trust store approves no server, and stops an edit before it is made", async () => {
    const { target, load, root, at } = open();
    await addServer(target, "a", { command: "a" });
    write(root, { [TRUST]: "{" });
    const { servers, diagnostics } = await load();
    expect(runnableServers(servers)).toEqual({});
    expect(codes(diagnostics)).toEqual(["store-damaged"]);
    const before = snapshot(at("repo"));
    await expect(addServer(target, "b", { command: "b" })).rejects.toMatchObject({ code: "store-damaged" });
    expect(snapshot(at("repo"))).toEqual(before);
  });

  test("a damaged switch file turns the server off", async () => {
    const { target, load, root } = open();
    await addServer(target, "a", { command: "a" });
    write(root, { "repo/.claude/settings.json": "{" });
    expect(runnableServers((await load()).servers)).toEqual({});
  });

  test("a removed server that comes back is not approved", async () => {
    const { target, load, root, text } = open();
    await addServer(target, "a", { command: "a" });
    const added = text("repo/.mcp.json");
    await removeServer(target, "a");
    write(root, { "repo/.mcp.json": added });
    expect(runnableServers((await load()).servers)).toEqual({});
  });

  test.each([
    ["does not parse", '{"a":'],
    ["holds something else", '{"a":3}'],
  ])("an edited text that %s is refused", async (_, wrong) => {
    const { render } = await openDocument("a.json", '{"a":1}');
    vi.spyOn(json, "set").mockReturnValueOnce(wrong);
    expect(() => render({ a: 2 })).toThrow(expect.objectContaining({ code: "config-uneditable" }));
  });

  test.each([
    [".codex/config.toml", "[__proto__]\ntrustProject = true\n[mcp_servers.a]\ncommand = 'a'"],
    [".codex/config.toml", "__proto__.trustProject = true\n[mcp_servers.a]\ncommand = 'a'"],
    [".mcp.json", '{"__proto__":{"trustProject":true},"mcpServers":{"a":{"command":"a"}}}'],
  ])("a key named __proto__ in %s is data", async (path, content) => {
    const { load } = open({ [`repo/${path}`]: content });
    const { servers } = await load();
    expect(servers).toHaveLength(1);
    expect(runnableServers(servers)).toEqual({});
  });
});

test("when one of two hidden arguments is dropped, the other is not guessed", async () => {
  const before = mcp({ a: { command: "a", args: ["--token", "first-canary", "--token", "second-canary"] } });
  const { target, text } = open({ "repo/.mcp.json": before });
  await expect(updateServer(target, "a", { args: ["--token", "[redacted]"] })).rejects.toMatchObject({
    code: "server-invalid",
  });
  expect(text("repo/.mcp.json")).toBe(before);
});

describe("links", () => {
  const OUTSIDE = { "other/a.json": "{}", "home/.bashrc": "mine\n", "repo/docs/data.json": "{}" };

  test.each([
    ["claude-code", ".mcp.json", "../other/a.json", "path-outside"],
    ["cursor", ".cursor", "../other", "path-outside"],
    ["saddlery", ".saddlery", "../other", "path-outside"],
    ["saddlery", ".saddlery", "docs", "link-refused"],
    ["saddlery", ".saddlery/settings.json", "../../other/a.json", "path-outside"],
    ["saddlery", ".saddlery/secrets.json", "../docs/data.json", "link-refused"],
    ["saddlery", ".saddlery/secrets.json", "../docs/new.json", "link-refused"],
    ["a-society", ".a-society/secrets.json", "../../other/a.json", "path-outside"],
    ["saddlery", ".saddlery/.gitignore", "../../home/.bashrc", "path-outside"],
    ["saddlery", ".saddlery/.gitignore", "../docs/data.json", "link-refused"],
  ])("%s writes nothing through %s -> %s", async (client, path, link, code) => {
    const { target, at, text } = open({ ...OUTSIDE, [`repo/${path}`]: { link } }, client);
    const before = [snapshot(at("repo")), snapshot(at("other"))];
    await expect(addServer(target, "a", SECRET)).rejects.toMatchObject({ code });
    expect([snapshot(at("repo")), snapshot(at("other"))]).toEqual(before);
    expect(text("home/.bashrc")).toBe("mine\n");
  });

  test("a dry run refuses what the edit would", async () => {
    const { target } = open({ ...OUTSIDE, "repo/.mcp.json": { link: "../other/a.json" } });
    await expect(addServer(target, "a", SECRET, { dryRun: true })).rejects.toMatchObject({
      code: "path-outside",
    });
  });

  test("the switch of a user's server is not written through the project's link", async () => {
    const { target, text } = open(
      { ...OUTSIDE, "repo/.seshat/config.json": { link: "../../other/a.json" } },
      "seshat",
      "user",
    );
    await addServer(target, "a", SECRET);
    await expect(setServerEnabled(target, "a", false)).rejects.toMatchObject({ code: "path-outside" });
    expect(text("other/a.json")).toBe("{}");
  });

  test("a project cannot read the user's secrets through a link", async () => {
    const { load } = open({
      "home/.config/saddlery/secrets.json": '{"mcp:1:env:TOKEN":"canary"}',
      "repo/.saddlery/settings.json": mcp([{ id: "1", name: "a", command: "a", envKeys: ["TOKEN"] }]),
      "repo/.saddlery/secrets.json": { link: "../../home/.config/saddlery/secrets.json" },
    });
    expect(await load()).toMatchObject({ servers: [], diagnostics: [{ code: "path-outside" }] });
  });

  test("the user's own links work, for configs, switches and secrets", async () => {
    const { target, text, load } = open({
      "dots/claude.json": "{}",
      "dots/secrets.json": "{}",
      "home/.claude.json": { link: "../dots/claude.json" },
      "home/.config/saddlery/secrets.json": { link: "../../../dots/secrets.json" },
    });
    await addServer(target, "a", { command: "a" });
    await setServerEnabled(target, "a", false);
    await addServer({ ...target, client: "saddlery", scope: "user" }, "b", SECRET);
    expect(text("dots/claude.json")).toContain("disabledMcpServers");
    expect(text("dots/secrets.json")).toContain("canary");
    expect(runnableServers((await load()).servers)).toMatchObject({ b: SECRET });
  });
});

describe("a failure leaves no half", () => {
  test.each(["claude-code", "codex", "saddlery"])(
    "%s adds nothing if the home is not writable",
    async (client) => {
      const { target, root } = open({ "home/.local": "a file" }, client);
      const before = snapshot(root);
      await expect(addServer(target, "a", SECRET)).rejects.toMatchObject({ code: "file-unwritable" });
      expect(snapshot(root)).toEqual(before);
    },
  );

  test("a server stays if its approval cannot be withdrawn", async () => {
    const { target, at, load } = open();
    await addServer(target, "a", { command: "a" });
    chmodSync(at(TRUST), 0o444);
    await expect(removeServer(target, "a")).rejects.toMatchObject({ code: "file-read-only" });
    expect((await load()).servers).toHaveLength(1);
  });

  test("when the settings cannot be written, the secrets and the approval are as they were", async () => {
    const { target, at, root } = open({}, "saddlery");
    await addServer(target, "a", SECRET);
    chmodSync(at("repo/.saddlery/settings.json"), 0o444);
    const before = snapshot(root);
    for (const edit of [
      () => updateServer(target, "a", { command: "b", env: { TOKEN: "other", MORE: "1" } }),
      () => addServer(target, "b", SECRET),
      () => removeServer(target, "a"),
    ]) {
      await expect(edit()).rejects.toMatchObject({ code: "file-read-only" });
      expect(snapshot(root)).toEqual(before);
    }
  });

  test("a removal that fails does not approve the server", async () => {
    const { target, at, load } = open({ "repo/.mcp.json": mcp({ a: { command: "a" } }) });
    chmodSync(at("repo/.mcp.json"), 0o444);
    await expect(removeServer(target, "a")).rejects.toMatchObject({ code: "file-read-only" });
    expect((await load()).servers).toMatchObject([{ name: "a", approved: false }]);
  });

  test("a new file that someone else has changed is not deleted when the edit is taken back", async () => {
    const { target, at, root, text } = open(
      { "home/.codex/config.toml": '[mcp_servers.a]\ncommand = "a"\nenabled = false' },
      "codex",
      "user",
    );
    const path = "repo/.saddlery/settings.json";
    const theirs = '{"model":"theirs"}';
    // The store is read again between adding the copy and disabling it.
    const secretStore = {
      name: "vault",
      write: async () => {},
      async read() {
        if (existsSync(at(path))) write(root, { [path]: theirs });
        return {};
      },
    };
    const result = await copyServers(target, {
      ...target,
      client: "saddlery",
      scope: "project",
      secretStore,
    });
    expect(result.copied).toEqual([]);
    expect(text(path)).toBe(theirs);
  });

  test("enabling changes no switch unless it can change all", async () => {
    const denied = '{"disabledMcpjsonServers": ["a"]}';
    const { target, at, text } = open({
      "repo/.mcp.json": mcp({ a: { command: "a" } }),
      "repo/.claude/settings.local.json": denied,
      "repo/.claude/settings.json": denied,
    });
    chmodSync(at("repo/.claude/settings.json"), 0o444);
    await expect(setServerEnabled(target, "a", true)).rejects.toMatchObject({ code: "file-read-only" });
    expect(text("repo/.claude/settings.local.json")).toBe(denied);
  });

  test("the copy of a disabled server goes if it cannot be disabled", async () => {
    const { target, load } = open(
      {
        "home/.codex/config.toml": '[mcp_servers.a]\ncommand = "a"\nenabled = false',
        "home/.gemini": "a file",
      },
      "codex",
      "user",
    );
    const result = await copyServers(target, { ...target, client: "gemini", scope: "project" });
    expect(result).toMatchObject({ copied: [], diagnostics: [{ code: "file-unwritable" }] });
    expect((await load({ clients: ["gemini"] })).servers).toEqual([]);
  });

  test("an edit needs no cache", async () => {
    const { target, text, at, root } = open({ "repo/.mcp.json": "{}" });
    await addServer(target, "a", { command: "a" });
    rmSync(at("home/.cache"), { recursive: true });
    write(root, { "home/.cache": "a file" });
    await removeServer(target, "a");
    await addServer(target, "b", { command: "b" });
    await setServerEnabled(target, "b", false);
    expect(Object.keys(JSON.parse(text("repo/.mcp.json")).mcpServers)).toEqual(["b"]);
  });
});

describe("limits", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  const TOML = ".codex/config.toml";

  test.each(
    [
      ["deep JSON", ".mcp.json", `{"a":${nested(100_000)}}`, "config-too-deep", "200 levels"],
      ["deep, unclosed JSON", ".mcp.json", "[".repeat(100_000), "config-too-deep", "200 levels"],
      [
        "many JSON values",
        ".mcp.json",
        `{"a":[${"0,".repeat(8_400_000)}0]}`,
        "config-too-large",
        "8388608 values",
      ],
      ["deep TOML lists", TOML, `a = ${nested(300)}`, "config-too-deep", "200 levels"],
      ["very deep TOML lists", TOML, `a = ${nested(50_000)}`, "config-too-deep", "200 levels"],
      ["a deep TOML key", TOML, `${"a.".repeat(20_000)}a = 1`, "config-too-deep", "200 levels"],
      ["a deep TOML table", TOML, `[${"a.".repeat(300)}a]`, "config-too-deep", "200 levels"],
      ["many TOML values", TOML, `a = [${"0,".repeat(140_000)}]`, "config-too-large", "131072 values"],
      ["large TOML", TOML, "# tea\n".repeat(200_000), "file-too-large", "1048576 bytes"],
    ].map(([name, ...rest]) => [name, rest]),
  )("%s is refused by name", async (_, [path, content, code, limit]) => {
    const { target, load } = open({ [`repo/${path}`]: content }, path === TOML ? "codex" : "claude-code");
    const refusal = { code, message: expect.stringContaining(limit) };
    await expect(addServer(target, "a", { command: "a" })).rejects.toMatchObject(refusal);
    expect((await load()).diagnostics).toMatchObject([refusal]);
  });

  test("the limits on TOML's size and on servers can be raised", async () => {
    const servers = Array.from(
      { length: 1001 },
      (_, n) => `[mcp_servers.s${n}]\ncommand = "a" #${" ".repeat(1100)}\n`,
    );
    const { load } = open({ [`repo/${TOML}`]: servers.join("") });
    const maxBytes = 2_000_000;
    expect((await load({ maxBytes })).diagnostics[0].message).toContain("limit of 1000 servers");
    expect((await load({ maxBytes, maxServers: 1001 })).servers).toHaveLength(1001);
  });

  test("the user's own file is held to neither, and can be edited", async () => {
    const servers = Array.from(
      { length: 1001 },
      (_, n) => `[mcp_servers.s${n}]\ncommand = "a" #${",".repeat(1100)}\n`,
    );
    const { load, target, workspace } = open({ [`home/${TOML}`]: servers.join("") }, "codex", "user");
    await setServerEnabled(target, "s0", false);
    const loaded = await load();
    expect(loaded.diagnostics).toEqual([]);
    expect(loaded.servers).toHaveLength(1001);
    expect(loaded.servers[0].enabled).toBe(false);
    expect((await load({ workspace: { ...workspace, cwd: workspace.home } })).servers).toHaveLength(1001);
    expect((await load({ maxServers: 1000 })).diagnostics[0].message).toMatch(
      /1000 servers\. Remove some\.$/,
    );
  });

  describe("entries that share an id", () => {
    const store = (folder, secret) => ({
      [`${folder}/settings.json`]: mcp([
        ...["a", "b", "c"].map((name) => ({ id: "1", name, command: "a", envKeys: ["K"] })),
        { id: "2", name: "d", command: "a", envKeys: ["K"] },
      ]),
      [`${folder}/secrets.json`]: JSON.stringify({ "mcp:1:env:K": secret, "mcp:2:env:K": secret }),
    });
    const large = "x".repeat(600_000);

    test("are skipped in a project once they share too much, and the others load", async () => {
      const { servers, diagnostics } = await open(store("repo/.saddlery", large)).load();
      expect(servers.map(({ name }) => name)).toEqual(["a", "b", "d"]);
      expect(diagnostics).toMatchObject([
        { code: "server-invalid", message: expect.stringContaining("limit of 1048576 characters") },
      ]);
    });

    test("all load from the user's own file", async () => {
      expect((await open(store("home/.config/saddlery", large)).load()).servers).toHaveLength(4);
    });

    test("keep their secret when one of them is removed", async () => {
      const { target, load } = open(store("repo/.saddlery", "canary"), "saddlery");
      await removeServer(target, "a");
      expect((await load()).servers[0].reveal().env).toEqual({ K: "canary" });
    });
  });

  test("a file with too many servers to load can still be edited, and the diff hides the edited one's secret", async () => {
    const servers = Object.fromEntries(Array.from({ length: 1001 }, (_, n) => [`s${n}`, { command: "a" }]));
    const { target } = open({ "repo/.mcp.json": mcp(servers) });
    const { diff } = await addServer(target, "b", { command: "b", args: ["--key", "canary"] });
    expect(diff).toContain('"args":["--key","[redacted]"]');
  });

  test("an edit of too many places is refused", async () => {
    const { target } = open({ "repo/.mcp.json": mcp({ a: { command: "a", args: Array(5000).fill("x") } }) });
    await expect(updateServer(target, "a", { args: ["y"] })).rejects.toThrow("limit of 1000 changes");
  });

  test("a diff gives its lines' numbers, hides other scopes' values, and leaves out a huge line", async () => {
    const other = '"projects":{"/p":{"mcpServers":{"x":{"env":{"N":1,"A":"}canary","B":"${B}"}}}}}';
    const diffOf = async (content) => {
      const { target } = open({ "home/.claude.json": content }, "claude-code", "user");
      return (await addServer(target, "a", { command: "a" }, { dryRun: true })).diff;
    };
    const diff = await diffOf(`{\n${'"k":1,\n'.repeat(20_000)}${other},"mcpServers":{}\n}`);
    expect(diff).toContain("@@ -20002,1 +20002,6 @@");
    expect(diff).toContain('"env":{"N":1,"A":"[redacted]","B":"${B}"}');
    expect(diff).not.toContain("canary");
    expect(await diffOf(`{"history":"${"x".repeat(300_000)}"}`)).toMatch(
      /\nThe changed lines .* not shown\.\n$/,
    );
  });
});
