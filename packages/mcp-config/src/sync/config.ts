// What a sync writes for one server, and whether the target can hold enough of it.
import { isAbsolute } from "node:path";
import { type McpServerConfig, SaddleryError, transportOf } from "@saddlery/contracts";
import { without } from "../data.js";
import { findServer } from "../editing/locate.js";
import { STDIO_FIELDS } from "../editing/patch.js";
import type { ConfigLocation } from "../format.js";
import { formatOf } from "../formats/index.js";
import type { ServerEntry } from "../loading/load.js";
import { contextFor, serverNamed } from "../loading/reading.js";
import type { ConfigTarget, EditOptions } from "../types.js";

/** Settings that a copy may lose: without them a server still works, and offers no additional tools. */
const TUNING = [
  "timeoutMs",
  "startupTimeoutMs",
  "totalTimeoutMs",
  "required",
  "alwaysLoad",
  "protocol",
] as const;

/** Settings that only some clients have. A target keeps those that its source has no way to state. */
const EXTRAS = [...TUNING, "includeTools", "excludeTools", "cwd", "envFile"] as const;

/** The settings in `old` that the source has no way to state. So a Codex tool filter outlasts a sync from Claude Code. */
export async function keptSettings(
  source: ServerEntry,
  old: McpServerConfig,
  from: ConfigTarget,
  options: EditOptions,
): Promise<McpServerConfig> {
  const config = source.reveal();
  const format = formatOf(from.client);
  const { context } = await findServer(from, source.name, options);
  function canState(field: (typeof EXTRAS)[number]): boolean {
    const data = {};
    const scratch = { ...context, secrets: {} };
    format.write(data, source.name, { ...config, [field]: old[field] }, scratch);
    return serverNamed(source.name, format, data, scratch)?.decode(() => {})[field] !== undefined;
  }
  const isLocal = transportOf(config) === "stdio";
  const fitting = EXTRAS.filter((field) => isLocal || !STDIO_FIELDS.some((local) => local === field));
  const kept = fitting.filter(
    (field) => old[field] !== undefined && config[field] === undefined && !canState(field),
  );
  return Object.fromEntries(kept.map((field) => [field, old[field]]));
}

/**
 * Whether the copy keeps a `cwd` or `envFile` that was never approved. Both affect what a command runs, and the
 * source's approval does not cover them.
 */
export function keepsUnapproved(kept: McpServerConfig, copy: ServerEntry): boolean {
  const approved = copy.approved ? copy.reveal() : {};
  return (["cwd", "envFile"] as const).some(
    (field) => kept[field] !== undefined && kept[field] !== approved[field],
  );
}

/** Whether a location in a user's file applies to only one project, as Claude Code's local scope does. */
const isForOneProject = ({ keys = [] }: ConfigLocation): boolean => keys.some((key) => isAbsolute(key));

/** A server that is being copied from one location to another. */
export interface Move {
  name: string;
  config: McpServerConfig;
  origin: ConfigLocation;
  destination: ConfigLocation;
}

/** Throws if the copy could fail where its original works, or would offer more tools or apply to more projects. */
export async function checkFaithful(
  { name, config, origin, destination }: Move,
  { client, workspace, secretStore }: ConfigTarget,
): Promise<void> {
  const losses = new Set<string>();
  if (isForOneProject(origin) && destination.scope === "user" && !isForOneProject(destination))
    losses.add("it is for this project alone, and the copy would be for all");
  const context = await contextFor(destination, workspace, secretStore);
  // Losing `transport` is harmless, since a client that cannot state it detects it.
  const essentials: McpServerConfig = without({ ...config }, [...TUNING, "transport"]);
  try {
    formatOf(client).write({}, name, essentials, {
      ...context,
      secrets: {},
      lose: (what) => losses.add(what),
    });
  } catch {
    // Ignore the error here. The real write fails too, with a message that names the file.
    return;
  }
  if (losses.size === 0) return;
  throw new SaddleryError(
    "config-unsupported",
    `${[...losses].join("; ")}. Leave the server out of the sync, or allow the loss.`,
  );
}
