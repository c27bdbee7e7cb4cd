// The table, and the statements on it. Keys and values are JSON text, since neither `text` nor `jsonb` can
// hold a NUL or a lone surrogate as it is.
import { type Json, SaddleryError } from "@saddlery/contracts";
import type { Query } from "./postgres-session.js";

const FIRST_RETRY_MS = 5;
const MAX_RETRY_MS = 200;

/** Creates the table under an advisory lock, since concurrent creations fail even with `if not exists`. */
const CREATE_TABLE = `do $$ begin
  if to_regclass('saddlery_store') is null then
    perform pg_advisory_xact_lock(hashtext('saddlery_store'));
    create table if not exists saddlery_store (
      namespace text not null,
      key_hash text not null,
      key text not null,
      value text not null,
      primary key (namespace, key_hash)
    );
  end if;
end $$`;

/** Whether this connection holds the lock whose two halves are `$1` and `$2`. */
const IS_HELD = `exists (
  select from pg_locks
  where locktype = 'advisory' and pid is not distinct from pg_backend_pid() and granted
    and classid = $1::int::oid and objid = $2::int::oid and objsubid = 2
)`;

/**
 * Takes the lock unless this connection already holds it. Advisory locks are reentrant, so two wrappers of one
 * connection could otherwise both get it.
 */
const TRY_LOCK = `select case when ${IS_HELD} then false else pg_try_advisory_lock($1::int, $2::int) end as locked`;

// Write only if the lock is still held: a client that has reconnected since taking it has lost it.
const WRITE = `with lock as (select ${IS_HELD} as held), written as (
  insert into saddlery_store (namespace, key_hash, key, value)
  select $3::text, $4::text, $5::text, $6::text from lock where held
  on conflict (namespace, key_hash) do update set value = excluded.value
) select held from lock`;

const REMOVE = `with lock as (select ${IS_HELD} as held), removed as (
  delete from saddlery_store using lock where held and namespace = $3 and key_hash = $4
) select held from lock`;

/** Identifies the row and the advisory lock for one key in one namespace. */
export interface Address {
  namespace: string;
  key: string;
  /** A hash of the namespace and key. It is indexed instead of the key, which may be too long for an index. */
  hash: string;
  lock: [string, string];
}

/** Escapes text as inside a JSON string, without the quotes, so that a plain name is unchanged. */
const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);

export async function addressOf(namespace: string, key: string): Promise<Address> {
  const bytes = new TextEncoder().encode(JSON.stringify([namespace, key]));
  const digest = await crypto.subtle.digest("SHA-256", bytes);
  const hash = Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
  // Each half of a lock's id is a signed integer, which `pg_locks` shows unsigned. 31 bits read the same in both.
  const half = (offset: number): string => String(new DataView(digest).getUint32(offset) >>> 1);
  return { namespace: escaped(namespace), key: escaped(key), hash, lock: [half(0), half(4)] };
}

export async function createTable(query: Query): Promise<void> {
  await query(CREATE_TABLE);
}

export async function readValue(query: Query, { namespace, key, hash }: Address): Promise<Json | undefined> {
  const statement = "select value from saddlery_store where namespace = $1 and key_hash = $2";
  const row = await query<{ value: string }>(statement, namespace, hash);
  try {
    return row && JSON.parse(row.value);
  } catch {
    // Drop the parser's message: it can quote the value, which may be a secret.
    throw new SaddleryError(
      "store-damaged",
      `In saddlery_store, the value of ${key} for "${namespace}" is not JSON. Mend it or delete its row.`,
    );
  }
}

/** Stores a value, or removes it on undefined. The connection must hold the key's lock. */
export async function writeValue(query: Query, address: Address, value: Json | undefined): Promise<void> {
  const { namespace, key, hash, lock } = address;
  const row =
    value === undefined
      ? await query<{ held: boolean }>(REMOVE, ...lock, namespace, hash)
      : await query<{ held: boolean }>(WRITE, ...lock, namespace, hash, key, JSON.stringify(value));
  if (row?.held) return;
  throw new SaddleryError(
    "store-failed",
    `The update of ${key} lost its lock, so nothing was written. Give postgresStore a pool or one connection, and no proxy that pools by transaction.`,
  );
}

/**
 * Runs `work` while holding the key's advisory lock. The key's row need not exist, and Postgres releases the lock if
 * the connection ends.
 */
export async function withKeyLock(query: Query, { lock }: Address, work: () => Promise<void>): Promise<void> {
  // Poll for the lock, since a blocking wait in the server would hold up every other query on the connection.
  for (let delayMs = FIRST_RETRY_MS; ; delayMs = Math.min(2 * delayMs, MAX_RETRY_MS)) {
    const row = await query<{ locked: boolean }>(TRY_LOCK, ...lock);
    if (row?.locked) break;
    await new Promise((resolve) => setTimeout(resolve, delayMs));
  }
  try {
    await work();
  } finally {
    // Ignore a failed unlock, so that it does not mask the outcome of `work`. A pooled connection that fails here is
    // closed, which releases its locks.
    await query("select pg_advisory_unlock($1::int, $2::int)", ...lock).catch(() => {});
  }
}
