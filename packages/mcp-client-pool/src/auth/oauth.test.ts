import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { answerMcp, openPool, runProgram, sandbox, serveHttp, textOf } from "#testing";

/** A server and its issuer, whose refresh tokens work once. */
async function guarded() {
  const issuer = { generation: 0, refreshes: 0, isExpired: false, codes: [], paths: [] };
  const origin = await serveHttp(async ({ url, headers }, response, body) => {
    const { pathname, searchParams } = new URL(url, origin);
    issuer.paths.push(pathname);
    const json = (value, status = 200) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
    const { override } = issuer;
    const isOverridden =
      override && (override.path === "mcp" ? pathname === "/mcp" : pathname.includes(override.path));
    if (isOverridden)
      return response.writeHead(override.status, { "content-type": "application/json" }).end(override.body());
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
        ...issuer.metadata,
      });
    }
    if (pathname === "/registration")
      return json({ ...JSON.parse(body), client_id: "c", ...issuer.client }, 201);
    if (pathname === "/authorization")
      return response
        .writeHead(302, {
          location: `${searchParams.get("redirect_uri")}?code=x&state=${searchParams.get("state")}`,
        })
        .end();
    if (pathname === "/token") {
      issuer.tokenRequest = new URLSearchParams(body);
      issuer.codes.push(...new URLSearchParams(body).getAll("code"));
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
    if (isCall && issuer.demands)
      return response
        .writeHead(403, {
          "www-authenticate": `Bearer error="insufficient_scope", scope="${issuer.demands}"`,
        })
        .end();
    if (headers.authorization === `Bearer access-${issuer.generation}` && !(issuer.isExpired && isCall))
      answerMcp(response, body);
    else response.writeHead(401, issuer.challenge && { "www-authenticate": issuer.challenge }).end();
  });
  return { issuer, origin, servers: { s: { url: `${origin}/mcp` } } };
}

test("a server waits for a login, which is kept in a private file", async () => {
  const { servers } = await guarded();
  const box = sandbox();
  const { pool, call } = openPool(servers, {}, box);
  await pool.settled();
  expect(pool.status()).toMatchObject([
    { state: "needs-login", error: expect.stringContaining("saddlery mcp login s") },
  ]);
  await pool.login("s", ({ url }) => fetch(url));
  expect([await call("s__go"), await openPool(servers, {}, box).call("s__go")]).toEqual(["ok", "ok"]);
  const folder = box.at("home/.local/state/saddlery/logins");
  expect(readdirSync(folder).map((file) => statSync(`${folder}/${file}`).mode & 0o777)).toEqual([0o600]);
});

test("a login asks for the configured scope alone, and comes back to the configured host", async () => {
  const { issuer, servers } = await guarded();
  issuer.challenge = 'Bearer scope="read write admin"';
  const oauth = { clientId: "c", scope: "read", callbackHost: "localhost" };
  const { pool, call } = openPool({ s: { ...servers.s, oauth } }, { lazy: true });
  const page = await pool.beginLogin("s", { redirectUrl: "https://example.com/back" });
  expect(new URL(page).searchParams.get("scope")).toBe("read");
  let asked: URLSearchParams;
  await pool.login("s", ({ url }) => {
    asked = new URL(url).searchParams;
    return fetch(url);
  });
  expect([asked.get("scope"), new URL(asked.get("redirect_uri")).hostname]).toEqual(["read", "localhost"]);
  expect(await call("s__go")).toBe("ok");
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
    [1, 2].map(() => runProgram("pool-host", [JSON.stringify({ servers }), "call"], box.workspace)),
  );
  expect([runs.flatMap(({ stdout }) => JSON.parse(stdout).results.map(textOf)), issuer.refreshes]).toEqual([
    Array(8).fill("ok"),
    1,
  ]);
});

test.each(["&state=guess", "&state=", ""])("a callback with %j logs nobody in", async (state) => {
  const { issuer, servers } = await guarded();
  const { pool } = openPool(servers, { lazy: true });
  let strangersStatus = 0;
  await pool.login("s", async ({ url }) => {
    const redirect = new URL(url).searchParams.get("redirect_uri");
    strangersStatus = (await fetch(`${redirect}?code=evil${state}`)).status;
    await fetch(url);
  });
  expect(strangersStatus).toBe(400);
  expect(issuer.codes).toEqual(["x"]);
});

