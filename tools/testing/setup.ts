import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, beforeAll } from "vitest";
import { closeBrowser } from "./chromium.js";

// Even code that wrongly reads the process's own environment cannot reach the real home folder.
const home: string = join(tmpdir(), `saddlery-home-${randomUUID()}`);
process.env.HOME = home;
process.env.USERPROFILE = home;
for (const name of Object.keys(process.env)) if (name.startsWith("XDG_")) delete process.env[name];
// No hook runs in a file whose tests are all skipped, so a folder made any earlier would be left behind.
beforeAll(() => void mkdirSync(home, { recursive: true }));
afterAll(async () => {
  await closeBrowser();
  rmSync(home, { recursive: true, force: true });
});

fc.configureGlobal({ seed: Number(process.env.TEST_SEED ?? 20261225) });
