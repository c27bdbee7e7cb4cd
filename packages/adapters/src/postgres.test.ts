import { PGlite } from "@electric-sql/pglite";
import { storeConformance } from "@saddlery/workspace/testing";
import { afterAll, describe, expect, test, vi } from "vitest";
import { postgresStore } from "./postgres.js";

const db = new PGlite();
afterAll(() => db.close());

const wrapped = () => ({ query: (text, values) => db.query(text, values) });
let tenants = 0;

describe("over PGlite", () => {
  const cases = storeConformance({
    create: () => postgresStore(db, { namespace: `tenant ${++tenants}` }),
    // A second wrapper shares the connection, and nothing else.
    reopen: () => postgresStore(wrapped(), { namespace: `tenant ${tenants}` }),
  });
  test.each(cases)("$name", ({ run }) => expect(run()).resolves.toBeUndefined());
});

test("namespaces that look alike share nothing", async () => {
  const namespaces = ["a", "A", "a\0", "a\\u0000", "\ud800", "\ufffd", "a' or ''='", "\0".repeat(256)];
  const stores = namespaces.map((namespace) => postgresStore(db, { namespace }));
  await Promise.all(stores.map((store, index) => store.update("key", async () => index)));
  expect(await Promise.all(stores.map((store) => store.get("key")))).toEqual([...namespaces.keys()]);
});

test.each([undefined, {}, { namespace: "" }, { namespace: 7 }, { namespace: "a".repeat(257) }])(
  "the options %j are refused",
  (options) => {
    expect(() => postgresStore(db, options)).toThrow(expect.objectContaining({ code: "option-invalid" }));
  },
);

test("a connection string is refused, and not quoted", () => {
  expect(() => postgresStore("postgres://ann:secret@db", { namespace: "a" })).toThrow(
    /^[^@]*needs a pool[^@]*$/,
  );
});

test("a row that is not JSON is an error, and stays", async () => {
  const store = postgresStore(db, { namespace: "damaged" });
  await store.update("key", async () => 1);
  await db.query("update saddlery_store set value = '{secret' where namespace = 'damaged'");
  const damaged = { code: "store-damaged", message: expect.not.stringContaining("secret") };
  await expect(store.get("key")).rejects.toMatchObject(damaged);
  await expect(store.update("key", async () => 2)).rejects.toMatchObject(damaged);
  const { rows } = await db.query("select key, value from saddlery_store where namespace = 'damaged'");
  expect(rows).toEqual([{ key: "key", value: "{secret" }]);
});

test.each([2, undefined])("an update to %s that has lost its lock writes nothing", async (next) => {
  const store = postgresStore(db, { namespace: "unlocked" });
  await store.update("key", async () => 1);
  const update = store.update("key", async () => {
    await db.query("select pg_advisory_unlock_all()");
    return next;
  });
  await expect(update).rejects.toMatchObject({ code: "store-failed" });
  expect(await store.get("key")).toBe(1);
});

test("a database that was down at first is used once it is up", async () => {
  let isUp = false;
  const pool = {
    async connect() {
      if (!isUp) throw new Error("Refused");
      return { ...wrapped(), release() {} };
    },
  };
  const store = postgresStore(pool, { namespace: "late" });
  await expect(store.get("key")).rejects.toThrow("Refused");
  isUp = true;
  await store.update("key", async () => 1);
  expect(await store.get("key")).toBe(1);
});

test("a connection on which a statement failed is given back as broken, since it may hold a lock", async () => {
  const release = vi.fn();
  const query = vi.fn(wrapped().query);
  const store = postgresStore({ connect: async () => ({ query, release }) }, { namespace: "broken" });
  await store.get("key");
  expect(release).toHaveBeenLastCalledWith(false);
  query.mockRejectedValueOnce(new Error("Cancelled"));
  await expect(store.get("key")).rejects.toThrow("Cancelled");
  expect(release).toHaveBeenLastCalledWith(true);
});
