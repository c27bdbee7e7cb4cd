import { describe, expect, test, vi } from "vitest";
import {
  answerMcp,
  codes,
  freePort,
  officialServer,
  openPool,
  realServer,
  runHttpServer,
  sandbox,
  serveHttp,
  skillServer,
} from "#testing";

/** An HTTP server whose answer to `method` is what `answer` makes of the params: a result, or an error's code. */
async function answering(method, answer) {
  const seen = [];
  const origin = await serveHttp((_request, response, body) => {
    const message = JSON.parse(body || "{}");
    if (message.method !== method) return answerMcp(response, body);
    seen.push(message.params);
    const outcome = answer(message.params ?? {});
    const reply =
      typeof outcome === "number"
        ? { error: { code: outcome, message: "No, hunter2-secret" } }
        : { result: outcome };
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ jsonrpc: "2.0", id: message.id, ...reply }));
  });
  return { config: { url: origin, protocol: "legacy", headers: { "x-api-key": "hunter2-secret" } }, seen };
}
const page = (name, more) => ({ tools: name ? [{ name, inputSchema: { type: "object" } }] : [], ...more });

/** The same in the newer protocol, with a result for each method. `seen` has the headers of each call. */
async function modern(capabilities, results) {
  const seen = [];
  const url = await serveHttp(({ headers }, response, body) => {
    const { id, method } = JSON.parse(body);
    if (method === "tools/call") seen.push(headers);
    const given = results[method] ?? { supportedVersions: ["2026-07-28"], capabilities };
    const result = { resultType: "complete", ttlMs: 3_600_000, cacheScope: "private", ...given };
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  });
  return { config: { url, protocol: "modern" }, seen };
}

describe("an empty cursor", () => {
  test.each([
    ["leads to the next page", page("b"), ["s__a", "s__b"]],
    ["ends the list if the server starts over", page("a", { nextCursor: "" }), ["s__a"]],
    ["ends the list if the server has only empty pages", page(undefined, { nextCursor: "" }), ["s__a"]],
    ["ends the list if the server refuses it", -32602, ["s__a"]],
    ["ends the list if the server refuses it with its own code", -32000, ["s__a"]],
    ["ends the list if the server refuses it with a positive code", 1, ["s__a"]],
  ])("%s", async (_, second, expected) => {
    const { config } = await answering("tools/list", ({ cursor }) =>
      cursor === "" ? second : page("a", { nextCursor: "" }),
    );
    const { names, pool } = openPool({ s: config });
    expect([await names(), pool.diagnostics()]).toEqual([expected, []]);
  });

  test("whose page never comes does not pass for the end of the list", async () => {
    const url = await serveHttp((_request, response, body) => {
      const { id, method, params } = JSON.parse(body || "{}");
      if (method !== "tools/list") return answerMcp(response, body);
      if (params?.cursor === "") return response.destroy();
      response
        .writeHead(200, { "content-type": "application/json" })
        .end(JSON.stringify({ jsonrpc: "2.0", id, result: page("a", { nextCursor: "" }) }));
    });
    const { pool } = openPool({ s: { url, protocol: "legacy" } });
    await pool.settled();
    expect(pool.status()).toMatchObject([{ state: "failed" }]);
  });

  test("from a model gives the first page of resources if the server refuses it", async () => {
    const url = await serveHttp((_request, response, body) => {
      const { id, method, params } = JSON.parse(body);
      const given =
        method === "server/discover"
          ? { supportedVersions: ["2026-07-28"], capabilities: { resources: {} } }
          : { resources: [{ name: "jam", uri: "pantry://jam" }] };
      const reply =
        params.cursor === ""
          ? { error: { code: -32602, message: "No" } }
          : { result: { resultType: "complete", ttlMs: 0, cacheScope: "private", ...given } };
      response
        .writeHead(200, { "content-type": "application/json" })
        .end(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
    });
    const { call } = openPool({ s: { url, protocol: "modern" } });
    expect(await call("s__list_resources", { cursor: "" })).toContain("pantry://jam");
  });

  test("at the end of several pages repeats none", async () => {
    const { config } = await answering("tools/list", ({ cursor }) =>
      cursor ? page("b", { nextCursor: "" }) : page("a", { nextCursor: "2" }),
    );
    const { names, pool } = openPool({ s: config });
    expect([await names(), pool.diagnostics()]).toEqual([["s__a", "s__b"], []]);
  });
});

describe("ttlMs", () => {
  test.each([
    [0, 0, 2],
    [60_000, 0, 1],
    [60_000, 61_000, 2],
    [undefined, 61_000, 1],
    [1e12, 25 * 3_600_000, 2],
  ])("of %s, read %s ms later, has the list fetched %s times", async (ttlMs, laterMs, fetches) => {
    const box = sandbox();
    const { config, seen } = await answering("tools/list", () => page("a", { ttlMs }));
    await openPool({ s: config }, { cacheDir: box.at("cache") }, box).names();
    const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + laterMs);
    const { names } = openPool({ s: config }, { cacheDir: box.at("cache") }, box);
    now.mockRestore();
    expect([await names(), seen.length]).toEqual([["s__a"], fetches]);
  });

  test("is the shortest of a list's pages", async () => {
    const box = sandbox();
    const { config, seen } = await answering("tools/list", ({ cursor }) =>
      cursor ? page("b", { ttlMs: 60_000 }) : page("a", { ttlMs: 0, nextCursor: "2" }),
    );
    for (const _ of [1, 2]) await openPool({ s: config }, { cacheDir: box.at("cache") }, box).names();
    expect(seen).toHaveLength(4);
  });

  test("of a list of skills counts too, in the newer protocol", async () => {
    const box = sandbox();
    const results = { "tools/list": page("a"), "skills/list": { skills: [], ttlMs: 0 } };
    const extensions = { "io.modelcontextprotocol/skills": {} };
    const { config } = await modern({ tools: {}, extensions }, results);
    const names = () => openPool({ s: config }, { cacheDir: box.at("cache") }, box).names();
    await names();
    results["tools/list"] = page("b");
    expect(await names()).toEqual(["s__b"]);
  });

  test("that is counted down leaves the tools as they are", async () => {
    let ttlMs = 60_000;
    const { config, seen } = await answering("tools/list", () => page("a", { ttlMs: ttlMs-- }));
    const { pool } = openPool({ s: config });
    const [before] = await pool.tools();
    await pool.login("s", () => {});
    expect(seen).toHaveLength(2);
    expect((await pool.tools())[0]).toBe(before);
  });
});