test("logins in two home folders do not share a cached listing, which shows at once", async () => {
  const { servers } = await guarded();
  const [ann, bob] = [sandbox(), sandbox()];
  const options = { lazy: true, cacheDir: ann.at("cache") };
  await openPool(servers, options, ann).pool.login("s", ({ url }) => fetch(url));
  expect(openPool(servers, options, ann).pool.status()).toMatchObject([{ state: "cached", toolCount: 1 }]);
  expect(await openPool(servers, options, bob).names()).toEqual([]);
});

test("each login has a state of its own", async () => {
  const { servers } = await guarded();
  const states = new Set();
  const open = ({ url }) => {
    states.add(new URL(url).searchParams.get("state"));
    return fetch(url);
  };
  await openPool(servers, { lazy: true }).pool.login("s", open);
  await openPool(servers, { lazy: true }).pool.login("s", open);
  expect(states.size).toBe(2);
});

test.each([
  ["protected-resource", `"${"x".repeat(5e6)}"`, "maxLoginBytes"],
  ["authorization-server", `"${"x".repeat(5e6)}"`, "maxLoginBytes"],
  ["registration", `${"[".repeat(9000)}${"]".repeat(9000)}`, "maxMessageDepth"],
  ["token", `"${"x".repeat(5e6)}"`, "maxLoginBytes"],
])("an answer from %s that passes a limit fails the login by name", async (path, value, limit) => {
  const { issuer, servers } = await guarded();
  issuer.override = { path, status: 200, body: () => `{"extra":${value}}` };
  const { pool } = openPool(servers, { lazy: true });
  await expect(pool.login("s", ({ url }) => fetch(url))).rejects.toThrow(`(${limit})`);
});

test("a login page that is not a web address is never opened", async () => {
  const { issuer, servers } = await guarded();
  issuer.metadata = { authorization_endpoint: "tea://localhost/login" };
  const open = vi.fn(() => Promise.reject(new Error("Opened.")));
  await expect(openPool(servers, { lazy: true }).pool.login("s", open)).rejects.toThrow(
    "not an http or https",
  );
  expect(open).not.toHaveBeenCalled();
});

test("a login's tokens are hidden in errors", async () => {
  const { issuer, servers } = await guarded();
  const box = sandbox();
  await openPool(servers, { lazy: true }, box).pool.login("s", ({ url }) => fetch(url));
  const { pool, call } = openPool(servers, {}, box);
  await pool.settled();
  issuer.override = { path: "mcp", status: 500, body: () => "I dislike access-1 and refresh-1" };
  expect(await call("s__go")).toContain("I dislike [redacted] and [redacted]");
});

test("an issuer's error does not show the secret that it has just given the client", async () => {
  const { issuer, servers } = await guarded();
  issuer.client = { client_secret: "canary-1" };
  const body = () => JSON.stringify({ error: "invalid_request", error_description: "I dislike canary-1" });
  issuer.override = { path: "token", status: 400, body };
  const { pool } = openPool(servers, { lazy: true });
  await expect(pool.login("s", ({ url }) => fetch(url))).rejects.toThrow("I dislike [redacted]");
});

test("a server that refuses every token gets two logins, and no more", async () => {
  const { issuer, servers } = await guarded();
  issuer.override = { path: "mcp", status: 401, body: () => "" };
  const { pool } = openPool(servers, { lazy: true });
  await expect(pool.login("s", ({ url }) => fetch(url))).rejects.toThrow("still answers HTTP 401");
  expect(issuer.generation).toBe(2);
});

test.each(["protected-resource", "authorization-server", "registration", "token"])(
  "vetUrl can refuse a login's request for %s",
  async (path) => {
    const { issuer, servers } = await guarded();
    const { pool } = openPool(servers, { lazy: true, vetUrl: (url) => !url.pathname.includes(path) });
    await expect(pool.login("s", ({ url }) => fetch(url))).rejects.toMatchObject({ code: "url-refused" });
    expect(issuer.paths.filter((asked) => asked.includes(path))).toEqual([]);
  },
);

test("a refresh that vetUrl refuses is reported as that", async () => {
  const { issuer, servers } = await guarded();
  const vetUrl = (url) => !(issuer.isExpired && url.pathname === "/token");
  const { pool, call } = openPool(servers, { lazy: true, vetUrl });
  await pool.login("s", ({ url }) => fetch(url));
  issuer.isExpired = true;
  expect(await call("s__go")).toContain("(vetUrl)");
});

