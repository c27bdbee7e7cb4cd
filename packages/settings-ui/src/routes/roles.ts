// The three modes, and what is chosen for each role.
import type { Dimension } from "@saddlery/contracts";
import { createQueue } from "@saddlery/contracts/internal";
import { loadSettings, type Mode, updateSettings } from "@saddlery/workspace";
import { Hono } from "hono";
import type { ModeState, Outcome, PageState, Scope, SelectionChange } from "../api.js";
import { type PageContext, storeIn } from "../context.js";
import { applyChange } from "../selection.js";

/** What the settings call each dimension. */
const SETTING = { models: "models", skills: "skills", servers: "mcpServers" } as const;

export async function modesOf({ host, workspace, store }: PageContext): Promise<PageState["modes"]> {
  // If a settings file cannot be parsed, fall back to the modes that the host still has. The report shows the error.
  const kept = { automation: host.settings().automation };
  const previous = { user: kept, project: kept, requests: [], diagnostics: [] };
  const files = await loadSettings({ workspace, store: store.store, previous });
  const other = store.scope === "user" ? "project" : "user";
  function stateOf(dimension: Dimension): ModeState {
    const stored = files[store.scope].automation?.[SETTING[dimension]];
    const effective = host.settings().automation?.[SETTING[dimension]];
    if (stored === effective) return { stored, effective };
    const isOthers = effective !== undefined && files[other].automation?.[SETTING[dimension]] === effective;
    return { stored, effective, setBy: isOthers ? other : "host" };
  }
  return { models: stateOf("models"), skills: stateOf("skills"), servers: stateOf("servers") };
}

async function changeSelection({ host }: PageContext, change: SelectionChange): Promise<void> {
  const { flow, role, dimension, reset } = change;
  const { selectionStore } = host.storage();
  const current = (await selectionStore.get(flow, role))[dimension] ?? [];
  await selectionStore.set(flow, role, { [dimension]: reset ? undefined : applyChange(current, change) });
}

export function roleRoutes(page: PageContext): Hono {
  const { host, operations, refresh, announce } = page;
  /** A selection is read and then written, so changes take turns. */
  const changes = createQueue();
  return new Hono()
    .post("/mode", async (context) => {
      const { dimension, mode, scope } = await context.req.json<{
        dimension: Dimension;
        mode?: Mode;
        scope: Scope;
      }>();
      await updateSettings(storeIn(page, scope), ({ automation }) => ({
        automation: { ...automation, [SETTING[dimension]]: mode },
      }));
      await refresh();
      return context.json({});
    })
    .post("/select", async (context) => {
      const change = await context.req.json<SelectionChange>();
      await changes.run(() => changeSelection(page, change));
      announce();
      return context.json({});
    })
    .post("/choose", async (context) => {
      const { id, flow, role } = await context.req.json<{ id: string; flow: string; role: string }>();
      // Opening a session is what makes the selector choose, and saves its answer.
      const session = await operations.run(id, (signal) => host.createSession({ role, flow, signal }));
      const diagnostics = session.diagnostics().filter(({ code }) => code === "selection-fell-back");
      session.close();
      announce();
      return context.json({ diagnostics } satisfies Outcome);
    });
}
