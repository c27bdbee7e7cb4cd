import { join } from "node:path";
import { isRecord, type Selection, type Store, type Workspace } from "@saddlery/contracts";
import {
  editStoredFile,
  findProject,
  projectRoot,
  readStoredFile,
  requireLocalDisk,
  type StoredRecord,
  storedRecord,
  userFolders,
} from "@saddlery/workspace";

/** A plugin that keeps what was chosen for each role in each flow. */
export interface SelectionStore {
  name: string;
  get(flow: string, role: string): Promise<Selection>;
  /** Replaces the dimensions that `selection` has, and keeps the others. */
  set(flow: string, role: string, selection: Selection): Promise<void>;
}

/** Keeps a project's selections in the user's state folder, so that a cloned project cannot bring its own. */
export function fileSelectionStore(workspace: Workspace): SelectionStore {
  requireLocalDisk(workspace, "The default store of selections");
  const path = join(userFolders(workspace).state, "selections.json");
  const { root } = findProject(workspace);
  const keyOf = (flow: string, role: string): string => JSON.stringify([root, flow, role]);
  const recordsIn = ({ selections }: Record<string, unknown>): Record<string, Selection> =>
    isRecord(selections) ? (selections as Record<string, Selection>) : {};
  return {
    name: "selections.json",
    get: async (flow, role) => recordsIn(readStoredFile(path))[keyOf(flow, role)] ?? {},
    set: (flow, role, selection) =>
      editStoredFile(path, (data) => {
        const records = recordsIn(data);
        return {
          ...data,
          selections: { ...records, [keyOf(flow, role)]: { ...records[keyOf(flow, role)], ...selection } },
        };
      }),
  };
}

const isNames = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((name) => typeof name === "string");

function selectionsInStore(store: Store, workspace: Workspace): SelectionStore {
  const recordFor = async (flow: string, role: string): Promise<StoredRecord<string[]>> => {
    const key = `selections:${JSON.stringify([await projectRoot(workspace), flow, role])}`;
    return storedRecord(store, key, { isEntry: isNames });
  };
  return {
    name: `store:${store.name}`,
    get: async (flow, role) => (await recordFor(flow, role)).read(),
    async set(flow, role, selection) {
      const record = await recordFor(flow, role);
      await record.update((current) => ({ ...current, ...selection }));
    },
  };
}

/**
 * Opens a project's selection store: the workspace's `store` if it has one, or else a file in the user's state folder.
 */
export function openSelectionStore(workspace: Workspace): SelectionStore {
  return workspace.store ? selectionsInStore(workspace.store, workspace) : fileSelectionStore(workspace);
}