describe("a login at the host's own redirect URL", () => {
  const redirectUrl = "http://127.0.0.1/oauth/done";
  /** Where the login page sends the browser. Nothing listens there, so it is not followed. */
  const visit = async (page) => (await fetch(page, { redirect: "manual" })).headers.get("location");

  async function begun(metadata = {}) {
    const { issuer, origin, servers } = await guarded();
    issuer.metadata = metadata;
    const box = sandbox();
    const opened = openPool(servers, {}, box);
    await opened.pool.settled();
    const page = await opened.pool.beginLogin("s", { redirectUrl });
    return { ...opened, issuer, origin, servers, box, page, callback: await visit(page) };
  }

  test("finishes in another process, and retry() brings it to the first", async () => {
    const { pool, call, issuer, servers, box, page, callback } = await begun();
    const args = [JSON.stringify({ servers }), "finish-login", callback];
    const { stdout } = await runProgram("pool-host", args, box.workspace);
    expect(JSON.parse(stdout).tools).toBe(1);
    expect(issuer.tokenRequest.get("redirect_uri")).toBe(redirectUrl);
    expect(createHash("sha256").update(issuer.tokenRequest.get("code_verifier")).digest("base64url")).toBe(
      new URL(page).searchParams.get("code_challenge"),
    );
    expect(pool.status()).toMatchObject([{ state: "needs-login" }]);
    await pool.retry();
    issuer.isExpired = true;
    expect(await call("s__go")).toBe("ok");
    expect(issuer.refreshes).toBe(1);
  });

  test("works once, even for two pools at the same moment", async () => {
    const { pool, issuer, servers, box, callback } = await begun();
    const outcomes = await Promise.all(
      [pool, openPool(servers, {}, box).pool].map((each) =>
        each.finishLogin(callback).then(
          ({ server }) => server,
          ({ code }) => code,
        ),
      ),
    );
    expect(outcomes.sort()).toEqual(["login-state-invalid", "s"]);
    expect(issuer.codes).toEqual(["x"]);
  });

  test("refuses a wrong state, and another user's, without spending the right one", async () => {
    const { pool, issuer, servers, callback } = await begun();
    const invalid = { code: "login-state-invalid" };
    await expect(pool.finishLogin(`${callback}0`)).rejects.toMatchObject(invalid);
    await expect(pool.finishLogin("/oauth/done?code=x")).rejects.toMatchObject(invalid);
    await expect(openPool(servers).pool.finishLogin(callback)).rejects.toMatchObject(invalid);
    expect(issuer.codes).toEqual([]);
    await pool.finishLogin(`/oauth/done${new URL(callback).search}`);
    expect(pool.status()).toMatchObject([{ state: "ready" }]);
  });

  test("expires", async () => {
    const { pool, callback } = await begun();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 11 * 60_000 });
    onTestFinished(() => void vi.useRealTimers());
    await expect(pool.finishLogin(callback)).rejects.toMatchObject({ code: "login-state-invalid" });
  });

  test.each(["&iss=http://127.0.0.1/other", ""])("refuses %j where the issuer names itself", async (iss) => {
    const { pool, issuer, origin, callback } = await begun({
      authorization_response_iss_parameter_supported: true,
    });
    await expect(pool.finishLogin(callback + iss)).rejects.toMatchObject({ code: "login-failed" });
    expect(issuer.codes).toEqual([]);
    const second = await visit(await pool.beginLogin("s", { redirectUrl }));
    expect(await pool.finishLogin(`${second}&iss=${origin}`)).toEqual({ server: "s" });
  });

  test("reports the user's refusal", async () => {
    const { pool, callback } = await begun();
    await expect(pool.finishLogin(callback.replace("code=x", "error=access_denied"))).rejects.toThrow(
      "access_denied",
    );
  });

  test("a second one leaves the first working, reuses its client, and asks for a scope that a call lacked", async () => {
    const { pool, call, issuer, servers, box, callback } = await begun();
    await pool.finishLogin(callback);
    issuer.demands = "write";
    expect(await call("s__go")).toContain("needs a login");
    issuer.demands = undefined;
    const page = await openPool(servers, { lazy: true }, box).pool.beginLogin("s", { redirectUrl });
    expect(new URL(page).searchParams.get("scope")).toBe("write");
    expect(issuer.paths.filter((path) => path === "/registration")).toHaveLength(1);
    expect(await call("s__go")).toBe("ok");
  });

  test("asks vetUrl first", async () => {
    const { issuer, servers } = await guarded();
    const { pool } = openPool(servers, { lazy: true, vetUrl: () => false });
    await expect(pool.beginLogin("s", { redirectUrl })).rejects.toMatchObject({ code: "url-refused" });
    expect(issuer.paths).toEqual([]);
  });
});
