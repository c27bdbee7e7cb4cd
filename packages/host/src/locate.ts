import type { Selection } from "@saddlery/contracts";
import type { SelectionStore } from "@saddlery/roles";
import { findProject, readFiles } from "@saddlery/workspace";
import type { HostOptions } from "./types.js";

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

/**
 * Prepares the options of a workspace with an `fs`. Its project is found once, so that `findProject` can answer
 * at any time, and selections last as long as the host, since they must not be kept where the agent can write.
 */
export async function located(options: HostOptions): Promise<HostOptions> {
  if (!options.workspace.fs) return options;
  const workspace = await readFiles(options.workspace, (files) => {
    findProject(files.workspace);
    return files.workspace;
  });
  return { ...options, workspace, selectionStore: options.selectionStore ?? memorySelectionStore() };
}
