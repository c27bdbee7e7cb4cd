import { isDeepStrictEqual } from "node:util";
import { type McpServerConfig, SaddleryError, transportOf } from "@saddlery/contracts";
import { REDACTED, redactServer } from "@saddlery/contracts/redact";
import { openTrustStore } from "@saddlery/workspace";
import { mapValues, objectAt, valueAt } from "./data.js";
import type { ConfigData, ConfigLocation, ServerSwitch } from "./format.js";
import { formatOf } from "./formats/index.js";
import { findServer, locationForNew, notFound } from "./locate.js";
import { approvalFor, createReader, isOff, serversIn } from "./reading.js";
import { REMOTE_FIELDS, type Saving, STDIO_FIELDS, save } from "./save.js";
import { type Change, combined, transact } from "./transaction.js";
import type { AddOptions, ConfigTarget, EditOptions, EditResult, WriteOptions } from "./types.js";

/**
 * Fields to change; one that is given as undefined is removed. `env` and `headers` are replaced whole. What
 * a listing showed as hidden keeps its stored value, and so does a blank value where secrets are kept apart.
 */
export type ServerPatch = McpServerConfig;

export function addition(
  target: ConfigTarget,
  name: string,
  config: McpServerConfig,
  replace = false,
): Omit<Saving, "approval"> {
  if (typeof name !== "string" || !/^[\w-]+$/.test(name) || name === "__proto__") {
    throw new SaddleryError(
      "server-name-invalid",
      `${JSON.stringify(name)} cannot name a server. Use letters, digits, hyphens and underscores.`,
    );
  }
  const location = locationForNew(target);
  const configFor: Saving["configFor"] = (existing) => {
    if (existing && !replace)
      throw new SaddleryError(
        "server-exists",
        `"${name}" is in ${location.path} already. Remove it, or ask to replace it.`,
      );
    return config;
  };
  return { target, location, name, configFor };
}

/** Adds a server, and infers its transport. In a project, adding it approves it. */
export async function addServer(
  target: ConfigTarget,
  name: string,
  config: McpServerConfig,
  options: AddOptions = {},
): Promise<EditResult> {
  return save({ ...addition(target, name, config, options.replace), approval: "grant" }, options);
}

function patched(
  current: McpServerConfig,
  patch: ServerPatch,
  { hasSecrets }: ConfigLocation,
): McpServerConfig {
  const shown = redactServer(current);
  const restored = mapValues(patch as ConfigData, (value, field) => {
    if (isDeepStrictEqual(value, valueAt(shown, [field]))) return valueAt(current, [field]);
    if (!["env", "headers", "oauth"].includes(field) || !value) return value;
    return mapValues(value as ConfigData, (item, key) =>
      item === REDACTED || (hasSecrets && item === "") ? (valueAt(current, [field, key]) ?? item) : item,
    );
  });
  const wasLocal = transportOf(current) === "stdio";
  const transport =
    patch.transport ??
    (wasLocal
      ? patch.url && !patch.command
        ? "http"
        : "stdio"
      : patch.command && !patch.url
        ? "stdio"
        : transportOf(current));
  const otherKind: readonly string[] = transport === "stdio" ? REMOTE_FIELDS : STDIO_FIELDS;
  return {
    ...Object.fromEntries(Object.entries(current).filter(([field]) => !otherKind.includes(field))),
    ...restored,
    transport,
  };
}

/** Changes some fields of a server. A new kind of transport drops the old kind's fields. It stays as approved as it was. */
export async function updateServer(
  target: ConfigTarget,
  name: string,
  patch: ServerPatch,
  options: WriteOptions = {},
): Promise<EditResult> {
  const { location } = (await findServer(target, name, options)).context;
  const configFor: Saving["configFor"] = (existing) => {
    if (!existing) throw notFound(target, name);
    return patched(
      existing.decode(() => {}),
      patch,
      location,
    );
  };
  return save({ target, location, name, configFor, approval: "inherit" }, options);
}

/** Removes a server, with its stored secrets and its approval. */
export async function removeServer(
  target: ConfigTarget,
  name: string,
  options: EditOptions = {},
): Promise<EditResult> {
  const format = formatOf(target.client);
  const { server, context } = await findServer(target, name, options);
  const remove: Change = (data, current) => {
    if (!serversIn(format, data, current).some((item) => item.name === name)) throw notFound(target, name);
    // Otherwise a later server of this name would be born disabled.
    for (const item of format.switches?.(name, data, current) ?? []) {
      if (item.path === current.location.path && item.kind === "deny-list" && current.location.hasSecrets)
        flip(item, name, true, data);
    }
    format.write(data, name, undefined, current);
  };
  const result = await transact(target, context.location, remove, options);
  if (context.location.scope === "project" && !options.dryRun)
    await openTrustStore(target.workspace).revoke([approvalFor(server, context).id]);
  return result;
}

function flip(item: ServerSwitch, name: string, enabled: boolean, data: ConfigData): void {
  if (isOff(item, name, data) !== enabled) return;
  const parent = objectAt(data, item.keys.slice(0, -1));
  const key = item.keys.at(-1) ?? "";
  if (item.kind === "enabled" || item.kind === "disabled") {
    parent[key] = enabled === (item.kind === "enabled");
    return;
  }
  const names = valueAt(parent, [key]) ?? [];
  if (!Array.isArray(names)) throw new Error(`"${key}" must be a list`);
  parent[key] =
    enabled === (item.kind === "allow-list") ? [...names, name] : names.filter((other) => other !== name);
}

/** Turns a server on or off in its client's own way, which may be in another file. It approves nothing. */
export async function setServerEnabled(
  target: ConfigTarget,
  name: string,
  enabled: boolean,
  options: EditOptions = {},
): Promise<EditResult> {
  const format = formatOf(target.client);
  const { data, context } = await findServer(target, name, options);
  const switches = format.switches?.(name, data, context) ?? [];
  if (!enabled && switches.length === 0) {
    throw new SaddleryError(
      "config-unsupported",
      `${format.name} has no way to disable a server in its files. Use its own settings, or remove the server.`,
    );
  }
  const read = createReader(options.maxBytes);
  const results: EditResult[] = [];
  for (const item of enabled ? switches : switches.slice(0, 1)) {
    if (isOff(item, name, await read(item.path)) !== enabled) continue;
    const isOwnFile = item.path === context.location.path;
    const change: Change = (current, fresh) => {
      if (isOwnFile && !serversIn(format, current, fresh).some((server) => server.name === name))
        throw notFound(target, name);
      flip(item, name, enabled, current);
    };
    const result = await transact(
      target,
      isOwnFile ? context.location : { scope: target.scope, path: item.path },
      change,
      options,
    );
    results.push(
      enabled || !item.note
        ? result
        : {
            ...result,
            diagnostics: [{ code: "switch-scope", severity: "info", path: item.path, message: item.note }],
          },
    );
  }
  return combined(results);
}
