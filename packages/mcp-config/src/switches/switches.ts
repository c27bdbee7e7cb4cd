import { type Diagnostic, SaddleryError } from "@saddlery/contracts";
import { findProject, isInside } from "@saddlery/workspace";
import { isSameData, objectAt, valueAt } from "../data.js";
import { type Stack, stackAround } from "../editing/layers.js";
import { findServer, notFound, readerFor } from "../editing/locate.js";
import type { Rollback } from "../editing/rollback.js";
import type { Scaffolding } from "../editing/scaffolding.js";
import { combined, type FileEdit, transact } from "../editing/transaction.js";
import type { ConfigData, ConfigLocation } from "../format.js";
import { formatOf } from "../formats/index.js";
import type { ProfileSwitch } from "../formats/profile-switches.js";
import { offFlagsOf } from "../loading/entry-notes.js";
import { decidingLayer, type Layer } from "../loading/layers.js";
import { isOff, isUsersConfig, serverNamed } from "../loading/reading.js";
import { ruleWarnings } from "../loading/server-rules.js";
import type { ConfigTarget, EditOptions, EditResult } from "../types.js";
import { isMistyped } from "./flags.js";

const isFlag = ({ kind }: ProfileSwitch): boolean => kind === "enabled" || kind === "disabled";

/** Whether a switch already says what is wanted, in a form that its client reads. */
function isSet(item: ProfileSwitch, name: string, enabled: boolean, data: ConfigData): boolean {
  return isOff(item, name, data) !== enabled && !(isFlag(item) && isMistyped(valueAt(data, item.keys)));
}

/** Sets a switch in `data`. Enabling deletes a flag that was created only to disable the server. */
export function flip(
  item: ProfileSwitch,
  name: string,
  enabled: boolean,
  data: ConfigData,
  scaffolding: Scaffolding | undefined,
): void {
  if (isSet(item, name, enabled, data)) return;
  // The flag is on now, so someone else wrote it. Forget any old note that says that we created it.
  if (isFlag(item) && !enabled) scaffolding?.delete(item.keys);
  scaffolding?.addMissing(data, item.keys);
  const parent = objectAt(data, item.keys.slice(0, -1));
  const key = item.keys.at(-1) ?? "";
  if (isFlag(item)) {
    if (enabled && (item.isStray || scaffolding?.has(item.keys))) delete parent[key];
    else parent[key] = enabled === (item.kind === "enabled");
    return;
  }
  const names = valueAt(parent, [key]) ?? [];
  if (!Array.isArray(names)) throw new Error(`"${key}" must be a list`);
  parent[key] =
    enabled === (item.kind === "allow-list") ? [...names, name] : names.filter((other) => other !== name);
  if (enabled && isOff(item, name, data))
    throw new Error(`a pattern in "${key}" turns off "${name}" with others`);
}

/**
 * Works out the scope of a switch's file. A project's server can have its switch in the user's file, and the reverse.
 */
export function locationOfSwitch({ client, workspace }: ConfigTarget, path: string): ConfigLocation {
  const isUsers = isUsersConfig(path, formatOf(client), workspace);
  const isInProject = [findProject(workspace).root, workspace.cwd].some((folder) => isInside(folder, path));
  return { scope: isInProject && !isUsers ? "project" : "user", path };
}

const flagOf = ({ source, keys, dialect: { flag } }: Layer): ProfileSwitch[] =>
  flag ? [{ path: source.location.path, keys: [...keys, flag], kind: flag }] : [];

/**
 * The higher-precedence entries that would overrule enabling or disabling. The edit may change those in `ours`, but
 * not those in `theirs`.
 */
function overruling({ above, own }: Stack, enabled: boolean): { ours: Layer[]; theirs: Layer[] } {
  const layers = above.filter(({ isOn }) => isOn === !enabled);
  // We may change a layer of our own scope. When enabling, we may also change a partial entry of another scope,
  // since it still needs approval. A complete entry there is a separate server.
  const isOurs = ({ source, kind }: Layer): boolean =>
    source.scope === own?.source.scope || (enabled && !kind);
  return { ours: layers.filter(isOurs), theirs: layers.filter((layer) => !isOurs(layer)) };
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
  const switches: ProfileSwitch[] = format.switches?.(name, data, context) ?? [];
  if (!enabled && switches.length === 0) {
    throw new SaddleryError(
      "config-unsupported",
      `${format.name} has no way to disable a server in its files. Use its own settings, or remove the server.`,
    );
  }
  const placed = { name, data, context };
  const stack = await stackAround(target, placed, read);
  const { own, below } = stack;
  const { ours, theirs } = overruling(stack, enabled);
  const strays = own ? offFlagsOf(own).filter(({ isStray }) => isStray) : [];
  const items = enabled
    ? [...switches, ...strays, ...ours.flatMap(offFlagsOf)]
    : [...switches.slice(0, 1), ...ours.flatMap(flagOf)];
  // If a lower entry disables the server, write an explicit flag. Without one, this entry would inherit that state.
  const ownFlag = enabled && own && decidingLayer(below)?.isOn === false ? flagOf(own)[0] : undefined;

  const results: EditResult[] = [];
  for (const item of items) {
    const mustSayOn = item.path === ownFlag?.path && isSameData(item.keys, ownFlag.keys);
    if (!mustSayOn && isSet(item, name, enabled, await read(item.path))) continue;
    const isOwnFile = item.path === context.location.path;
    const edit: FileEdit = {
      location: isOwnFile ? context.location : locationOfSwitch(target, item.path),
      name,
      isForSwitch: !isOwnFile,
      change(current, fresh) {
        if (isOwnFile && !serverNamed(name, format, current, fresh)) throw notFound(target, name);
        if (mustSayOn) objectAt(current, item.keys.slice(0, -1))[item.kind] = item.kind === "enabled";
        else flip(item, name, enabled, current, fresh.scaffolding);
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
  const diagnostics = theirs.map(
    ({ source: { location } }): Diagnostic => ({
      code: "switch-scope",
      severity: "warning",
      path: location.path,
      message: `In this project, ${location.path} still turns "${name}" ${enabled ? "off" : "on"}.`,
    }),
  );
  if (enabled) diagnostics.push(...(await ruleWarnings(format, placed, read)));
  return combined([...results, { paths: [], diff: "", diagnostics }]);
}
