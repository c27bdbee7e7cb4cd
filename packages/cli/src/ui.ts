import { SaddleryError, type Selector, type Workspace } from "@saddlery/contracts";
import { createSettingsPage, serveLocally } from "@saddlery/settings-ui";
import { serverClient } from "./clients.js";
import type { CommandContext } from "./context.js";
import { parsePort } from "./input.js";
import type { Scope } from "./options.js";

/**
 * Returns a selector that asks whichever model the settings name at the time of the call. Its modules load on first
 * use, since most pages never need it.
 */
function settingsModelSelector(workspace: Workspace): Selector {
  return {
    name: "model",
    async select(request, options) {
      const [{ modelSelector }, { openModel }, { hostSettings }] = await Promise.all([
        import("@saddlery/ai-sdk"),
        import("./run/models.js"),
        import("./settings.js"),
      ]);
      const { model: main, baseUrl } = (await hostSettings({ workspace })).settings;
      if (!main) throw new SaddleryError("usage", 'Put a "model", such as "anthropic/ID", in your settings.');
      const model = await openModel(undefined, { main, baseUrl, toolSearch: "list", workspace });
      return modelSelector(model).select(request, options);
    },
  };
}

export async function ui(
  { workspace, terminal }: CommandContext,
  flags: { port?: string; client?: string; scope?: Scope },
): Promise<void> {
  const port = parsePort(flags.port);
  const page = await createSettingsPage({
    workspace,
    selector: settingsModelSelector(workspace),
    client: flags.client === undefined ? undefined : serverClient(flags.client),
    scope: flags.scope,
  });
  const { origin, token } = await serveLocally(page.fetch, { port, token: page.token });
  terminal.note("Open this address. Whoever has it can run programs as you. Ctrl-C stops the page.");
  terminal.line(`${origin}/?token=${token}`);
}
