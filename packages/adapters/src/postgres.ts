import { SaddleryError, type Store } from "@saddlery/contracts";
import { createKeyedQueue, type KeyedQueue } from "@saddlery/contracts/internal";
import {
  type PostgresConnection,
  type PostgresPool,
  type Query,
  shareSession,
  type WithSession,
} from "./postgres-session.js";
import { addressOf, createTable, readValue, withKeyLock, writeValue } from "./postgres-table.js";

export type { PostgresConnection, PostgresPool };

const MAX_NAMESPACE_LENGTH = 256;

/** Options for `postgresStore`. */
export interface PostgresStoreOptions {
  /** Isolates one tenant's data: stores share values only if they have the same namespace. 1 to 256 characters. */
  namespace: string;
  /** How long Saddlery waits for a request. Default: 10,000. */
  timeoutMs?: number;
}

/** What the stores over one client have in common. */
interface Database {
  /** Runs `work` on the shared connection, once the table is there. */
  use: WithSession;
  /** Updates of one key wait here, so that only one of them at a time polls for its lock. */
  updates: KeyedQueue;
}

/** All stores over one client share one `Database`, and so one connection. No tenant's data is kept here. */
const databasesByClient = new WeakMap<PostgresConnection | PostgresPool, Database>();

function openDatabase(client: PostgresConnection | PostgresPool): Database {
  const withSession = shareSession(client);
  let table: Promise<void> | undefined;

  /** Creates the table on first use. If that fails, the next request tries again. */
  function ensureTable(query: Query): Promise<void> {
    table ??= createTable(query).catch((error: unknown) => {
      table = undefined;
      throw error;
    });
    return table;
  }

  return {
    use: (work) =>
      withSession(async (query) => {
        await ensureTable(query);
        return work(query);
      }),
    updates: createKeyedQueue(),
  };
}

function checkArguments(client: unknown, namespace: unknown): void {
  if (typeof client !== "object" || client === null || !("query" in client || "connect" in client)) {
    throw new SaddleryError(
      "option-invalid",
      'postgresStore needs a pool with "connect", or a connection with "query".',
    );
  }
  if (typeof namespace !== "string" || namespace === "" || namespace.length > MAX_NAMESPACE_LENGTH) {
    throw new SaddleryError(
      "option-invalid",
      `postgresStore needs a namespace of 1 to ${MAX_NAMESPACE_LENGTH} characters, such as the tenant's id.`,
    );
  }
}

/**
 * Creates a `Store` backed by the table `saddlery_store`, which is created on first use. All stores on one pool share a
 * single connection, which they check out only while they are busy. You remain responsible for closing the client.
 */
export function postgresStore(
  client: PostgresConnection | PostgresPool,
  options: PostgresStoreOptions,
): Store {
  checkArguments(client, options?.namespace);
  const { namespace, timeoutMs } = options;
  const database = databasesByClient.get(client) ?? openDatabase(client);
  databasesByClient.set(client, database);
  return {
    name: "postgres",
    timeoutMs,
    async get(key) {
      const address = await addressOf(namespace, key);
      return database.use((query) => readValue(query, address));
    },
    update: (key, change) =>
      database.updates.run(JSON.stringify([namespace, key]), async () => {
        const address = await addressOf(namespace, key);
        await database.use((query) =>
          withKeyLock(query, address, async () => {
            const next = await change(await readValue(query, address));
            await writeValue(query, address, next);
          }),
        );
      }),
  };
}
