import type { PlaceFinder } from "@saddlery/workspace";
import type { FormatContext } from "../format.js";
import type { Spellings } from "../variables/spellings.js";
import type { Scaffolding } from "./scaffolding.js";

/**
 * Extra context for the built-in formats, beyond the public `FormatContext`, so that an edit can preserve a file's
 * style.
 */
export interface EditContext extends FormatContext {
  /** Given the names of all servers in a file, says which to read. A huge file then costs no more than its parsing. */
  select?(names: string[]): string[];
  /** Records the keys that the edit creates. Absent if they should not be recorded, as in a newly created file. */
  scaffolding?: Scaffolding;
  /** Decoding records how each text is written here, and encoding writes it so again. */
  spellings?: Spellings;
  /** Like `lose`, but only warns: the problem is no reason to refuse the edit. */
  warn?(what: string): void;
  /** Shared by the servers of one load, so that the project is looked for once. */
  find?: PlaceFinder;
}
