import {
  errorMessage,
  type McpServerConfig,
  type McpTransport,
  type SaddleryError,
  serverConfigFault,
} from "@saddlery/contracts";
import { REDACTED } from "@saddlery/contracts/redact";
import {
  addServer,
  type ConfigTarget,
  describeServer,
  parseArgumentLines,
  parseRows,
  removeServer,
  type ServerEntry,
  setServerEnabled,
  updateServer,
} from "@saddlery/mcp-config";
import { Hono } from "hono";
import type { PageContext } from "../context.js";
import { approveServer, entryNamed, revisionOf, targetOf } from "../servers/entries.js";
import { fieldError } from "../servers/fields.js";
import { isAboutName } from "../servers/save.js";
import type { OpenHost } from "./host.js";
import type { ServerForm, Views } from "./views.js";

function formOf({ name, config }: ServerEntry): ServerForm {
  const rows = (values: Record<string, string> = {}): string =>
    Object.entries(values)
      .map(([key, value]) => `${key}=${value === REDACTED ? "" : value}`)
      .join("\n");
  const { transport = "stdio", command = "", args = [], url = "" } = config;
  return {
    name,
    transport,
    command,
    args: args.join("\n"),
    env: rows(config.env),
    url,
    headers: rows(config.headers),
  };
}

function configOf(form: ServerForm, existing: ServerEntry | undefined): McpServerConfig {
  const stored = existing?.reveal() ?? {};
  const rows = (field: "env" | "headers"): Record<string, string> => {
    try {
      return Object.fromEntries(
        Object.entries(parseRows(form[field])).map(([key, value]) => [
          key,
          value || (stored[field]?.[key] ?? ""),
        ]),
      );
    } catch (error) {
      throw fieldError(field, errorMessage(error));
    }
  };
  // Keep the stored arguments if the field is unchanged, since one argument per line cannot represent an empty argument
  // or a line break. Redacted arguments stay redacted here, and `updateServer` restores their values.
  const isUntouched = existing !== undefined && form.args === formOf(existing).args;
  const args = isUntouched ? (existing.config.args ?? []) : parseArgumentLines(form.args);
  const transport = form.transport as McpTransport;
  const config =
    transport === "stdio"
      ? { transport, command: form.command.trim(), args, env: rows("env") }
      : { transport, url: form.url.trim(), headers: rows("headers") };
  if (serverConfigFault(config))
    throw transport === "stdio"
      ? fieldError("command", "Give the program that starts the server.")
      : fieldError("url", "Give an http:// or https:// address.");
  return config;
}

export function serverRoutes(shared: PageContext, openHost: OpenHost): Hono {
  const { workspace, client, store } = shared;
  const target: ConfigTarget = {
    client,
    scope: store.scope,
    workspace,
    secretStore: shared.host.storage().secretStore,
  };
  const openPage = async (): Promise<PageContext> => ({ ...shared, host: await openHost() });
  const holding = (page: PageContext, name: string): ConfigTarget => targetOf(page, entryNamed(page, name));

  return new Hono()
    .get("/", async (context) => {
      const page = await openPage();
      const { host } = page;
      const tools = await host.pool.tools().catch(() => []);
      const servers = host.servers().map((entry) => {
        const { name, enabled, approved } = entry;
        const status = host.pool.status().find((item) => item.name === name);
        return {
          form: formOf(entry),
          state: enabled ? (approved ? (status?.state ?? "idle") : "unapproved") : "disabled",
          details: describeServer(entry),
          tools: tools.flatMap(({ origin }) => (origin?.server === name ? origin.tool : [])),
          error: status?.error && [status.error, status.stderr].join("\n").trim(),
          revision: revisionOf(page, entry),
        };
      });
      const notices = [
        ...host.diagnostics(),
        ...host.pool.diagnostics().filter(({ severity }) => severity !== "error"),
      ];
      return context.json({ servers, notices } satisfies Views["servers"]);
    })
    .post("/save", async (context) => {
      const page = await openPage();
      const { form, isNew } = await context.req.json<{ form: ServerForm; isNew: boolean }>();
      const config = configOf(form, isNew ? undefined : entryNamed(page, form.name));
      let tools: string[] = [];
      const verify = async (name: string, whole: McpServerConfig): Promise<string[]> => {
        tools = await page.host.verifyServer(name, whole);
        return tools;
      };
      const saving = isNew
        ? addServer(target, form.name, config, { verify })
        : updateServer(holding(page, form.name), form.name, config, { verify });
      const { diagnostics } = await saving.catch((error: SaddleryError) =>
        Promise.reject(isAboutName(error) ? fieldError("name", error.message) : error),
      );
      return context.json({ tools, diagnostics });
    })
    .post("/:action{remove|enable|disable|approve}", async (context) => {
      const page = await openPage();
      const { name, revision } = await context.req.json<{ name: string; revision?: string }>();
      const action = context.req.param("action");
      if (action === "remove") await removeServer(holding(page, name), name);
      else if (action !== "approve") await setServerEnabled(holding(page, name), name, action === "enable");
      else await approveServer(page, name, revision);
      return context.json({});
    });
}
