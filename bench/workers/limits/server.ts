import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type CallContext, type McpServerConfig, modelText } from "@saddlery/contracts";
import { createPool, type Pool, type PoolOptions } from "@saddlery/mcp-client-pool";
import type { LimitCase, LimitCases } from "./limit-case.js";

/** The worker runs as a bundle, from a folder just below the repository's root. */
const HOSTILE = fileURLToPath(new URL("../tools/testing/servers/hostile.mjs", import.meta.url));
const SECRET = "canary-of-the-tea-pot";
const MIB = 2 ** 20;

/** The server has a process of its own, so that its work is not counted. */
async function hostile(route: string, ...listing: (string | number)[]): Promise<McpServerConfig> {
  const args = [HOSTILE, ...route.split(" "), ...listing.map(String)];
  if (route.startsWith("stdio")) return { command: process.execPath, args, env: { POT: SECRET } };
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => child.kill());
  const [port] = await once(child.stdout, "data");
  child.stdout.destroy();
  child.unref();
  return { url: `http://127.0.0.1:${Number(port)}/mcp`, transport: route.startsWith("sse") ? "sse" : "http" };
}

async function open(servers: PoolOptions["servers"], options: Partial<PoolOptions> = {}): Promise<Pool> {
  const pool = createPool({ servers, ...options });
  await pool.settled();
  return pool;
}

async function act(pool: Pool, kind: string, size: number, context?: CallContext): Promise<string> {
  const [tool] = await pool.tools();
  assert(tool, JSON.stringify(pool.status()));
  return modelText(await tool.call({ kind, size }, context));
}

const diagnosticsOf = (pool: Pool): string =>
  pool
    .diagnostics()
    .map(({ message }) => message)
    .join("\n");

/** Loads the SDK for a route, whose import is no part of a case. */
async function warmUp(route: string): Promise<void> {
  await (await open({ s: await hostile(route) })).close();
}

/** A call that the server answers with `kind`. The result, then the diagnostics, must match `expected`. */
function call(route: string, kind: string, size: number, expected: RegExp): LimitCase {
  return {
    async prepare(scale) {
      const pool = await open({ s: await hostile(route) });
      return async () => {
        const text = await act(pool, kind, size * scale);
        assert.match(`${text}\n${diagnosticsOf(pool)}`, expected);
        await pool.close();
      };
    },
  };
}

function progress(route: string): LimitCase {
  return {
    async prepare(scale) {
      const pool = await open({ s: await hostile(route) });
      return async () => {
        let notices = 0;
        await act(pool, "progress", 4000 * scale, { onProgress: () => notices++ });
        assert.equal(notices, 4000 * scale);
        await pool.close();
      };
    },
  };
}

/** The server changes to a list of `kind`. Its other tools must stay. */
function changedList(route: string, kind: string, size: number, expected: RegExp): LimitCase {
  return {
    async prepare(scale) {
      const pool = await open({ s: await hostile(route) });
      return async () => {
        const changed = new Promise<void>((resolve) => pool.subscribe(resolve));
        await act(pool, kind, size * scale);
        await changed;
        assert.match(diagnosticsOf(pool), expected);
        assert.match(await act(pool, "nothing", 0), /^done$/);
        await pool.close();
      };
    },
  };
}

/** The server misbehaves from its start. Its state, then the diagnostics, must match `expected`. */
function start(route: string, kind: string, size: number, expected: RegExp): LimitCase {
  return {
    async prepare(scale) {
      await warmUp(route);
      const server = await hostile(route, kind, size * scale);
      return async () => {
        const pool = await open({ s: server }, { onLogin: () => assert.fail("No login page is expected.") });
        assert.match(`${pool.status()[0]?.state}\n${diagnosticsOf(pool)}`, expected);
        await pool.close();
      };
    },
  };
}

