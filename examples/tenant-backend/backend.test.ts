import { once } from "node:events";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { PGlite } from "@electric-sql/pglite";
import { onTestFinished, test } from "vitest";
import { createBackend } from "./backend.js";
import { runScenario } from "./scenario.mjs";

test("a call paused in one backend is finished once in another, and tenants see nothing of each other", async () => {
  const db = new PGlite();
  onTestFinished(() => db.close());
  async function start({ crmUrl, modelUrl }) {
    const model = createOpenAICompatible({ name: "model", baseURL: modelUrl })("any");
    const server = createBackend(db, model, crmUrl);
    await once(server.listen(0, "127.0.0.1"), "listening");
    const kill = () => server.close().closeAllConnections();
    onTestFinished(kill);
    return { origin: `http://127.0.0.1:${server.address().port}`, kill };
  }
  await runScenario({ db, tenantCount: 5, start });
});
