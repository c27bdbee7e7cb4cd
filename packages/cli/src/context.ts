import type { Workspace } from "@saddlery/contracts";
import type { Terminal } from "./terminal.js";

/** What every command is given. */
export interface CommandContext {
  workspace: Workspace;
  terminal: Terminal;
  json: boolean;
  /** The positional arguments. */
  args: string[];
}

/** Resolves with the exit status, or with nothing for success. */
export type Handler<Options> = (context: CommandContext, options: Options) => Promise<unknown>;
