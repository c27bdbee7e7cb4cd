import type { FileSystem } from "./file-system.js";
import type { Store } from "./store.js";

/** Everything that Saddlery knows about its surroundings. No package looks at the process instead. */
export interface Workspace {
  /** Absolute path of the folder that the agent works in. */
  cwd: string;
  /** Absolute path of the user's home folder. */
  home: string;
  env: Record<string, string | undefined>;
  /** As `process.platform`, which is the default. Decides where user files are looked for. */
  platform?: string;
  /** Where `cwd` and `home` are, if not on the local disk. Nothing of the local project or home is then read. */
  fs?: FileSystem;
  /**
   * An agent may have written anything in `fs`, so all its files count as the project's. This says that those
   * outside the project are the user's own: their servers start and their allow rules apply, unapproved.
   */
  trustHome?: boolean;
  /** Keeps approvals, secrets, logins, selections and lists of tools. Default: files in the home folder. */
  store?: Store;
}
