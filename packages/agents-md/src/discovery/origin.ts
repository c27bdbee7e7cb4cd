import type { InstructionEntryOptions, ScopedPlace } from "@saddlery/clients";
import { isInside } from "@saddlery/workspace";
import type { Instruction } from "../types.js";

/** Where a file was found, and so how it is read. What it imports has the same origin. */
export interface Origin
  extends Pick<Instruction, "layer" | "governs" | "priority">,
    Pick<InstructionEntryOptions, "imports" | "strips"> {
  /** Who controls the place where the file was found. */
  scope: ScopedPlace["scope"];
  /** The folder that it applies to, where its globs start. */
  folder: string;
  /** The folder outside which the file may not link or import. The user's own files have none. */
  boundary?: string;
  /** Set for a rule that is for some files only. */
  isFor?(path: string): boolean;
  /** It is in a folder of rules, so its header is taken off before it is added. */
  isRule?: boolean;
  /** Skips the file if the same text has already been sent: from any folder, or (`beside`) from its own. */
  skipsRepeats?: "anywhere" | "beside";
}

/** A file whose text has been sent. */
export interface SentFile extends Pick<Origin, "layer" | "folder" | "isFor"> {
  path: string;
}

/**
 * Among the sent files with the same text (`alike`), the one that makes this file a needless repeat. It must apply
 * to `pathInHand`.
 */
export function repeatOf(
  alike: readonly SentFile[],
  origin: Origin,
  pathInHand: string,
): SentFile | undefined {
  if (!origin.skipsRepeats) return undefined;
  return alike.find(({ layer, folder, isFor }) => {
    const applies = isFor ? isFor(pathInHand) : isInside(folder, pathInHand);
    return (
      applies && (origin.skipsRepeats === "anywhere" || (folder === origin.folder && layer === origin.layer))
    );
  });
}
