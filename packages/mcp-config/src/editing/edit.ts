import { type McpServerConfig, SaddleryError } from "@saddlery/contracts";
import { openTrustStore } from "@saddlery/workspace";
import { formatOf } from "../formats/index.js";
import { approvedForm } from "../loading/forms.js";
import { approvalFor, serverNamed } from "../loading/reading.js";
import { clearSwitch } from "../switches/leftover-switches.js";
import { flip, switchServer } from "../switches/switches.js";
import type {
  AddOptions,
  ConfigTarget,
  EditOptions,
  EditResult,
  RemoveOptions,
  WriteOptions,
} from "../types.js";
import { standingOf } from "./approval.js";
import { orphanWarnings, patchedLayer } from "./layers.js";
import { findServer, locationForNew, notFound, readerFor } from "./locate.js";
import { patched } from "./patch.js";
import { allOrNothing } from "./rollback.js";
import { type SaveRequest, save } from "./save.js";
import { combined, type FileEdit, transact } from "./transaction.js";

/**
 * The fields to change in a server. A field set to undefined is removed, and `env` and `headers` are replaced whole. A
 * value that is still redacted, as a listing showed it, keeps its stored value. So does an empty value, if the client
 * stores secrets separately.
 */
export type ServerPatch = McpServerConfig;

export function addition(
  target: ConfigTarget,
  name: string,
  config: McpServerConfig,
  replace = false,
): Omit<SaveRequest, "approval"> {
  if (typeof name !== "string" || !/^[\w-]+$/.test(name) || name === "__proto__") {
    throw new SaddleryError(
      "server-name-invalid",
      `${JSON.stringify(name)} cannot name a server. Use letters, digits, hyphens and underscores.`,
    );
  }
  const location = locationForNew(target);
  const configFor: SaveRequest["configFor"] = (existing) => {
    if (existing && !replace)
      throw new SaddleryError(
        "server-exists",
        `"${name}" is in ${location.path} already. Remove it, or ask to replace it.`,
      );
    return config;
  };
  return { target, location, name, configFor };
}

/** Adds a server to a client's config, and infers its transport. Adding a server to a project also approves it. */
export async function addServer(
  target: ConfigTarget,
  name: string,
  config: McpServerConfig,
  options: AddOptions = {},
): Promise<EditResult> {
  const saving = addition(target, name, config, options.replace);
  return allOrNothing((rollback) => save({ ...saving, approval: "grant" }, options, rollback));
}

/**
 * Changes some fields of a server. Switching between a local and a remote transport drops the old kind's fields. An
 * approved server stays approved, and an unapproved one stays unapproved.
 */
export async function updateServer(
  target: ConfigTarget,
  name: string,
  patch: ServerPatch,
  options: WriteOptions = {},
): Promise<EditResult> {
  const { location } = (await findServer(target, name, options)).context;
  const configFor: SaveRequest["configFor"] = (existing, stack, context) => {
    if (!existing) throw notFound(target, name);
    const current = existing.decode(() => {});
    return patchedLayer(stack, patch, context) ?? patched(current, patch, location);
  };
  return allOrNothing((rollback) =>
    save({ target, location, name, configFor, approval: "inherit" }, options, rollback),
  );
}

/**
 * Removes a server, with its stored secrets and its approval. An off switch is removed too if it applied only to this
 * server.
 */
export async function removeServer(
  target: ConfigTarget,
  name: string,
  options: RemoveOptions = {},
): Promise<EditResult> {
  const format = formatOf(target.client);
  const read = readerFor(target, options.maxBytes);
  const found = await findServer(target, name, options, read);
  const { server, context } = found;
  const change: FileEdit["change"] = (data, current) => {
    if (!serverNamed(name, format, data, current)) throw notFound(target, name);
    // Take the name off the file's deny list, or a server that is later added under it would start out disabled.
    for (const item of format.switches?.(name, data, current) ?? []) {
      if (item.path === current.location.path && item.kind === "deny-list" && current.location.hasSecrets)
        flip(item, name, true, data, current.scaffolding);
    }
    format.write(data, name, undefined, current);
  };
  const { location } = context;
  const trust = openTrustStore(target.workspace);
  const { stack, forms } = await standingOf(target, { name, data: found.data, context }, read);
  return allOrNothing(async (rollback) => {
    async function prepare(): Promise<void> {
      await options.beforeWrite?.(location.path);
      if (location.scope !== "project") return;
      const approved = forms && (await approvedForm(forms, trust));
      await trust.revoke([approvalFor(server, context).id]);
      if (approved) rollback.add(() => trust.approve([approved.approval]));
    }
    // Remove the entry before its off switch, so that a disabled server is never enabled in between.
    const removal = await transact(
      target,
      { location, name, change, prepare, isRemoval: true },
      options,
      rollback,
    );
    const clearing = await clearSwitch(target, { name, data: found.data, context }, read, options, rollback);
    return combined([removal, clearing, { paths: [], diff: "", diagnostics: orphanWarnings(name, stack) }]);
  });
}

/**
 * Enables or disables a server by its client's own mechanism, which may be in another file. Enabling a server does not
 * approve it.
 */
export async function setServerEnabled(
  target: ConfigTarget,
  name: string,
  enabled: boolean,
  options: EditOptions = {},
): Promise<EditResult> {
  return allOrNothing((rollback) => switchServer(target, name, enabled, options, rollback));
}