describe("the list of skills", () => {
  test.each([
    ["hang", 2],
    [-32603, 2],
    [-32601, 1],
  ])("that fails with %s costs no tool, and two pools start the server %s times", async (failure, starts) => {
    const box = sandbox();
    const docs = skillServer([{ at: "jam" }], { failures: { "skills/list": failure } });
    for (const _ of [1, 2]) {
      const { names, pool } = openPool(
        { docs: { ...docs.config, startupTimeoutMs: 4000 } },
        { cacheDir: box.at("cache") },
        box,
      );
      expect(await names()).toContain("docs__announce");
      expect(codes(pool.diagnostics())).toEqual(["skill-list-failed"]);
    }
    expect(docs.log("start")).toHaveLength(starts);
  });

  test("loses only an entry that is too deep, and is withdrawn if the server no longer has the method", async () => {
    const deep = (entry) => ({ ...entry, more: JSON.parse(`${"[".repeat(300)}${"]".repeat(300)}`) });
    const docs = skillServer([{ at: "deep", edit: deep }, { at: "jam" }]);
    const { pool, call } = openPool({ docs: docs.config });
    await pool.settled();
    expect([pool.skills()[0].entries.length, codes(pool.diagnostics())]).toEqual([
      1,
      ["skill-list-irregular"],
    ]);
    docs.offer([], { failures: { "skills/list": -32601 } });
    await call("docs__announce");
    await expect.poll(() => pool.skills()[0].entries).toEqual([]);
  });

  test("that never comes holds up neither the tools nor a call", async () => {
    const docs = skillServer([{ at: "jam" }], { failures: { "skills/list": "hang" } });
    const { pool, call } = openPool({ docs: { ...docs.config, startupTimeoutMs: 600_000 } }, { graceMs: 0 });
    await pool.awaitTool("mcp__docs__announce");
    expect(await call("docs__announce")).toBe("announced");
    expect(pool.skills()).toMatchObject([{ entries: [], isPending: true }]);
  });

  test("is fetched again when resources change, and stands if that fails", async () => {
    const docs = skillServer([{ at: "jam" }]);
    const { call, pool } = openPool({ docs: docs.config });
    const count = () => pool.skills()[0].entries.length;
    await pool.settled();
    docs.offer([{ at: "jam" }, { at: "tea" }]);
    await call("docs__announce", { list: "resources" });
    await expect.poll(count).toBe(2);
    docs.offer([], { failures: { "skills/list": -32603 } });
    await call("docs__announce", { list: "resources" });
    await expect.poll(() => codes(pool.diagnostics())).toEqual(["skill-list-failed"]);
    expect(count()).toBe(2);
  });

  test.each([
    [{ maxSkills: 3 }, 3, []],
    [{ maxSkills: 2 }, 2, ["too-many-skills"]],
    [{ maxSkillListBytes: 300 }, 1, ["too-many-skills"]],
  ])("is bounded by %j", async (limits, count, expected) => {
    const { pool } = openPool({ docs: skillServer([{ at: "a" }, { at: "b" }, { at: "c" }]).config }, limits);
    await pool.settled();
    expect([pool.skills()[0].entries.length, codes(pool.diagnostics())]).toEqual([count, expected]);
  });
});