const closing: LimitCase = {
  async prepare(scale) {
    const server = { ...(await hostile("stdio legacy")), startupTimeoutMs: 120_000 };
    const pool = await open(
      Object.fromEntries(Array.from({ length: 10 * scale }, (_, index) => [`s${index}`, server])),
    );
    const pids = pool.status().map(({ pid }) => pid ?? assert.fail("A server did not start."));
    return async () => {
      await pool.close();
      for (const pid of pids) assert.throws(() => process.kill(pid, 0));
    };
  },
};

const deepCacheFile: LimitCase = {
  async prepare(scale, scratch) {
    const servers = { s: await hostile("stdio legacy") };
    await (await open(servers, { cacheDir: scratch })).close();
    const levels = 500_000 * scale;
    for (const name of readdirSync(scratch))
      writeFileSync(join(scratch, name), "[".repeat(levels) + "]".repeat(levels));
    return async () => {
      const pool = await open(servers, { cacheDir: scratch });
      assert.equal(pool.status()[0]?.state, "ready");
      await pool.close();
    };
  },
};

const ROUTES = {
  stdio: "stdio legacy",
  "modern HTTP": "events modern",
  SSE: "sse legacy",
};

const onEveryRoute = Object.entries(ROUTES).flatMap(([name, route]): [string, LimitCase][] => [
  [`server: a schema 5,000 deep, ${name}`, changedList(route, "deepSchema", 5000, /maxMessageDepth/)],
  [`server: a stray reply 9,000 deep, ${name}`, call(route, "strayReply", 9000, /^done\n.*maxMessageDepth/)],
  [`server: 4,000 progress notices, ${name}`, progress(route)],
]);

export const serverCases: LimitCases = {
  ...Object.fromEntries(onEveryRoute),
  "server: an HTTP 500 of 15 MiB": call("json legacy", "http500", 15 * MIB, /max(Error|Message)Bytes/),
  "server: 5 MB of instructions": start(
    "stdio legacy",
    "instructions",
    5e6,
    /^ready\n.*maxInstructionsBytes/,
  ),
  "server: a description of 5 MB": changedList("stdio legacy", "description", 5e6, /maxDescriptionBytes/),
  "server: a schema of 5 MB": changedList("stdio legacy", "largeSchema", 5e6, /maxToolBytes/),
  "server: 20,000 tools": changedList("stdio modern", "manyTools", 20_000, /maxTools/),
  "server: 2,000 pages": changedList("stdio legacy", "pages", 2000, /maxToolPages/),
  "server: 500,000 values": call("stdio legacy", "wideResult", 500_000, /^done|maxMessageValues/),
  "server: 20,000 keys in a result": call("stdio modern", "wideEnvelope", 20_000, /^done|maxEnvelopeValues/),
  "server: 20,000 parts of a result": call("stdio modern", "manyParts", 20_000, /^x\nx\n/),
  "server: an error of 5 MB": call("stdio legacy", "longError", 5e6, /maxErrorBytes/),
  "server: a failed result of 5 MB": call("stdio legacy", "longFailure", 5e6, /maxFailedResultBytes/),
  "server: a failed result of 100,000 strings": call(
    "stdio legacy",
    "wideFailure",
    100_000,
    /maxFailedResultBytes/,
  ),
  "server: 4,000 stray replies": call("stdio legacy", "strayReplies", 4000, /^done/),
  "server: 4,000 log notices": call("stdio legacy", "logs", 4000, /^done/),
  "server: 4,000 list changes": call("stdio legacy", "changes", 4000, /^done/),
  "server: 4,000 requests": call("json legacy", "requests", 4000, /maxServerRequests/),
  "server: 4,000 lines of junk": call("stdio legacy", "junk", 4000, /^done/),
  "server: 5 MB on stderr": call("stdio legacy", "stderr", 5e6, /maxErrorBytes/),
  "server: 100,000 open lists in the probe's answer": start("json legacy", "probe", 100_000, /^ready/),
  "server: 5 MB of OAuth metadata": start("json modern", "metadata", 5e6, /^failed\n.*maxLoginBytes/),
  "server: a cache file 500,000 deep": deepCacheFile,
  "server: closing 10": closing,
};
