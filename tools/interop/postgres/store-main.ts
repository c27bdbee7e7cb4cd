// One process of a backend. Its arguments are a database's URL, a namespace and a job.

import { createRequire } from "node:module";
import { text } from "node:stream/consumers";
import { type PostgresPool, postgresStore } from "@saddlery/adapters/postgres";

// `pg` is installed only for the interop tests, so the type check must not need it.
const { Pool }: { Pool: new (options: object) => PostgresPool & { end(): Promise<void> } } = createRequire(
  import.meta.url,
)("pg");

const [connectionString, namespace = "", job] = process.argv.slice(2);
const pool = new Pool({ connectionString, max: 1 });
const store = postgresStore(pool, { namespace });

if (job === "hold") {
  await store.update("count", async () => {
    console.log("holding");
    await text(process.stdin);
    return -1;
  });
} else {
  // The test closes the input of all processes at once, so that they meet an empty database together.
  console.log("waiting");
  await text(process.stdin);
  for (let round = 0; round < 25; round++) {
    await store.update("count", async (count) => {
      await new Promise((resolve) => setTimeout(resolve, 2));
      return Number(count ?? 0) + 1;
    });
  }
}
await pool.end();
