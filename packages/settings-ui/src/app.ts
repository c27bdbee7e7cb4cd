import { type ClientProfile, findProfile } from "@saddlery/clients";
import { errorMessage, isRecord, SaddleryError, type Selector, type Workspace } from "@saddlery/contracts";
import { createHost, type Host } from "@saddlery/host";
import type { ConfigTarget } from "@saddlery/mcp-config";
import type { StoreTarget } from "@saddlery/workspace";
import { Hono } from "hono";
import type { PageContext } from "./context.js";
import { createEvents } from "./events.js";
import { type FetchHandler, newToken, refusalOf } from "./local.js";
import { createOperations } from "./operations.js";
import { script, style } from "./page-assets.js";
import { lazyHost } from "./released/host.js";
import { releasedRoutes } from "./released/index.js";
import { pageRoutes } from "./routes/index.js";

/** What the page edits, and where it is mounted. */
export interface SettingsPageOptions {
  workspace: Workspace;
  /**
   * A host for the same workspace, whose report the page shows. Closing the page does not close it. By default the page
   * creates its own host.
   */
  host?: Host;
  /** The selector for roles in the mode `auto`. It is used only when the page creates its own host. */
  selector?: Selector;
  /**
   * The client whose config receives new servers. Default: `saddlery`. If this is set and the page creates its own
   * host, that host loads only this client's servers. With `a-society`, it also uses that client's skills and modes.
   */
  client?: ConfigTarget["client"];
  /** Where new servers, skills and modes go. Default: `project`. */
  scope?: ConfigTarget["scope"];
  /** The path that it is mounted at, such as `/settings`. Default: the root. */
  basePath?: string;
  /** The host names that requests may use. Default: `127.0.0.1`, `localhost` and `[::1]`. */
  hostnames?: string[];
}

/** The page and its API. It can start programs, so it answers only requests that carry its token. */
export interface SettingsPage {
  fetch: FetchHandler;
  /** The access token, generated anew for each page. Open `<basePath>/?token=<token>`. */
  token: string;
  close(): Promise<void>;
}

function html(): Response {
  const nonce = newToken();
  const head = `<meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1"><title>Saddlery</title><link rel="icon" href="data:,">`;
  return new Response(
    `<!doctype html><html lang="en"><head>${head}<style nonce="${nonce}">${style}</style></head><body><script type="module" nonce="${nonce}">${script}</script></body></html>`,
    {
      headers: {
        "content-type": "text/html; charset=utf-8",
        "content-security-policy": `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`,
      },
    },
  );
}

function profileOf(client: SettingsPageOptions["client"] = "saddlery"): ClientProfile | undefined {
  return typeof client === "string" || !("locate" in client) ? findProfile(client) : undefined;
}

function createOwnHost({ workspace, client, selector }: SettingsPageOptions): Promise<Host> {
  const profile = profileOf(client);
  // If the client keeps a store in Saddlery's format, show that client's skills and modes too.
  const owner = profile?.store?.isShared ? profile : undefined;
  return createHost({
    workspace,
    selector,
    store: owner?.name as StoreTarget["store"],
    clients: client === undefined ? undefined : [client],
    convention: owner,
    poolOptions: { graceMs: 0, unfitNames: profile?.asMcpClient?.skipsUnfitNames ? "skip" : "shorten" },
  });
}

/** Makes the settings page, as a handler that any server can mount. */
export async function createSettingsPage(options: SettingsPageOptions): Promise<SettingsPage> {
  const { workspace, client = "saddlery", basePath = "", hostnames } = options;
  const isUsersOnly = profileOf(client)?.mcp?.locations.every((location) => location.scope !== "project");
  const { scope = isUsersOnly ? "user" : "project" } = options;
  const host = options.host ?? (await createOwnHost(options));
  const token = newToken();
  const events = createEvents(host);
  const operations = createOperations();
  const page: PageContext = {
    ...{ host, workspace, client, token, operations },
    store: { workspace, scope, store: host.storage().store },
    logins: new Map(),
    refresh: () => host.refresh({ waitForServers: false }),
    announce: events.announce,
  };

  const hasEveryClient = !options.host && options.client === undefined;
  const ofOneClient = hasEveryClient ? lazyHost(() => createOwnHost({ workspace, client })) : undefined;
  const released = releasedRoutes(page, ofOneClient?.open ?? (async () => host));
  const api = new Hono().route("/page", pageRoutes(page, events)).route("/", released);
  const app = new Hono({ strict: false })
    .basePath(basePath)
    .get("/", html)
    .route("/api", api)
    .onError((error, context) => {
      const code = error instanceof SaddleryError ? error.code : undefined;
      const field = isRecord(error.cause) ? error.cause.field : undefined;
      return context.json({ error: errorMessage(error), code, field }, 400);
    });

  return {
    token,
    async close() {
      operations.close();
      events.close();
      if (!options.host) await Promise.all([host.close(), ofOneClient?.close()]);
    },
    async fetch(request) {
      const response = refusalOf(request, token, hostnames) ?? (await app.fetch(request));
      for (const [name, value] of Object.entries({
        "cache-control": "no-store",
        "referrer-policy": "no-referrer",
        "x-content-type-options": "nosniff",
      }))
        response.headers.set(name, value);
      return response;
    },
  };
}
