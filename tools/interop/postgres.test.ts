// The built Postgres store, against a real server, with the `pg` and `postgres` packages.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { postgresStore } from "@saddlery/adapters/postgres";
import { storeConformance } from "@saddlery/workspace/testing";
import pg from "pg";
import postgres from "postgres";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { sourceArgs, sourceEnv } from "../testing/processes.js";
import { startPostgres } from "./postgres.js";

const { url, stop } = await startPostgres();
const admin = new pg.Pool({ connectionString: url });
afterAll(async () => {
  await admin.end();
  await stop();
});

function openPool(options = {}) {
  const pool = new pg.Pool({ connectionString: url, ...options });
  onTestFinished(() => pool.end());
  return pool;
}

async function openClient() {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

/** The wrapper that docs/stores.md shows. */
function openPostgresJs() {
  const sql = postgres(url, { max: 1 });
  onTestFinished(() => sql.end());
  return {
    async connect() {
      const reserved = await sql.reserve();
      return {
        query: async (text, values) => ({ rows: await reserved.unsafe(text, values) }),
        release: () => reserved.release(),
      };
    },
  };
}

let serial = 0;

async function emptyDatabase() {
  const name = `empty_${++serial}`;
  await admin.query(`create database ${name}`);
  return url.replace(/postgres$/, name);
}

/** Resolves once the process has said that it is ready. */
async function startProcess(...args) {
  const child = spawn(process.execPath, [...sourceArgs("tools/interop/postgres/store-main.ts"), ...args], {
    env: sourceEnv,
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const exited = once(child, "exit").then(([status]) => status);
  await once(child.stdout, "data");
  return { child, exited };
}

describe.each([
  ["a pg Pool", () => openPool()],
  ["a pg Pool of one connection", () => openPool({ max: 1 })],
  ["a pg Client", openClient],
  ["postgres.js", openPostgresJs],
])("over %s", (_, open) => {
  const cases = storeConformance({
    create: async () => postgresStore(await open(), { namespace: `tenant ${++serial}` }),
    reopen: async () => postgresStore(await open(), { namespace: `tenant ${serial}` }),
  });
  test.each(cases)("$name", ({ run }) => expect(run()).resolves.toBeUndefined());
});

test("two processes that start at once on an empty database lose no update", async () => {
  const connectionString = await emptyDatabase();
  const processes = await Promise.all([1, 2].map(() => startProcess(connectionString, "ann", "count")));
  for (const { child } of processes) child.stdin.end();
  expect(await Promise.all(processes.map(({ exited }) => exited))).toEqual([0, 0]);
  expect(await postgresStore(openPool({ connectionString }), { namespace: "ann" }).get("count")).toBe(50);
});

test("twenty clients create the table at once", async () => {
  const connectionString = await emptyDatabase();
  const pools = Array.from({ length: 20 }, () => openPool({ connectionString }));
  await Promise.all(pools.map((pool) => pool.query("select 1")));
  const values = await Promise.all(pools.map((pool) => postgresStore(pool, { namespace: "a" }).get("key")));
  expect(values).toEqual(Array(20).fill(undefined));
});

test("a process holds a missing key until it is killed", async () => {
  const { child } = await startProcess(url, "killed", "hold");
  const client = await openClient();
  const query = vi.spyOn(client, "query");
  const store = postgresStore(client, { namespace: "killed" });
  const change = vi.fn(async () => 1);
  const update = store.update("count", change);
  const attempts = () => query.mock.calls.filter(([text]) => text.includes("pg_try_advisory_lock")).length;
  await expect.poll(attempts, { timeout: 30_000 }).toBeGreaterThan(3);
  await store.update("other", async () => 2);
  expect(change).not.toHaveBeenCalled();

  child.kill("SIGKILL");
  await update;
  expect(change.mock.calls).toEqual([[undefined]]);
  expect(await store.get("count")).toBe(1);
});

test("an update whose connection is lost writes nothing, and the next one works", async () => {
  const store = postgresStore(openPool({ max: 1, application_name: "doomed" }), { namespace: "lost" });
  await store.update("key", async () => 1);
  const update = store.update("key", async () => {
    await admin.query(
      "select pg_terminate_backend(pid, 10000) from pg_stat_activity where application_name = 'doomed'",
    );
    return 2;
  });
  await expect(update).rejects.toThrow();
  await store.update("key", async (current) => current + 10);
  expect(await store.get("key")).toBe(11);
});

test("200 tenants are inside an update at once, on one connection that is then given back", async () => {
  const pool = openPool({ max: 2 });
  const stores = Array.from({ length: 200 }, (_, index) =>
    postgresStore(pool, { namespace: `many ${index}` }),
  );
  const inside = [];
  const waitForAll = () =>
    new Promise((resolve) => {
      inside.push(resolve);
      if (inside.length === stores.length) for (const release of inside) release();
    });
  await Promise.all(stores.map((store, index) => store.update("key", () => waitForAll().then(() => index))));
  expect(await Promise.all(stores.map((store) => store.get("key")))).toEqual([...stores.keys()]);
  expect(pool).toMatchObject({ totalCount: 1, idleCount: 1 });
  expect((await admin.query("select from pg_locks where locktype = 'advisory'")).rowCount).toBe(0);
});

test("a role that cannot create tables uses the one that is there", async () => {
  await postgresStore(admin, { namespace: "a" }).get("key");
  await admin.query("revoke create on schema public from public");
  await admin.query("create role limited; grant select, insert, update, delete on saddlery_store to limited");
  const store = postgresStore(openPool({ options: "-c role=limited" }), { namespace: "limited" });
  await store.update("key", async () => 1);
  expect(await store.get("key")).toBe(1);
});
