import { join } from "node:path";
import { compareText, isRecord, type Workspace } from "@saddlery/contracts";
import { requireLocalDisk } from "./files.js";
import { findProject, userFolders } from "./locations.js";
import { editStoredFile, readStoredFile, type StoredData } from "./stored-file.js";

/** Something that a project asks for and cannot grant itself. */
export interface Approval {
  /** Unique within a project. */
  id: string;
  /** Any JSON value. Only its hash is stored, and a different value needs a new approval. */
  content: unknown;
}

/** What the user has approved for one project. It is kept in the user's folder, never the project's. */
export interface TrustStore {
  path: string;
  isApproved(approval: Approval): Promise<boolean>;
  approve(approvals: Approval[]): Promise<void>;
  /** Withdraws the given approvals, or all of the project's. Resolves with the ids that were withdrawn. */
  revoke(ids?: string[]): Promise<string[]>;
}

async function hash(content: unknown): Promise<string> {
  const { createHash } = await import("node:crypto");
  const canonical = JSON.stringify(content ?? null, (_, value: unknown) =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value,
  );
  return createHash("sha256").update(canonical).digest("hex");
}

const record = (value: unknown): StoredData => (isRecord(value) ? value : {});

/**
 * The approvals of the project around a workspace, tied to that project's real path. A workspace with an `fs`
 * has none, since the agent could write its own there.
 */
export function openTrustStore(workspace: Workspace): TrustStore {
  const path = join(userFolders(workspace).state, "trust.json");
  if (workspace.fs) {
    const approve = async (): Promise<void> => requireLocalDisk(workspace, "Keeping an approval");
    return { path, isApproved: async () => false, approve, revoke: async () => [] };
  }
  const { root } = findProject(workspace);
  const hashesIn = (data: StoredData): StoredData => record(record(data.projects)[root]);
  const edit = (change: (hashes: StoredData) => StoredData): Promise<void> =>
    editStoredFile(path, (data) => ({
      ...data,
      projects: { ...record(data.projects), [root]: change(hashesIn(data)) },
    }));
  return {
    path,
    isApproved: async ({ id, content }) => hashesIn(readStoredFile(path))[id] === (await hash(content)),
    async approve(approvals) {
      const added = await Promise.all(approvals.map(async ({ id, content }) => [id, await hash(content)]));
      await edit((hashes) => ({ ...hashes, ...Object.fromEntries(added) }));
    },
    async revoke(ids) {
      const chosenIn = (hashes: StoredData): string[] =>
        Object.keys(hashes).filter((id) => ids?.includes(id) ?? true);
      // With nothing to withdraw, the store need not be writable.
      if (chosenIn(hashesIn(readStoredFile(path))).length === 0) return [];
      let revoked: string[] = [];
      await edit((hashes) => {
        revoked = chosenIn(hashes);
        return Object.fromEntries(Object.entries(hashes).filter(([id]) => !revoked.includes(id)));
      });
      return revoked;
    },
  };
}
