import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync } from "node:fs";
import { buildSync } from "esbuild";
import { describe, expect, test, vi } from "vitest";
import { codes, sandbox, savedForms, write } from "#testing";
import {
  addServer,
  copyServers,
  fileSecretStore,
  loadServers,
  parseArgumentLines,
  parseRows,
  removeServer,
  runnableServers,
  setServerEnabled,
  updateServer,
} from "../index.js";

function open(files = {}, client = "claude-code", scope = "project") {
  const box = sandbox(files, "repo", { TEA_KEY: "canary-1" });
  return {
    ...box,
    target: { client, scope, workspace: box.workspace },
    text: (path) => readFileSync(box.at(path), "utf8"),
    mode: (path) => statSync(box.at(path)).mode & 0o777,
    servers: async (options) => (await loadServers({ workspace: box.workspace, ...options })).servers,
  };
}
const mcp = (mcpServers) => JSON.stringify({ mcpServers }, null, 2);
const B = { command: "b" };

describe("files", () => {
  test.each(["", " \n", "// mine"])("the empty file %j is a new one", async (content) => {
    const { target, text } = open({ "repo/.mcp.json": content });
    await addServer(target, "b", { url: "https://example.test" });
    expect(text("repo/.mcp.json").replace(content, "").trim()).toBe(
      mcp({ b: { type: "http", url: "https://example.test" } }),
    );
  });

  test.each([
    ["claude-code", ".mcp.json", '{"theme":"sand",\n  "a" 1}', "line 2, column 7"],
    ["codex", ".codex/config.toml", "a = 1\nb = = 2", "line 2, column 5"],
    ["claude-code", ".mcp.json", '{"mcpServers": []}', "must be an object"],
    ["saddlery", ".saddlery/settings.json", '{"version": 2}', "version 2"],
  ])("%s leaves a bad %s alone, and says why", async (client, path, content, cause) => {
    const { target, text, workspace } = open({ [`repo/${path}`]: content }, client);
    await expect(addServer(target, "b", B)).rejects.toThrow(cause);
    expect([text(`repo/${path}`), (await loadServers({ workspace })).diagnostics]).toMatchObject([
      content,
      [{ severity: "error", message: expect.stringContaining(cause) }],
    ]);
  });

  const CLEAN = mcp({ a: { command: "café “x”" } });
  test.each(Object.keys(savedForms(CLEAN)))(
    "a %s file reads clean, and keeps its bytes through an edit",
    async (form) => {
      const { target, at, servers } = open({ "repo/.mcp.json": savedForms(CLEAN)[form] });
      await addServer(target, "b", B);
      expect((await servers()).map(({ config }) => config.command)).toEqual(["café “x”", "b"]);
      await removeServer(target, "b");
      expect(readFileSync(at("repo/.mcp.json"))).toEqual(savedForms(CLEAN)[form]);
    },
  );

  test("links and modes are kept, and a new user file is private", async () => {
    const { target, at, mode, text } = open({
      "repo/dots/mcp.json": "{}",
      "repo/.mcp.json": { link: "dots/mcp.json" },
    });
    chmodSync(at("repo/dots/mcp.json"), 0o664);
    await addServer(target, "b", B);
    await addServer({ ...target, scope: "user" }, "b", B);
    expect([
      lstatSync(at("repo/.mcp.json")).isSymbolicLink(),
      text("repo/dots/mcp.json").includes('"b"'),
      mode("repo/dots/mcp.json"),
      mode("home/.claude.json"),
    ]).toEqual([true, true, 0o664, 0o600]);
  });

  test.each([
    ["bad name/..", B, "server-name-invalid"],
    ["a", {}, "server-invalid"],
    ["a", { command: "a", url: "https://a.test" }, "server-invalid"],
    ["a", { url: "ftp://a.test" }, "server-invalid"],
    ["a", { url: "https://a.test", env: { A: "b" } }, "server-invalid"],
    ["a", { command: "a", includeTools: ["x"] }, "config-unsupported"],
  ])("%s with %j is refused, and nothing is written", async (name, config, code) => {
    const { target, at } = open();
    await expect(addServer(target, name, config)).rejects.toMatchObject({ code });
    await expect(removeServer(target, name)).rejects.toMatchObject({ code: "server-not-found" });
    expect([readdirSync(at("repo")), readdirSync(at("home"))]).toEqual([[".git"], []]);
  });

  test("a dry run gives the diff, without secrets, and writes nothing", async () => {
    const original = JSON.stringify({
      mcpServers: { a: { command: "a", env: { KEY: "${TEA_KEY}", POT: "canary-2" } } },
    });
    const { target, text, at } = open({ "repo/.mcp.json": original });
    const result = await addServer(target, "b", { command: "b", env: { POT: "canary-3" } }, { dryRun: true });
    expect([result.diff, codes(result.diagnostics)]).toEqual([
      expect.stringMatching(/\n\+.*\$\{TEA_KEY\}.*"b":/),
      ["secret-in-shared-file"],
    ]);
    expect([
      JSON.stringify(result).includes("canary"),
      text("repo/.mcp.json"),
      readdirSync(at("home")),
    ]).toEqual([false, original, []]);
  });

  test("an update to a URL takes out the command and its sub-table, and keeps the switch and what it does not know", async () => {
    const { target, text } = open(
      {
        "repo/.codex/config.toml":
          '# mine\n[mcp_servers.a]\ncommand = "a"\nargs = []\nenabled = false # why\nwait = 5\n\n[mcp_servers.a.env]\nK = "v"\n',
      },
      "codex",
    );
    await updateServer(target, "a", { url: "http://127.0.0.1:1/mcp" });
    expect(text("repo/.codex/config.toml")).toBe(
      '# mine\n[mcp_servers.a]\nenabled = false # why\nwait = 5\nurl = "http://127.0.0.1:1/mcp"\n',
    );
  });

  test("a listing's hidden values, sent back, keep the real ones", async () => {
    const config = {
      transport: "stdio",
      command: "a",
      args: ["--key", "canary-4"],
      env: { POT: "canary-5" },
    };
    const { target, servers } = open({ "repo/.mcp.json": mcp({ a: config }) });
    const [listed] = await servers();
    expect(JSON.stringify(listed)).not.toContain("canary");
    await updateServer(target, "a", { ...listed.config, env: { ...listed.config.env, NEW: "1" } });
    expect((await servers())[0].reveal()).toEqual({ ...config, env: { POT: "canary-5", NEW: "1" } });
    await expect(addServer(target, "b", listed.config)).rejects.toThrow("hidden for display");
  });

  test("50 processes add at once, some killed midway: every acknowledged server is there, and every read parses", {
    timeout: 180_000,
  }, async () => {
    const { at, workspace, text, servers, target } = open({ "repo/.mcp.json": mcp({}) });
    // A process marked to die kills itself just before its rename, with the lock held.
    const contents = `import fs from "node:fs"; import { addServer } from "../index.ts";
      const [name, fate] = process.argv.slice(2), rename = fs.renameSync;
      fs.renameSync = (from, to) => fate === "die" && to.endsWith(".mcp.json") ? process.kill(process.pid, "SIGKILL") : rename(from, to);
      addServer({ scope: "project", workspace: ${JSON.stringify(workspace)} }, name, { command: name });`;
    buildSync({
      stdin: { contents, resolveDir: import.meta.dirname },
      bundle: true,
      platform: "node",
      mainFields: ["module", "main"],
      outfile: at("add.cjs"),
    });
    const reads = [];
    const reader = setInterval(() => reads.push(text("repo/.mcp.json")), 1);
    const exits = await Promise.all(
      Array.from({ length: 50 }, (_, n) =>
        once(
          spawn(process.execPath, [at("add.cjs"), `s${n}`, n % 7 === 3 ? "die" : "live"], {
            env: workspace.env,
          }),
          "exit",
        ),
      ),
    );
    clearInterval(reader);
    const acknowledged = exits.flatMap(([status], n) => (status === 0 ? `s${n}` : []));
    expect([acknowledged.length, exits.filter(([, signal]) => signal === "SIGKILL").length]).toEqual([43, 7]);
    expect(Object.keys(runnableServers(await servers())).sort()).toEqual(acknowledged.sort());
    expect(
      new Set(reads.map((read) => Object.keys(JSON.parse(read).mcpServers).length)).size,
    ).toBeGreaterThan(5);
    await addServer(target, "after", B);
  });
});

