// A plugin as `inspect` and `plugins list` show it.
import { escapeInvisible } from "@saddlery/contracts/internal";
import type { PluginSummary } from "@saddlery/plugins";
import type { Terminal } from "../terminal/terminal.js";

export function printPlugin(terminal: Terminal, plugin: PluginSummary): void {
  const { name, version, format, scope, state, reason, hooks } = plugin;
  const details: Record<string, string[]> = {
    from: [terminal.path(plugin.root)],
    skills: plugin.skills,
    commands: plugin.commands,
    roles: plugin.roles,
    rules: plugin.rules,
    servers: plugin.servers.map((server) =>
      server.state === "on" ? server.name : `${server.name} (${server.state})`,
    ),
    settings: plugin.settings.map(({ key, hasValue }) => (hasValue ? key : `${key} (not set)`)),
    "not run": [
      ...new Set(
        plugin.notRun.map(({ what }) =>
          what === "hooks" ? `hooks (${[...new Set(hooks)].join(", ")})` : what,
        ),
      ),
    ],
  };
  const title = version ? `${name} ${version}` : name;
  const standing = reason ? `${state}: ${reason}` : state;
  terminal.line(
    escapeInvisible(`${title} (${format}, ${scope}), about ${plugin.tokens} tokens, ${standing}`),
  );
  for (const [label, items] of Object.entries(details))
    if (items.length > 0) terminal.line(escapeInvisible(`  ${label.padEnd(8)}  ${items.join(", ")}`));
}
