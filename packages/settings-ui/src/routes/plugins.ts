// Switches plugins, and stores their settings.
import { SaddleryError } from "@saddlery/contracts";
import type { Host } from "@saddlery/host";
import { type LoadedPlugin, setPluginEnabled, setPluginSetting } from "@saddlery/plugins";
import { settingsPath } from "@saddlery/workspace";
import { Hono } from "hono";
import type { Outcome } from "../api.js";
import { type PageContext, storeIn } from "../context.js";

/** Plugins may share a name, so one is known by its folder. */
function pluginAt(host: Host, root: string): LoadedPlugin {
  const plugin = host.plugins().find((item) => item.root === root);
  if (!plugin) throw new SaddleryError("plugin-not-found", `There is no plugin in ${root} any more.`);
  return plugin;
}

export function pluginRoutes(page: PageContext): Hono {
  const { host, workspace, refresh } = page;
  return new Hono()
    .post("/switch", async (context) => {
      const { root, enabled } = await context.req.json<{ root: string; enabled: boolean }>();
      const { name, scope } = pluginAt(host, root);
      const target = storeIn(page, scope === "project" ? scope : "user");
      await setPluginEnabled(target, name, enabled);
      await refresh();
      // Check the resulting state, since another settings file may override this change.
      const { state, reason } = pluginAt(host, root);
      const message = `${settingsPath(target)} is changed, and "${name}" is still ${state}${reason ? `: ${reason}` : ""}.`;
      if (enabled !== (state === "on")) throw new SaddleryError("usage", message);
      return context.json({ paths: [settingsPath(target)] } satisfies Outcome);
    })
    .post("/set", async (context) => {
      const { root, key, value } = await context.req.json<{ root: string; key: string; value?: string }>();
      await setPluginSetting(pluginAt(host, root), key, value, {
        workspace,
        secretStore: host.storage().secretStore,
      });
      await refresh();
      return context.json({});
    });
}
