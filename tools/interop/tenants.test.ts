import { fileURLToPath } from "node:url";
import pg from "pg";
import { onTestFinished, test } from "vitest";
import { runScenario } from "../../examples/tenant-backend/scenario.mjs";
import { freePort, runHttpServer } from "../testing/servers.js";
import { startPostgres } from "./postgres.js";

const main = fileURLToPath(new URL("../../examples/tenant-backend/main.ts", import.meta.url));

test("200 tenants pause in one process, which is killed, and finish in another", {
  timeout: 600_000,
}, async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  const db = new pg.Pool({ connectionString: postgres.url });
  onTestFinished(() => db.end());
  async function start({ crmUrl, modelUrl }) {
    const port = await freePort();
    const env = { DATABASE_URL: postgres.url, CRM_URL: crmUrl, MODEL_URL: modelUrl, MODEL: "any" };
    return {
      origin: `http://127.0.0.1:${port}`,
      kill: await runHttpServer(["--import", "tsx", main], port, env),
    };
  }
  await runScenario({ db, tenantCount: 200, start });
});
