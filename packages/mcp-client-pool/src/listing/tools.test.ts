import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { codes, faulty, linesOf, officialServer, openPool, runProgram, sandbox, textOf } from "#testing";

describe("lists", () => {
  test.each([
    ["paged", "a b c d e", []],
    ["looping", "a b", ["tool-list-irregular", "tool-list-irregular"]],
    ["malformed", "a b c d e", ["tool-list-irregular", "tool-list-irregular"]],
  ])("a %s list gives every usable tool", async (fault, expected, diagnostics) => {
    const { pool, names, call } = openPool({ s: faulty(fault, { TOOLS: "a,b,c,d,e" }) });
    expect([
      (await names()).join(" ").replaceAll("s__", ""),
      codes(pool.diagnostics()),
      await call("s__b"),
    ]).toEqual([expected, diagnostics, "b"]);
  });

  test("exclude wins over include", async () => {
    const { names } = openPool({
      s: { ...faulty("", { TOOLS: "get_a,get_b,drop" }), includeTools: ["get_*"], excludeTools: ["get_b"] },
    });
    expect(await names()).toEqual(["s__get_a"]);
  });

  const long = "s".repeat(60);
  const awkward = {
    [long]: faulty("", { TOOLS: "read_one,read_two,a.b,a_b" }),
    a: faulty("", { TOOLS: `b__c,${"t".repeat(90)}` }),
    a__b: faulty("", { TOOLS: "c" }),
  };

  test("names are legal, distinct, independent of other servers, and routed back", async () => {
    const tools = await openPool(awkward).pool.tools();
    expect(
      new Set(tools.map(({ name }) => name).filter((name) => /^[A-Za-z][\w-]{0,63}$/.test(name))).size,
    ).toBe(7);
    for (const tool of tools) expect(textOf(await tool.call({}))).toBe(tool.origin.tool);
    expect((await openPool({ a__b: awkward.a__b }).pool.tools())[0].name).toBe(tools[6].name);
  });

  test("on request, names that do not fit are skipped with a notice", async () => {
    const { pool, names } = openPool({ a: awkward.a }, { unfitNames: "skip" });
    expect([await names(), codes(pool.diagnostics())]).toEqual([["a__b__c"], ["tool-skipped"]]);
  });
});

describe("variables and secrets", () => {
  test("variables expand once, inside strings, and a child gets only a safe base", async () => {
    const DIR = 'D:\\new\\"tea" ${K} $&';
    const box = sandbox({}, "repo", {
      DIR,
      K: "v",
      NODE: process.execPath,
      HTTPS_PROXY: "p",
      LC_ALL: "C",
      NODE_EXTRA_CA_CERTS: "",
      AWS_SECRET: "no",
    });
    const { pool, call } = openPool(
      { s: { ...faulty("${DIR} ${U:-x} $${K}", { A: "${K}-${U}" }), command: "${NODE}" } },
      {},
      box,
    );
    const { args, env, cwd } = JSON.parse(await call("s__context"));
    expect([args, cwd]).toEqual([[DIR, "x", "${K}"], box.workspace.cwd]);
    expect(Object.keys(env).sort()).toEqual([
      "A",
      "HOME",
      "HTTPS_PROXY",
      "LC_ALL",
      "NODE_EXTRA_CA_CERTS",
      "PATH",
    ]);
    expect([env.A, pool.diagnostics()]).toMatchObject([
      "v-",
      [{ code: "variable-unset", message: expect.stringMatching(/"s" uses \$\{U\} in env\.A/) }],
    ]);
  });

  test("no secret reaches a status, an event, a diagnostic or an error", async () => {
    const events = [];
    const servers = {
      a: faulty("dies --key canary-a", { POT: "canary-b", X: "${UNSET}" }),
      b: faulty("dies ${TOKEN}"),
      c: faulty("", { POT: "canary-c" }),
    };
    const { pool, call } = openPool(
      servers,
      { onStatus: (status) => events.push(status) },
      sandbox({}, "repo", { TOKEN: "canary-d" }),
    );
    expect(JSON.stringify([await call("c__leak"), pool.status(), pool.diagnostics(), events])).not.toContain(
      "canary",
    );
    expect(pool.status()[0]).toMatchObject({
      stderr: "cannot log in with [redacted] [redacted]",
      error: expect.stringContaining("${UNSET}"),
    });
  });
});

describe("cache", () => {
  async function warmed(config) {
    const box = sandbox({}, "repo", { TOKEN: "canary-1" });
    const servers = { s: { ...config, env: { LOG: box.at("log"), POT: "${TOKEN}" } } };
    const options = { cacheDir: box.at("cache") };
    const first = openPool(servers, options, box);
    const tools = JSON.stringify(await first.pool.tools());
    await first.pool.close();
    return {
      box,
      servers,
      options,
      tools,
      file: box.at(`cache/${readdirSync(box.at("cache"))[0]}`),
      starts: () => linesOf(box.at("log")).filter((line) => line.startsWith("start")).length,
    };
  }

  test("lists without starting, holds no secret, starts at the first call, and then refreshes", async () => {
    const { box, servers, options, tools, file, starts } = await warmed(faulty());
    const before = readFileSync(file, "utf8");
    expect([tools.includes("canary-1"), before.includes("canary")]).toEqual([true, false]);
    const { pool, call } = openPool(servers, options, box);
    expect([JSON.stringify(await pool.tools()), pool.status()[0].state, starts()]).toEqual([
      tools,
      "cached",
      1,
    ]);
    expect([await call("s__count"), starts(), readFileSync(file, "utf8") === before]).toEqual([
      "1",
      2,
      false,
    ]);
  });

  test("a cached start does not import the SDK", async () => {
    const { workspace, at } = sandbox();
    const run = async () =>
      JSON.parse(
        (
          await runProgram(
            "pool-host",
            [JSON.stringify({ servers: { s: faulty() }, cacheDir: at("cache") })],
            workspace,
          )
        ).stdout,
      );
    expect([await run(), await run()]).toMatchObject([
      { tools: 9, hasSdk: true },
      { tools: 9, hasSdk: false },
    ]);
  });

  test("another value of a variable, an old entry and a damaged one are misses", async () => {
    const { box, servers, options, file, starts } = await warmed(faulty());
    await openPool(servers, { ...options, workspace: { ...box.workspace, env: { TOKEN: "other" } } }).names();
    await openPool(servers, { ...options, cacheMaxAgeMs: 0 }, box).names();
    for (const damage of [readFileSync(file, "utf8").replace("echo", "ohce"), "{", "null"]) {
      writeFileSync(file, damage);
      expect(await openPool(servers, options, box).names()).toContain("s__echo");
    }
    expect(starts()).toBe(6);
  });

  test("remembers what a server speaks", async () => {
    const { box, servers, options } = await warmed({
      command: "node",
      args: [officialServer(), "stdio", "modern-only"],
    });
    const { pool, call } = openPool(servers, options, box);
    expect([pool.status()[0].protocol, await call("s__echo", { message: "hi" })]).toEqual(["modern", "hi"]);
  });
});