describe("request", () => {
  test("starts a server, and gives its answer to any method", async () => {
    const { pool } = openPool(
      { all: { command: process.execPath, args: [realServer("everything")] } },
      { lazy: true },
    );
    const params = {
      ref: { type: "ref/prompt", name: "completable-prompt" },
      argument: { name: "department", value: "Eng" },
    };
    expect(await pool.request("all", "completion/complete", params)).toMatchObject({
      completion: { values: ["Engineering"] },
    });
    expect(await pool.request("all", "ping")).toEqual({});
  });

  test.each(["nope/x", "ping"])("knows %s for a refusal under 2026-07-28 over HTTP", async (method) => {
    const port = await freePort();
    await runHttpServer([officialServer(), "http"], port, { LOG: sandbox().at("log") });
    const { pool } = openPool({ s: { url: `http://127.0.0.1:${port}/mcp`, protocol: "modern" } });
    await expect(pool.request("s", method)).rejects.toMatchObject({
      code: "request-failed",
      cause: { code: -32601 },
    });
  });

  test("passes on the caller's _meta, but for the key by which it follows the request", async () => {
    const { config, seen } = await answering("x/y", () => ({}));
    await openPool({ s: config }).pool.request("s", "x/y", {
      a: 1,
      _meta: { trace: "t", progressToken: "mine" },
    });
    expect(seen).toEqual([{ a: 1, _meta: { trace: "t", progressToken: expect.any(Number) } }]);
  });

  test("mirrors a tool's arguments in headers, as a call does", async () => {
    const properties = { region: { type: "string", "x-mcp-header": "Region" } };
    const tools = [{ name: "go", inputSchema: { type: "object", properties } }];
    const { config, seen } = await modern(
      { tools: {} },
      { "tools/list": { tools }, "tools/call": { content: [] } },
    );
    const { pool } = openPool({ s: config });
    await pool.settled();
    await pool.request("s", "tools/call", { name: "go", arguments: { region: "eu" } });
    expect(seen).toMatchObject([{ "mcp-param-region": "eu" }]);
  });

  test("rejects with the server's code, and none of its secrets", async () => {
    const { pool } = openPool({ s: (await answering("x/y", () => -32099)).config });
    const error = await pool.request("s", "x/y").catch((thrown) => thrown);
    expect(error).toMatchObject({
      code: "request-failed",
      message: expect.stringContaining('x/y to the server "s"'),
      cause: { code: -32099 },
    });
    expect(JSON.stringify([error.message, error.cause])).not.toContain("hunter2");
  });

  test("sends nothing that would break the session or pass the config's filter", async () => {
    const { config, seen } = await answering("tools/call", () => ({ content: [] }));
    const { pool } = openPool({ s: { ...config, excludeTools: ["go"] } });
    for (const [method, params] of [
      ["tools/call", { name: "go" }],
      ["initialize"],
      ["notifications/cancelled"],
      ["ping", []],
    ])
      await expect(pool.request("s", method, params)).rejects.toMatchObject({ code: "usage" });
    await expect(pool.request("nobody", "ping")).rejects.toMatchObject({ code: "server-not-found" });
    await expect(pool.request("s", "ping", {}, { signal: AbortSignal.abort("enough") })).rejects.toBe(
      "enough",
    );
    await pool.close();
    await expect(pool.request("s", "ping")).rejects.toMatchObject({ code: "pool-closed" });
    expect(seen).toEqual([]);
  });
});
