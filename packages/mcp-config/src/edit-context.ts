import type { FormatContext } from "./format.js";
import type { Scaffolding } from "./scaffolding.js";
import type { Spellings } from "./spellings.js";

/** What the built-in formats are given beyond the public contract, so that an edit can keep a file's own ways. */
export interface EditContext extends FormatContext {
  /** Absent where notes are not wanted, as in a file that the edit makes. */
  scaffolding?: Scaffolding;
  /** Decoding records how each text is written here, and encoding writes it so again. */
  spellings?: Spellings;
}
