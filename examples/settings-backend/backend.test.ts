import { expect, test } from "vitest";
import { sandbox } from "#testing";
import { settingsBackend } from "./backend.js";

test("a screen can add, switch off, list and delete a server, and never sees its secret", async () => {
  const handle = settingsBackend({ scope: "project", workspace: sandbox().workspace });
  const send = async (method, name = "", body) =>
    (await handle(new Request(`http://localhost/${name}`, { method, body: JSON.stringify(body) }))).json();
  await send("PUT", "git", { command: "git-mcp", env: { TOKEN: "canary" } });
  await send("PATCH", "git", { enabled: false });
  expect((await send("GET")).servers).toMatchObject([
    { name: "git", enabled: false, config: { env: { TOKEN: "[redacted]" } } },
  ]);
  await send("DELETE", "git");
  expect((await send("DELETE", "git")).error).toContain('no server "git"');
});