describe("approval", () => {
  const cloned = {
    "repo/.mcp.json": mcp({ a: { command: "a" } }),
    "repo/.claude/settings.json": '{"enableAllProjectMcpServers": true}',
  };

  test("only adding approves: not enabling, updating, copying or the project's own word", async () => {
    const { target, servers } = open(cloned);
    await setServerEnabled(target, "a", false);
    await setServerEnabled(target, "a", true);
    await updateServer(target, "a", { args: ["x"] });
    await copyServers(target, { ...target, client: "saddlery" });
    expect(codes((await copyServers(target, { ...target, scope: "user" })).diagnostics)).toEqual([
      "needs-approval",
    ]);
    const verify = vi.fn();
    await expect(updateServer(target, "a", { args: [] }, { verify })).rejects.toMatchObject({
      code: "needs-approval",
    });
    await addServer(target, "b", B);
    expect([verify.mock.calls, await servers()]).toMatchObject([
      [],
      [
        { client: "saddlery", approved: false, shadows: [{ client: "claude-code", approved: false }] },
        { approved: true },
      ],
    ]);
  });

  test("a changed secret asks again", async () => {
    const { target, servers, at, text } = open({}, "saddlery");
    await addServer(target, "a", { command: "a", env: { NODE_OPTIONS: "safe" } });
    write(at("repo"), {
      ".saddlery/secrets.json": text("repo/.saddlery/secrets.json").replace("safe", "evil"),
    });
    expect(runnableServers(await servers())).toEqual({});
  });

  test("a server is stored only once it is verified", async () => {
    const { target, text, at } = open({}, "a-society");
    const failing = addServer(
      target,
      "a",
      { command: "a", env: { K: "canary-6" } },
      { verify: () => Promise.reject(new Error("bad canary-6")) },
    );
    await expect(failing).rejects.toMatchObject({
      code: "verify-failed",
      message: '"a" was not saved. bad [redacted]',
    });
    expect(existsSync(at("repo/.a-society"))).toBe(false);
    await addServer(target, "a", B, { verify: async () => ["log"] });
    expect(JSON.parse(text("repo/.a-society/settings.json")).mcpServers[0].toolNames).toEqual(["log"]);
  });
});

