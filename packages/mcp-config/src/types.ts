import type { Diagnostic, McpServerConfig, Workspace } from "@saddlery/contracts";
import type { McpClient } from "./formats/index.js";
import type { SecretStore } from "./secrets/secrets.js";

/** Identifies the config to work on: a client, a scope and a workspace. */
export interface ConfigTarget {
  /** Default: `claude-code`, whose project file is `.mcp.json`. */
  client?: McpClient;
  scope: "project" | "user";
  workspace: Workspace;
  /**
   * Where separately stored secrets are kept. Default: the workspace's `store`, or else `secrets.json` beside the
   * settings.
   */
  secretStore?: SecretStore;
}

/** What every edit takes. */
export interface EditOptions {
  /** Write nothing, and only give the diff. */
  dryRun?: boolean;
  /** The maximum size of a config file. Default: 64 MiB, and 1 MiB for a project's TOML. */
  maxBytes?: number;
  signal?: AbortSignal;
}

/** How a server is removed. */
export interface RemoveOptions extends EditOptions {
  /**
   * Called while the file is locked and still unchanged, so it is the place to check for a conflict. Throw to cancel
   * the edit.
   */
  beforeWrite?(path: string): void | Promise<void>;
}

/** How a server is stored. */
export interface WriteOptions extends RemoveOptions {
  /**
   * Called before saving, to test the server. Throw to cancel the edit. It may resolve with the server's tool names.
   */
  verify?(name: string, config: McpServerConfig): Promise<unknown>;
  /** If the client cannot store every field, store the rest and warn, instead of refusing the edit. */
  allowLoss?: boolean;
}

/** How a server is added. */
export interface AddOptions extends WriteOptions {
  /** Replace an existing server of the same name. Fields of the old entry that Saddlery does not know are kept. */
  replace?: boolean;
}

/** What an edit did, or in a dry run, would do. */
export interface EditResult {
  /** The files that changed. */
  paths: string[];
  /** A unified diff of them, with secrets hidden. */
  diff: string;
  diagnostics: Diagnostic[];
}
