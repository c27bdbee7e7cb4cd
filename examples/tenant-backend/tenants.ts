// A tenant's host. It has its own files, store and environment, so it touches nothing of the backend's.
import { postgresStore } from "@saddlery/adapters/postgres";
import type { Store } from "@saddlery/contracts";
import { createHost, type Host } from "@saddlery/host";
import { memoryFileSystem } from "@saddlery/workspace/testing";

/** A pool of `pg`, or PGlite. */
export type Database = Parameters<typeof postgresStore>[0] & {
  query(text: string, values: unknown[]): Promise<{ rows: unknown[] }>;
};

/** A row of `tenants (id text primary key, api_key text unique, crm_token text, files json)`. */
interface Row {
  id: string;
  crm_token: string;
  /** The text of each file, by its path, such as `/repo/AGENTS.md`. */
  files: Record<string, string>;
}

export interface Tenant {
  store: Store;
  openHost(): Promise<Host>;
}

export async function findTenant(db: Database, apiKey: string, crmUrl: string): Promise<Tenant | undefined> {
  const readRow = async (): Promise<Row | undefined> =>
    (await db.query("select id, crm_token, files from tenants where api_key = $1", [apiKey])).rows[0] as
      | Row
      | undefined;
  const row = await readRow();
  if (!row) return undefined;
  const store = postgresStore(db, { namespace: row.id });
  const openHost = (): Promise<Host> =>
    createHost({
      workspace: { cwd: "/repo", home: "/home", env: {}, fs: memoryFileSystem(row.files), store },
      watch: false,
      permissions: { allow: ["mcp__crm"], ask: ["mcp__crm__refund"] },
      poolOptions: {
        servers: { crm: { transport: "http", url: crmUrl } },
        allowStdio: false,
        vetUrl: (url) => url.origin === new URL(crmUrl).origin,
        // Read for each request, so that a new token counts at once.
        headers: async () => ({ authorization: `Bearer ${(await readRow())?.crm_token}` }),
      },
    });
  return { store, openHost };
}
