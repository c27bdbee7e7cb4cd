import type { FileSystem } from "./file-system.js";
import type { Store } from "./store.js";

/** Everything that Saddlery knows about its environment. Packages read this instead of `process`. */
export interface Workspace {
  /** Absolute path of the folder that the agent works in. */
  cwd: string;
  /** Absolute path of the user's home folder. */
  home: string;
  env: Record<string, string | undefined>;
  /** As `process.platform`, which is the default. Decides where user files are looked for. */
  platform?: string;
  /** The file system that holds `cwd` and `home`. If set, the local project and home folder are not read. */
  fs?: FileSystem;
  /**
   * Treats the files in `fs` outside the project as the user's own: their servers start and their allow rules apply
   * without approval. By default all files in `fs` count as the project's, since an agent may have written them.
   */
  trustHome?: boolean;
  /** Keeps approvals, secrets, logins, selections and lists of tools. Default: files in the home folder. */
  store?: Store;
}
