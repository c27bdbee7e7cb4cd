// Adds and changes servers for the form.
import {
  type Diagnostic,
  errorMessage,
  isRecord,
  type McpServerConfig,
  SaddleryError,
} from "@saddlery/contracts";
import {
  addServer,
  type ConfigTarget,
  type EditResult,
  formatOf,
  type ServerEntry,
  updateServer,
  type WriteOptions,
} from "@saddlery/mcp-config";
import type { NewServer, Outcome, ServerChange, ServerSaving } from "../api.js";
import type { PageContext } from "../context.js";
import { conflictCheck, entryNamed, targetFor, targetOf, unchangedEntry } from "./entries.js";
import { configOf, fieldError, markEntry, patchOf, requireNoCopiedSecret } from "./fields.js";

/**
 * Whether an error is about the server's name. When only one client's format rejects a name, that error is the `cause`
 * of a more general one.
 */
export function isAboutName({ code, cause }: SaddleryError): boolean {
  if (code === "server-name-invalid" || code === "server-exists") return true;
  return isRecord(cause) && cause.code === "server-name-invalid";
}

/** Runs an edit that can be cancelled until its file is locked, and that connects first if asked to. */
async function save(
  { host, operations, refresh }: PageContext,
  { id, name, connect }: ServerSaving,
  edit: (options: WriteOptions) => Promise<EditResult>,
  checkConflict?: (path: string) => Promise<void>,
): Promise<Outcome> {
  let tools: string[] | undefined;
  let needsLogin = false;
  const editing = operations.run(id, (signal) => {
    async function verify(_name: string, config: McpServerConfig): Promise<string[]> {
      try {
        tools = await host.verifyServer(name, config, { signal });
        return tools;
      } catch (error) {
        needsLogin = error instanceof SaddleryError && error.code === "login-required";
        throw error;
      }
    }
    async function beforeWrite(path: string): Promise<void> {
      await checkConflict?.(path);
      signal.throwIfAborted();
    }
    return edit({ verify: connect ? verify : undefined, beforeWrite });
  });
  const { paths, diagnostics } = await editing.catch((error: unknown) => {
    if (needsLogin)
      throw new SaddleryError("login-required", `"${name}" answers, and needs a login. It is not saved yet.`);
    if (!(error instanceof SaddleryError) || !isAboutName(error)) throw error;
    const message =
      error.code === "server-exists" ? `That file has a server "${name}" already.` : errorMessage(error);
    throw fieldError("name", message, error.code);
  });
  await refresh();
  return { paths, diagnostics, tools };
}

function shadowWarnings({ host }: PageContext, { name, client, scope }: NewServer): Diagnostic[] {
  const winner = host.servers().find((server) => server.name === name);
  if (!winner) return [];
  const warning = (message: string): Diagnostic => ({
    code: "server-shadowed",
    severity: "warning",
    message,
  });
  if (winner.client !== client || winner.scope !== scope)
    return [warning(`Agents do not get it, since the "${name}" in ${winner.path} comes first.`)];
  return winner.shadows.map(({ path }) => warning(`Agents no longer get the "${name}" in ${path}.`));
}

export async function addFromForm(page: PageContext, request: NewServer): Promise<Outcome> {
  const { name, client, scope, fields, extra, replace } = request;
  const target = targetFor(page, client, scope);
  const config = { ...extra, ...configOf(fields) };
  const outcome = await save(page, request, (options) =>
    addServer(target, name, config, { ...options, replace }),
  );
  return { ...outcome, diagnostics: [...(outcome.diagnostics ?? []), ...shadowWarnings(page, request)] };
}

/**
 * Throws if an edit empties a value in a config whose secrets are stored separately. There `updateServer` would take
 * the empty value to mean "keep the stored one".
 */
function requireNoEmptiedSecret(
  { client, workspace }: ConfigTarget,
  entry: ServerEntry,
  patch: McpServerConfig,
): void {
  const location = formatOf(client)
    .locate(workspace)
    .find(({ path }) => path === entry.path);
  if (!location?.hasSecrets) return;
  const stored = entry.reveal();
  for (const field of ["env", "headers"] as const) {
    const emptied = Object.keys(patch[field] ?? {}).find(
      (key) => patch[field]?.[key] === "" && stored[field]?.[key],
    );
    if (emptied !== undefined) throw fieldError(field, `Give "${emptied}" a value, or remove its row.`);
  }
}

export async function changeFromForm(page: PageContext, request: ServerChange): Promise<Outcome> {
  const { name, revision, changes } = request;
  const target = targetOf(page, entryNamed(page, name));
  const entry = await unchangedEntry(page, name, revision);
  const marked = markEntry(entry);
  if (entry.scope === "project" && entry.mergedFrom?.length) requireNoCopiedSecret(changes, marked);
  const patch = patchOf(changes, marked);
  requireNoEmptiedSecret(target, entry, patch);
  const update = (options: WriteOptions): Promise<EditResult> => updateServer(target, name, patch, options);
  return save(page, request, update, conflictCheck(page, name, revision));
}
