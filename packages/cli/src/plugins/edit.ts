import { text } from "node:stream/consumers";
import { SaddleryError } from "@saddlery/contracts";
import { type LoadedPlugin, setPluginEnabled, setPluginSetting } from "@saddlery/plugins";
import { settingsPath } from "@saddlery/workspace";
import type { CommandContext } from "../context.js";
import type { Scope } from "../options.js";
import { findPlugins } from "./list.js";

interface Flags {
  convention?: string;
  scope?: Scope;
  unset?: boolean;
}

async function namedPlugin({ workspace, args: [name] }: CommandContext, flags: Flags): Promise<LoadedPlugin> {
  const { plugins } = await findPlugins(workspace, flags.convention);
  const namesakes = plugins.filter((plugin) => plugin.name === name);
  const plugin = namesakes.find(({ state }) => state === "on") ?? namesakes[0];
  if (plugin) return plugin;
  const names = [...new Set(plugins.map((other) => other.name))].join(", ") || "none";
  throw new SaddleryError("plugin-not-found", `There is no plugin "${name}". There are: ${names}.`);
}

async function turn(context: CommandContext, flags: Flags, enabled: boolean): Promise<number> {
  const { workspace, terminal, json } = context;
  const { name, scope: own } = await namedPlugin(context, flags);
  const scope = flags.scope ?? (own === "project" ? own : "user");
  await setPluginEnabled({ workspace, scope }, name, enabled);
  // Load the plugin again, since another settings file may override this change.
  const { state, reason, serverEntries } = await namedPlugin(context, flags);
  const path = settingsPath({ workspace, scope });
  const isAsAsked = enabled === (state === "on");
  if (json) terminal.json({ name, state, reason, path });
  else if (isAsAsked) terminal.line(`Turned "${name}" ${state} in ${terminal.path(path)}.`);
  if (!isAsAsked)
    terminal.note(`${terminal.path(path)} is changed, and "${name}" is still ${state}: ${reason}.`);
  if (serverEntries.some(({ approved }) => !approved))
    terminal.note('Its servers wait for "saddlery trust".');
  return isAsAsked ? 0 : 1;
}

export const enable = (context: CommandContext, flags: Flags): Promise<number> => turn(context, flags, true);
export const disable = (context: CommandContext, flags: Flags): Promise<number> =>
  turn(context, flags, false);

/** Reads the value from piped stdin, which keeps a secret out of the shell's history and off the screen. */
async function pipedValue(): Promise<string> {
  const value = process.stdin.isTTY ? "" : (await text(process.stdin)).replace(/\r?\n$/, "");
  if (value === "") throw new SaddleryError("usage", "Give a value, pipe one in, or pass --unset.");
  return value;
}

export async function set(context: CommandContext, flags: Flags): Promise<void> {
  const { workspace, terminal, json, args } = context;
  const [, key = "", given] = args;
  if (flags.unset && given !== undefined) throw new SaddleryError("usage", "--unset takes no value.");
  const plugin = await namedPlugin(context, flags);
  const value = flags.unset ? undefined : (given ?? (await pipedValue()));
  await setPluginSetting(plugin, key, value, { workspace });
  if (json) terminal.json({ name: plugin.name, key, hasValue: value !== undefined });
  else
    terminal.line(
      `${flags.unset ? "Removed" : "Stored"} ${key} for the plugin in ${terminal.path(plugin.root)}.`,
    );
}