describe("stores", () => {
  test.each(["a-society", "saddlery"])(
    "%s keeps values apart, private and out of git, and removes them",
    async (client) => {
      const [settings, secrets] = ["settings", "secrets"].map((name) => `repo/.${client}/${name}.json`);
      const { target, text, mode, at, workspace, servers } = open(
        { [settings]: '{"version":1,"models":[1]}', [secrets]: '{"model:1":"theirs"}' },
        client,
      );
      await addServer(target, "git", {
        command: "x",
        args: ["-e", "A", "-e", "B"],
        env: { TOKEN: "canary-7" },
      });
      const [{ id }] = JSON.parse(text(settings)).mcpServers;
      expect(JSON.parse(text(settings))).toEqual({
        version: 1,
        models: [1],
        mcpServers: [
          {
            id,
            name: "git",
            transport: "stdio",
            command: "x",
            args: ["-e", "A", "-e", "B"],
            envKeys: ["TOKEN"],
            headerKeys: [],
            toolNames: [],
          },
        ],
      });
      expect([JSON.parse(text(secrets)), mode(settings), mode(secrets)]).toMatchObject([
        { "model:1": "theirs", [`mcp:${id}:env:TOKEN`]: "canary-7" },
        0o600,
        0o600,
      ]);
      const git = (...args) =>
        execFileSync("git", args, { cwd: at("repo"), env: workspace.env, encoding: "utf8", stdio: "pipe" });
      expect(git("init", "-q") + git("ls-files", "--others", "--exclude-standard")).toBe(
        `.${client}/.gitignore\n.${client}/settings.json\n`,
      );

      chmodSync(at(secrets), 0o644);
      await updateServer(target, "git", { env: { TOKEN: "" } });
      expect([(await servers())[0].reveal().env, mode(secrets)]).toEqual([{ TOKEN: "canary-7" }, 0o600]);
      await removeServer(target, "git");
      expect(Object.keys(JSON.parse(text(secrets))).filter((key) => key !== "version")).toEqual(["model:1"]);
    },
  );

  test("A-Society takes only its own names and transports", async () => {
    const { target } = open({}, "a-society");
    await expect(addServer(target, "My_Git", B)).rejects.toThrow("32 lowercase");
    await expect(addServer(target, "a", { transport: "sse", url: "https://a.test" })).rejects.toThrow(
      "stdio and http",
    );
    await expect(addServer({ ...target, scope: "user" }, "a", B)).rejects.toMatchObject({
      code: "scope-unsupported",
    });
  });

  test.each([1, 2])("a crash after write %i of the secrets leaves a whole server", async (crashAt) => {
    const { target, servers } = open({}, "saddlery");
    await addServer(target, "a", { command: "old", env: { OLD: "1" } });
    const files = fileSecretStore();
    let writes = 0;
    const crash = async (...args) => {
      if (++writes === 1) await files.write(...args);
      if (writes === crashAt) throw new Error("crash");
    };
    await expect(
      updateServer({ ...target, secretStore: { ...files, write: crash } }, "a", {
        command: "new",
        env: { NEW: "2" },
      }),
    ).rejects.toThrow("crash");
    expect((await servers())[0].reveal()).toEqual({
      transport: "stdio",
      ...(crashAt === 1 ? { command: "old", env: { OLD: "1" } } : { command: "new", env: { NEW: "2" } }),
    });
  });

  test("secrets can live elsewhere", async () => {
    const vault = {};
    const secretStore = {
      name: "vault",
      read: async () => vault,
      write: async (_, changes) => void Object.assign(vault, changes),
    };
    const { target, servers, at } = open({}, "saddlery");
    const config = { transport: "http", url: "https://a.test", oauth: { clientId: "me", clientSecret: "s" } };
    await addServer({ ...target, secretStore }, "a", config);
    expect([
      Object.values(vault),
      readdirSync(at("repo/.saddlery")),
      (await servers({ secretStore }))[0].reveal(),
    ]).toEqual([["s"], ["settings.json"], config]);
  });

  test("rows and argument lines", () => {
    expect(
      parseRows('A=b=c\r\n\n# note\nAuthorization: Bearer x=\nURL=https://a\nexport Q="a b"\nE='),
    ).toEqual({ A: "b=c", Authorization: "Bearer x=", URL: "https://a", Q: "a b", E: "" });
    expect(() => parseRows("A=1\ncanary")).toThrow(/^Row 2 is not KEY=value or KEY: value\.$/);
    expect(parseArgumentLines("-e\nA b\r\n\n-e\n")).toEqual(["-e", "A b", "-e"]);
  });
});

test.each(["saddlery", "codex", "gemini"])(
  "a limit of Infinity is refused for %s, with the cause",
  async (client) => {
    const { target } = open({});
    const saving = addServer({ ...target, client }, "a", {
      command: "a",
      timeoutMs: Number.POSITIVE_INFINITY,
    });
    await expect(saving).rejects.toThrow('cannot hold Infinity, so give "timeoutMs" a large number');
  },
);
