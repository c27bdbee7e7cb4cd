import type { Workspace } from "@saddlery/contracts";
import type { Host } from "@saddlery/host";
import type { McpClient } from "@saddlery/mcp-config";
import type { StoreTarget } from "@saddlery/workspace";
import type { Scope } from "./api.js";
import type { Operations } from "./operations.js";

/** What all routes of one page share. */
export interface PageContext {
  host: Host;
  workspace: Workspace;
  /** Whose config a new server goes to, unless the user picks another. */
  client: McpClient;
  /** Where new skills and modes go. */
  store: StoreTarget & { scope: Scope };
  token: string;
  operations: Operations;
  /** By server, the page of each login that is under way. */
  logins: Map<string, string>;
  /** Makes the host reread its files after an edit. It does not wait for servers to start. */
  refresh(): Promise<void>;
  /** Tells the open browsers of a change that the host may not know of. */
  announce(): void;
}

/** Returns the store for a scope. A project may use another client's store, but the user's is always Saddlery's. */
export const storeIn = ({ workspace, store }: PageContext, scope: Scope): StoreTarget =>
  scope === "user" ? { workspace, scope } : { ...store, scope };
