// What the Servers tab does to a server as a whole.
import { removeServer, setServerEnabled } from "@saddlery/mcp-config";
import { Hono } from "hono";
import type { Outcome } from "../api.js";
import type { PageContext } from "../context.js";
import { approveServer, conflictCheck, entryNamed, targetOf } from "../servers/entries.js";
import { readPasted } from "../servers/paste.js";
import { addFromForm, changeFromForm } from "../servers/save.js";

interface Shown {
  name: string;
  revision: string;
}

/**
 * Starts a login. Resolves with the URL to send the user to, or with undefined if the server needs no login page. The
 * login continues in the background, and the server's state shows its outcome.
 */
function startLogin({ host, logins, announce }: PageContext, name: string): Promise<string | undefined> {
  if (logins.has(name)) return Promise.resolve(logins.get(name));
  return new Promise((resolve, reject) => {
    function onPage({ url }: { url: string }): void {
      logins.set(name, url);
      announce();
      resolve(url);
    }
    function onEnd(): void {
      logins.delete(name);
      announce();
    }
    host.pool
      .login(name, onPage)
      .then(() => resolve(undefined), reject)
      .finally(onEnd);
  });
}

export function serverRoutes(page: PageContext): Hono {
  const { workspace, refresh } = page;
  return new Hono()
    .post("/add", async (context) => context.json(await addFromForm(page, await context.req.json())))
    .post("/change", async (context) => context.json(await changeFromForm(page, await context.req.json())))
    .post("/paste", async (context) => {
      const { text } = await context.req.json<{ text: string }>();
      return context.json(readPasted(text, workspace));
    })
    .post("/remove", async (context) => {
      const { name, revision } = await context.req.json<Shown>();
      const beforeWrite = conflictCheck(page, name, revision);
      const { paths, diagnostics } = await removeServer(targetOf(page, entryNamed(page, name)), name, {
        beforeWrite,
      });
      await refresh();
      return context.json({ paths, diagnostics } satisfies Outcome);
    })
    .post("/switch", async (context) => {
      const { name, enabled } = await context.req.json<{ name: string; enabled: boolean }>();
      const { paths, diagnostics } = await setServerEnabled(
        targetOf(page, entryNamed(page, name)),
        name,
        enabled,
      );
      await refresh();
      return context.json({ paths, diagnostics } satisfies Outcome);
    })
    .post("/approve", async (context) => {
      const { name, revision } = await context.req.json<Shown>();
      await approveServer(page, name, revision);
      await refresh();
      return context.json({});
    })
    .post("/retry", async (context) => {
      await refresh();
      return context.json({});
    })
    .post("/login", async (context) => {
      const { name } = await context.req.json<{ name: string }>();
      return context.json({ url: await startLogin(page, name) });
    });
}
