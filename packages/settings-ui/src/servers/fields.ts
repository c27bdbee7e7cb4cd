// Turns a server's config into the form's fields, and changed fields back into config.
import { type McpServerConfig, SaddleryError, serverConfigFault, transportOf } from "@saddlery/contracts";
import { redactServer } from "@saddlery/contracts/redact";
import type { ServerEntry } from "@saddlery/mcp-config";
import type { Failure, Row, ServerFields } from "../api.js";
import { createMarks, type Marks } from "./marks.js";

type SecretField = "command" | "args" | "env" | "url" | "headers";

/** A server's fields, and what their marks stand for. */
export interface MarkedFields {
  fields: ServerFields;
  marks: Record<SecretField, Marks>;
}

export const fieldError = (field: Failure["field"], message: string, code = "form-invalid"): SaddleryError =>
  new SaddleryError(code, message, { cause: { field } });

/** The fields of a config that is not stored, in which nothing is hidden. */
export function plainFields(config: McpServerConfig): ServerFields {
  const { command = "", args = [], env = {}, cwd = "", url = "", headers = {} } = config;
  const rows = (values: Record<string, string>): Row[] =>
    Object.entries(values).map(([key, value]) => ({ key, value }));
  return { transport: transportOf(config), command, args, env: rows(env), cwd, url, headers: rows(headers) };
}

/** Builds the form's fields with a mark in place of each secret. `shown` is the redacted form of `real`. */
export function markFields(real: McpServerConfig, shown: McpServerConfig): MarkedFields {
  const marks = {
    command: createMarks(),
    args: createMarks(),
    env: createMarks(),
    url: createMarks(),
    headers: createMarks(),
  };
  const rows = (field: "env" | "headers"): Row[] =>
    Object.entries(real[field] ?? {}).map(([key, value]) => ({
      key,
      value: marks[field].hide(shown[field]?.[key] ?? "", value),
    }));
  const fields = {
    transport: transportOf(real),
    command: marks.command.hide(shown.command ?? "", real.command ?? ""),
    args: (real.args ?? []).map((arg, index) => marks.args.hide(shown.args?.[index] ?? "", arg)),
    env: rows("env"),
    cwd: real.cwd ?? "",
    url: marks.url.hide(shown.url ?? "", real.url ?? ""),
    headers: rows("headers"),
  };
  return { fields, marks };
}

/** All that a project's files say of an unapproved server is shown, since the user must judge it. */
export function markEntry(entry: ServerEntry): MarkedFields {
  const shown = entry.approved ? entry.config : (entry.review?.() ?? entry.config);
  return markFields(entry.reveal(), shown);
}

function recordOf(field: "env" | "headers", rows: Row[], marks: Marks): Record<string, string> | undefined {
  const entries = rows
    .filter(({ key, value }) => key.trim() !== "" || value !== "")
    .map(({ key, value }) => [key.trim(), marks.restore(value)] as const);
  const seen = new Set<string>();
  for (const [key, value] of entries) {
    if (!/^[^\s=]+$/.test(key) || (field === "headers" && key.includes(":")))
      throw fieldError(field, key ? `"${key}" cannot be a name here.` : "A value needs a name.");
    const folded = field === "headers" ? key.toLowerCase() : key;
    if (seen.has(folded)) throw fieldError(field, `"${key}" is there twice.`);
    if (field === "headers" && /[\r\n]/.test(value))
      throw fieldError(field, `"${key}" cannot have a line break.`);
    seen.add(folded);
  }
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/**
 * Throws if an edit would move a stored secret to where a listing would print it, as when the `-e` before it is
 * deleted.
 */
function requireStillHidden(field: SecretField, given: string[], shown: string[], marks: Marks): void {
  for (const [index, text] of given.entries()) {
    if (marks.exposes(text, shown[index] ?? ""))
      throw fieldError(
        field,
        `The secret in ${text} would no longer be hidden. Keep the flag or name before it, or type the value itself.`,
      );
  }
}

/** The config of the fields that `changes` has. A field that was emptied is undefined, which removes it. */
export function patchOf(changes: Partial<ServerFields>, { marks }: MarkedFields): McpServerConfig {
  const { transport, command, args, env, cwd, url, headers } = changes;
  const patch: McpServerConfig = {};
  if (transport !== undefined) patch.transport = transport;
  if (command !== undefined) patch.command = marks.command.restore(command.trim());
  if (args !== undefined) patch.args = args.map(marks.args.restore);
  if (env !== undefined) patch.env = recordOf("env", env, marks.env);
  if (cwd !== undefined) patch.cwd = cwd.trim() || undefined;
  if (url !== undefined) patch.url = marks.url.restore(url.trim());
  if (headers !== undefined) patch.headers = recordOf("headers", headers, marks.headers);

  if (patch.command === "") throw fieldError("command", "Give the program that starts the server.");
  if (patch.url !== undefined && serverConfigFault({ transport: "http", url: patch.url }))
    throw fieldError("url", "Give an http:// or https:// address.");
  const shown = redactServer(patch);
  requireStillHidden("command", [command ?? ""], [shown.command ?? ""], marks.command);
  requireStillHidden("args", args ?? [], shown.args ?? [], marks.args);
  requireStillHidden("url", [url ?? ""], [shown.url ?? ""], marks.url);
  return patch;
}

/** The config of a new server. The fields of the other kind of transport are left out. */
export function configOf({
  transport,
  command,
  args,
  env,
  cwd,
  url,
  headers,
}: ServerFields): McpServerConfig {
  const fields = transport === "stdio" ? { command, args, env, cwd } : { url, headers };
  return patchOf({ transport, ...fields }, markFields({}, {}));
}

/**
 * Throws if a changed field contains a stored secret. An entry that is merged from several files has the secrets of all
 * of them, so saving one could copy it from the user's config into the project's.
 */
export function requireNoCopiedSecret(changes: Partial<ServerFields>, { fields, marks }: MarkedFields): void {
  const movedRows = (field: "env" | "headers"): string[] =>
    (changes[field] ?? [])
      .filter(({ key, value }) => !fields[field].some((row) => row.key === key && row.value === value))
      .map(({ value }) => value);
  const written: Record<SecretField, string[]> = {
    command: [changes.command ?? ""],
    args: changes.args ?? [],
    env: movedRows("env"),
    url: [changes.url ?? ""],
    headers: movedRows("headers"),
  };
  for (const field of Object.keys(written) as SecretField[]) {
    if (written[field].some((text) => marks[field].secretsIn(text).length > 0))
      throw fieldError(
        field,
        "This server is merged from several files, so its secret could be copied from yours into the project's. Type the value itself, or edit the file.",
      );
  }
}
