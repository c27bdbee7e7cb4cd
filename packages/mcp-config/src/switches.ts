import { SaddleryError } from "@saddlery/contracts";
import { findProject, isInside } from "@saddlery/workspace";
import { objectAt, valueAt } from "./data.js";
import type { ConfigData, ConfigLocation, ServerSwitch } from "./format.js";
import { formatOf } from "./formats/index.js";
import { findServer, notFound, readerFor } from "./locate.js";
import { isOff, isUsersConfig, serverNamed } from "./reading.js";
import type { Rollback } from "./rollback.js";
import type { Scaffolding } from "./scaffolding.js";
import { combined, type FileEdit, transact } from "./transaction.js";
import type { ConfigTarget, EditOptions, EditResult } from "./types.js";

/** Sets a switch in `data`. A key that was made only to disable the server goes when it is enabled. */
export function flip(
  item: ServerSwitch,
  name: string,
  enabled: boolean,
  data: ConfigData,
  scaffolding: Scaffolding | undefined,
): void {
  if (isOff(item, name, data) !== enabled) return;
  const isFlag = item.kind === "enabled" || item.kind === "disabled";
  // A flag that is on now was written by someone else, whatever an old note says.
  if (isFlag && !enabled) scaffolding?.delete(item.keys);
  scaffolding?.addMissing(data, item.keys);
  const parent = objectAt(data, item.keys.slice(0, -1));
  const key = item.keys.at(-1) ?? "";
  if (isFlag) {
    if (enabled && scaffolding?.has(item.keys)) delete parent[key];
    else parent[key] = enabled === (item.kind === "enabled");
    return;
  }
  const names = valueAt(parent, [key]) ?? [];
  if (!Array.isArray(names)) throw new Error(`"${key}" must be a list`);
  parent[key] =
    enabled === (item.kind === "allow-list") ? [...names, name] : names.filter((other) => other !== name);
}

/** Whose file a switch is in. A project's server can have its switch in the user's file, and the reverse. */
export function locationOfSwitch({ client, workspace }: ConfigTarget, path: string): ConfigLocation {
  const isUsers = isUsersConfig(path, formatOf(client), workspace);
  const isInProject = [findProject(workspace).root, workspace.cwd].some((folder) => isInside(folder, path));
  return { scope: isInProject && !isUsers ? "project" : "user", path };
}

/** Disables a server by its first switch, or enables it by all of them. */
export async function switchServer(
  target: ConfigTarget,
  name: string,
  enabled: boolean,
  options: EditOptions,
  rollback: Rollback,
): Promise<EditResult> {
  const format = formatOf(target.client);
  const read = readerFor(target, options.maxBytes);
  const { data, context } = await findServer(target, name, options, read);
  const switches = format.switches?.(name, data, context) ?? [];
  if (!enabled && switches.length === 0) {
    throw new SaddleryError(
      "config-unsupported",
      `${format.name} has no way to disable a server in its files. Use its own settings, or remove the server.`,
    );
  }
  const results: EditResult[] = [];
  for (const item of enabled ? switches : switches.slice(0, 1)) {
    if (isOff(item, name, await read(item.path)) !== enabled) continue;
    const isOwnFile = item.path === context.location.path;
    const edit: FileEdit = {
      location: isOwnFile ? context.location : locationOfSwitch(target, item.path),
      name,
      isForSwitch: !isOwnFile,
      change(current, fresh) {
        if (isOwnFile && !serverNamed(name, format, current, fresh)) throw notFound(target, name);
        flip(item, name, enabled, current, fresh.scaffolding);
      },
    };
    const result = await transact(target, edit, options, rollback);
    if (!enabled && item.note)
      result.diagnostics.push({
        code: "switch-scope",
        severity: "info",
        path: item.path,
        message: item.note,
      });
    results.push(result);
  }
  return combined(results);
}
