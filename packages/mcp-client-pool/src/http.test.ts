import { readdirSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { answerMcp, freePort, openPool, runSource, sandbox, serveHttp, textOf } from "#testing";

test("a forgotten session is opened again once, each call is retried once, and close says goodbye", async () => {
  const seen = [];
  let [session, isBroken] = [0, false];
  const url = await serveHttp(({ method, headers }, response, body) => {
    const rpc = body && JSON.parse(body).method;
    seen.push(rpc || method);
    if (rpc === "tools/call" && (isBroken || headers["mcp-session-id"] !== `s${session}`))
      return response.writeHead(404).end();
    answerMcp(
      response,
      body,
      headers["x-pot"],
      rpc === "initialize" ? { "mcp-session-id": `s${session}` } : {},
    );
  });
  const count = (name) => seen.filter((item) => item === name).length;
  const { pool, call } = openPool({ s: { url, headers: { "X-Pot": "${U:-tea}" } } });
  await call("s__go");
  session++;
  expect(await Promise.all([1, 2, 3, 4, 5].map(() => call("s__go")))).toEqual(Array(5).fill("tea"));
  expect([count("initialize"), count("tools/call"), count("server/discover")]).toEqual([2, 11, 1]);
  isBroken = true;
  expect([await call("s__go"), count("tools/call")]).toEqual([
    expect.stringContaining("no longer knows the session"),
    13,
  ]);
  await pool.close();
  expect(count("DELETE")).toBe(3);
});

test.each([
  [
    "a stream that is cut",
    (response) => response.writeHead(200, { "content-type": "text/event-stream" }).end(": hello\n\n"),
    /^Outcome unknown.*stream ended/,
  ],
  ["a dropped socket", (response) => response.destroy(), /^Outcome unknown/],
  ["a gateway's error", (response) => response.writeHead(502).end(), /^Outcome unknown/],
  ["an oversized answer", (response, body) => answerMcp(response, body, "x".repeat(9000)), /maxMessageBytes/],
])("%s ends the call at once, and it is not repeated", async (_, misbehave, expected) => {
  let calls = 0;
  const url = await serveHttp((_request, response, body) =>
    body.includes("tools/call") && ++calls === 1 ? misbehave(response, body) : answerMcp(response, body),
  );
  const { call } = openPool({ s: { url } }, { maxMessageBytes: 5000 });
  expect([await call("s__go"), calls, await call("s__go")]).toEqual([
    expect.stringMatching(expected),
    1,
    "ok",
  ]);
});

test("failures name their cause and no secret, and silence meets a deadline", async () => {
  const origin = await serveHttp(({ url, headers }, response, body) => {
    if (url === "/sse") response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    else if (url !== "/shy") response.writeHead(403).end(`refused ${url} ${headers["x-pot"]}`);
    else if (!body.includes("server/discover")) answerMcp(response, body);
  });
  const { pool } = openPool({
    echoing: { url: `${origin}/mcp?pot=canary-1`, headers: { "X-Pot": "canary-2" } },
    mute: { url: `${origin}/sse`, transport: "sse", startupTimeoutMs: 300 },
    down: { url: `http://127.0.0.1:${await freePort()}/?pot=canary-3` },
    shy: { url: `${origin}/shy` },
  });
  await pool.settled();
  expect(pool.status().map(({ error, state }) => error ?? state)).toEqual(
    [/HTTP 403.*refused/, /300 ms/, /ECONNREFUSED/, /ready/].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(JSON.stringify(pool.diagnostics())).not.toContain("canary");
});

describe("OAuth", () => {
  /** A server and its issuer, whose refresh tokens work once. */
  async function guarded() {
    const issuer = { generation: 0, refreshes: 0, expireAtCall: false, isExpired: false };
    const origin = await serveHttp(async ({ url, headers }, response, body) => {
      const { pathname, searchParams } = new URL(url, origin);
      const json = (value, status = 200) =>
        response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
      if (pathname.includes("protected-resource"))
        return json({ resource: `${origin}/mcp`, authorization_servers: [origin] });
      if (pathname.includes("authorization-server")) {
        const endpoints = Object.fromEntries(
          ["authorization", "token", "registration"].map((name) => [`${name}_endpoint`, `${origin}/${name}`]),
        );
        return json({
          issuer: origin,
          ...endpoints,
          response_types_supported: ["code"],
          code_challenge_methods_supported: ["S256"],
        });
      }
      if (pathname === "/registration") return json({ ...JSON.parse(body), client_id: "c" }, 201);
      if (pathname === "/authorization")
        return response
          .writeHead(302, {
            location: `${searchParams.get("redirect_uri")}?code=x&state=${searchParams.get("state")}`,
          })
          .end();
      if (pathname === "/token") {
        const spent = new URLSearchParams(body).get("refresh_token");
        if (spent && ++issuer.refreshes && spent !== `refresh-${issuer.generation}`)
          return json({ error: "invalid_grant" }, 400);
        Object.assign(issuer, { generation: issuer.generation + 1, isExpired: false });
        await new Promise((resolve) => setTimeout(resolve, 100));
        return json({
          token_type: "Bearer",
          access_token: `access-${issuer.generation}`,
          refresh_token: `refresh-${issuer.generation}`,
        });
      }
      const isCall = body.includes("tools/call");
      if (isCall && issuer.beforeCall) await issuer.beforeCall();
      if (headers.authorization === `Bearer access-${issuer.generation}` && !(issuer.isExpired && isCall))
        answerMcp(response, body);
      else response.writeHead(401).end();
    });
    return { issuer, servers: { s: { url: `${origin}/mcp` } } };
  }

  test("a server waits for a login, which ignores a stranger's callback and is kept in a private file", async () => {
    const { servers } = await guarded();
    const box = sandbox();
    const { pool, call } = openPool(servers, {}, box);
    await pool.settled();
    expect(pool.status()).toMatchObject([
      { state: "needs-login", error: expect.stringContaining("saddlery mcp login s") },
    ]);
    await pool.login("s", async ({ url }) => {
      expect(
        (await fetch(`${new URL(url).searchParams.get("redirect_uri")}?code=evil&state=guess`)).status,
      ).toBe(400);
      await fetch(url);
    });
    expect([await call("s__go"), await openPool(servers, {}, box).call("s__go")]).toEqual(["ok", "ok"]);
    const folder = box.at("home/.local/state/saddlery/logins");
    expect(readdirSync(folder).map((file) => statSync(`${folder}/${file}`).mode & 0o777)).toEqual([0o600]);
  });

  test("two processes with four calls each spend one refresh token", async () => {
    const { issuer, servers } = await guarded();
    const box = sandbox();
    await openPool(servers, { lazy: true }, box).pool.login("s", ({ url }) => fetch(url));
    // All eight calls are refused at the same moment.
    const held = [];
    issuer.isExpired = true;
    issuer.beforeCall = () =>
      held.length < 8 && new Promise((release) => held.push(release) === 8 && held.map((go) => go()));
    const runs = await Promise.all(
      [1, 2].map(() =>
        runSource("tools/testing/pool-host.ts", [JSON.stringify({ servers }), "call"], box.workspace),
      ),
    );
    expect([runs.flatMap(({ stdout }) => JSON.parse(stdout).results.map(textOf)), issuer.refreshes]).toEqual([
      Array(8).fill("ok"),
      1,
    ]);
  });
});
