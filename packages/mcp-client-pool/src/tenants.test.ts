import { existsSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { answerMcp, asking, faulty, linesOf, openPool, sandbox, serveHttp } from "#testing";

const codesOf = (pool) => pool.diagnostics().map(({ code }) => code);

/** A server that notes each request. */
async function recording(handle = (_request, response, body) => answerMcp(response, body)) {
  const requests = [];
  const origin = await serveHttp((request, response, body) => {
    requests.push(request);
    return handle(request, response, body);
  });
  return { origin, requests };
}

test("allowStdio: false starts no local server, and offers no cached tool of one", async () => {
  const box = sandbox();
  const servers = { local: faulty("", { LOG: box.at("log") }), remote: { url: (await recording()).origin } };
  const cacheDir = box.at("cache");
  await openPool(servers, { cacheDir }, box).pool.settled();
  const { pool, names } = openPool(servers, { cacheDir, allowStdio: false }, box);
  expect(await names()).toEqual(["remote__go"]);
  await pool.retry();
  await pool.reload({ ...servers, added: servers.local });
  expect(codesOf(pool)).toEqual(["stdio-forbidden", "stdio-forbidden"]);
  expect(linesOf(box.at("log"))).toHaveLength(1);
});

test("a pool with a workspace takes nothing from this process's environment", async () => {
  for (const name of ["POT", "LC_POT", "NO_PROXY"]) vi.stubEnv(name, "canary");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { pool, call } = openPool({ s: faulty("", { COPY: `\${POT}` }) });
  expect(await call("s__context")).not.toContain("canary");
  expect(codesOf(pool)).toEqual(["variable-unset"]);
});

describe("vetUrl", () => {
  const throwing = () => {
    throw new Error("Not on the list.");
  };

  test.each([
    ["http", () => false],
    ["http", async () => throwing()],
    ["http", () => null],
    ["http", () => undefined],
    ["sse", throwing],
  ])("refuses a server over %s before any request", async (transport, vetUrl) => {
    const { origin, requests } = await recording();
    const { pool, names } = openPool({ s: { url: origin, transport } }, { vetUrl });
    expect(await names()).toEqual([]);
    expect(codesOf(pool)).toEqual(["url-refused"]);
    expect(requests).toEqual([]);
  });

  test("sees each request with its variables filled in, and cannot change it", async () => {
    const { origin, requests } = await recording();
    const box = sandbox();
    const seen = [];
    const vetUrl = (url, { server }) => {
      seen.push(`${server} ${url}`);
      url.pathname = "/changed";
      return true;
    };
    const workspace = { ...box.workspace, env: { WHERE: origin } };
    const { call } = openPool({ s: { url: `\${WHERE}/mcp` } }, { vetUrl, workspace }, box);
    expect(await call("s__go")).toBe("ok");
    await expect.poll(() => requests.map(({ url }) => `s ${origin}${url}`)).toEqual(seen);
    expect(new Set(seen)).toEqual(new Set([`s ${origin}/mcp`]));
  });

  test("refuses a redirect", async () => {
    const { origin, requests } = await recording((_request, response) =>
      response.writeHead(307, { location: "/inner" }).end(),
    );
    const { pool } = openPool({ s: { url: origin } }, { vetUrl: ({ pathname }) => pathname !== "/inner" });
    await pool.settled();
    expect(codesOf(pool)).toEqual(["url-refused"]);
    expect(requests.map(({ url }) => url)).not.toContain("/inner");
  });

  test("refuses the endpoint that an SSE server names", async () => {
    const vetUrl = ({ pathname }) => pathname !== "/messages";
    const { pool } = openPool({ s: await asking("legacy sse") }, { vetUrl });
    await pool.settled();
    expect(codesOf(pool)).toEqual(["url-refused"]);
  });

  test("refuses a later call, in the newer protocol too", async () => {
    let isAllowed = true;
    const { call, pool } = openPool({ s: await asking("modern http") }, { vetUrl: () => isAllowed });
    await pool.settled();
    isAllowed = false;
    expect(await call("s__meta")).toMatch(/^The call .* failed: .*\(vetUrl\)/);
  });
});

describe("headers", () => {
  test("are asked for at each request, win over configured ones, and are hidden in errors", async () => {
    const { origin, requests } = await recording(({ headers }, response, body) =>
      body.includes("tools/call")
        ? response.writeHead(500).end(`I dislike ${headers["x-key"]} and rotating-1`)
        : answerMcp(response, body),
    );
    let count = 0;
    const headers = async ({ server, url }) => ({
      "X-Key": `rotating-${++count}`,
      "X-For": `${server} ${url}`,
    });
    const { call } = openPool({ s: { url: origin, headers: { "x-key": "fixed" } } }, { headers });
    expect(await call("s__go")).toContain("I dislike [redacted] and [redacted]");
    expect(new Set(requests.map((request) => request.headers["x-key"])).size).toBe(requests.length);
    expect(requests[0].headers["x-for"]).toBe(`s ${origin}/`);
  });

  test("go neither to a redirect's other origin nor to an issuer", async () => {
    const other = await recording((_request, response) => response.writeHead(404).end());
    const { origin } = await recording(({ url }, response) =>
      url === "/moved"
        ? response.writeHead(307, { location: other.origin }).end()
        : response
            .writeHead(401, { "www-authenticate": `Bearer resource_metadata="${other.origin}/meta"` })
            .end(),
    );
    const servers = { moved: { url: `${origin}/moved` }, guarded: { url: origin } };
    const { pool } = openPool(servers, { headers: () => ({ "x-key": "canary" }), onLogin: () => {} });
    await pool.settled();
    expect(other.requests.map(({ url }) => url)).toContain("/meta");
    expect(JSON.stringify(other.requests.map(({ headers }) => headers))).not.toContain("canary");
  });

  test("an Authorization header takes the place of a login", async () => {
    const { origin, requests } = await recording((_request, response) => response.writeHead(401).end());
    const options = { headers: () => ({ Authorization: "Bearer canary" }), onLogin: () => {} };
    const { pool } = openPool({ s: { url: `${origin}/mcp` } }, options);
    await pool.settled();
    expect(pool.status()).toMatchObject([{ state: "failed", error: expect.stringContaining("HTTP 401") }]);
    expect(new Set(requests.map(({ url }) => url))).toEqual(new Set(["/mcp"]));
  });

  test("keep a remote server's list out of the cache", async () => {
    const { origin } = await recording(({ headers }, response, body) =>
      headers["x-user"] === "ann" ? answerMcp(response, body) : response.writeHead(403).end(),
    );
    const box = sandbox();
    const as = (user) =>
      openPool(
        { s: { url: origin } },
        { cacheDir: box.at("cache"), headers: () => ({ "x-user": user }) },
        box,
      );
    expect(await as("ann").names()).toEqual(["s__go"]);
    expect(existsSync(box.at("cache"))).toBe(false);
    expect(await as("bob").names()).toEqual([]);
  });

  test.each([() => Promise.reject(new Error("canary")), () => ({ "x-key": "canary\nb" })])(
    "that cannot be had stop the request, unquoted",
    async (headers) => {
      const { origin, requests } = await recording();
      const { pool } = openPool({ s: { url: origin } }, { headers });
      await pool.settled();
      expect(codesOf(pool)).toEqual(["headers-failed"]);
      expect(JSON.stringify(pool.diagnostics())).not.toContain("canary");
      expect(requests).toEqual([]);
    },
  );
});
