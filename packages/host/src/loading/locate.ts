import type { Selection, Workspace } from "@saddlery/contracts";
import { openSelectionStore, type SelectionStore } from "@saddlery/roles";
import { findProject, readFiles } from "@saddlery/workspace";
import type { HostOptions } from "../types.js";

function memorySelectionStore(): SelectionStore {
  const selections = new Map<string, Selection>();
  return {
    name: "memory",
    get: async (flow, role) => selections.get(JSON.stringify([flow, role])) ?? {},
    async set(flow, role, selection) {
      const key = JSON.stringify([flow, role]);
      selections.set(key, { ...selections.get(key), ...selection });
    },
  };
}

/** Returns undefined when selections should go to the default file in the user's state folder. */
function defaultSelectionStore(workspace: Workspace): SelectionStore | undefined {
  if (workspace.store) return openSelectionStore(workspace);
  // With an `fs`, keep selections in memory for the host's lifetime: they must not be stored where the agent can write.
  return workspace.fs && memorySelectionStore();
}

/** Locates the project in a workspace's `fs` once, up front, so that `findProject` can later be called at any time. */
async function withProject(workspace: Workspace): Promise<Workspace> {
  if (!workspace.fs) return workspace;
  return readFiles(workspace, (files) => {
    findProject(files.workspace);
    return files.workspace;
  });
}

/** Locates the project and picks a default selection store, if the workspace has an `fs` or a `store`. */
export async function located(options: HostOptions): Promise<HostOptions> {
  if (!options.workspace.fs && !options.workspace.store) return options;
  const workspace = await withProject(options.workspace);
  return {
    ...options,
    workspace,
    selectionStore: options.selectionStore ?? defaultSelectionStore(workspace),
  };
}
