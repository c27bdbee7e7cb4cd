// An advisory lock belongs to a connection, so an update must stay on one. If each update took its own, a few
// slow or nested ones would use up a pool. All requests therefore share one, and no statement waits for a key.
import { createQueue } from "@saddlery/contracts/internal";

/** One connection that is not in a transaction: a connected `pg` Client, PGlite, or a wrapper of your own. */
export interface PostgresConnection {
  /** Runs one statement, whose parameters are `$1`, `$2` and so on. */
  query(text: string, values: string[]): Promise<{ rows: unknown[] }>;
}

/** A `pg` Pool, or a wrapper of your own that has `connect` and no `query`. */
export interface PostgresPool {
  /** Lends a connection, which is the borrower's alone until it is released. A broken one must not be lent again. */
  connect(): Promise<PostgresConnection & { release(isBroken?: boolean): void }>;
}

/** Sends one statement, and gives its first row. */
export type Query = <Row>(text: string, ...values: string[]) => Promise<Row | undefined>;

/** Runs `work` with all its statements on one connection. */
export type WithSession = <T>(work: (query: Query) => Promise<T>) => Promise<T>;

type PooledConnection = Awaited<ReturnType<PostgresPool["connect"]>> & {
  on?(event: "error", listener: () => void): unknown;
  off?(event: "error", listener: () => void): unknown;
};

/** One loan of a connection. */
interface Session {
  users: number;
  isBroken: boolean;
  query: Query;
  end(): Promise<void>;
}

/** A `pg` Client has `connect` too, but only a Pool counts its connections. */
function isPool(client: PostgresConnection | PostgresPool): client is PostgresPool {
  return "totalCount" in client || !("query" in client);
}

async function borrow(client: PostgresConnection | PostgresPool): Promise<PooledConnection> {
  if (isPool(client)) return client.connect();
  return { query: (text, values) => client.query(text, values), release: () => {} };
}

function openSession(client: PostgresConnection | PostgresPool): Session {
  const markBroken = (): void => {
    session.isBroken = true;
  };
  const borrowed = borrow(client).then((connection) => {
    // While a `pg` connection is lent, losing it would end the process unless the borrower listens.
    connection.on?.("error", markBroken);
    return connection;
  });
  borrowed.catch(markBroken);
  // `pg` wants one statement at a time.
  const statements = createQueue();

  const session: Session = {
    users: 0,
    isBroken: false,
    async query<Row>(text: string, ...values: string[]) {
      const { rows } = await statements.run(async () => {
        try {
          return await (await borrowed).query(text, values);
        } catch (error) {
          // After a failure the connection may still hold a lock, which closing it releases.
          markBroken();
          throw error;
        }
      });
      return rows[0] as Row | undefined;
    },
    async end() {
      const connection = await borrowed.catch(() => undefined);
      connection?.release(session.isBroken);
      connection?.off?.("error", markBroken);
    },
  };
  return session;
}

/** Borrows a connection while there is work, and gives it back when there is none. */
export function shareSession(client: PostgresConnection | PostgresPool): WithSession {
  let current: Session | undefined;
  return async (work) => {
    if (!current || current.isBroken) current = openSession(client);
    const session = current;
    session.users++;
    try {
      return await work(session.query);
    } finally {
      session.users--;
      if (session.users === 0) {
        if (current === session) current = undefined;
        await session.end();
      }
    }
  };
}
