// Lays out a host's own instructions with the files, under one budget.

import type { Instruction, Prompt, Section } from "../types.js";
import { type RenderOptions, renderInstructions } from "./render.js";

const DEFAULT_OWN_BYTES = 256 * 1024;

type Rendered = Omit<Prompt, "text">;

/** How the files and a host's own instructions share a prompt. */
export interface SharedBudget {
  /** The budget for the files and the host's instructions together. Default: 256 KiB more than the files take. */
  maxBytes?: number;
  /**
   * Selects the host's instructions that get their space before the files do, though the files still keep up to half of
   * the budget. The host's other instructions get what is left.
   */
  isEssential?(instruction: Instruction): boolean;
}

const bytesOf = ({ files }: Rendered): number => files.reduce((sum, { bytes }) => sum + bytes, 0);

export const concatenated = (parts: Rendered[]): Rendered => ({
  sections: parts.flatMap(({ sections }) => sections),
  files: parts.flatMap(({ files }) => files),
  diagnostics: parts.flatMap(({ diagnostics }) => diagnostics),
});

/**
 * Renders the files and a host's `own` instructions under one budget. `files` is `options.instructions` already
 * rendered alone, and is rendered again only if it no longer fits.
 */
export function renderTogether(
  options: RenderOptions,
  files: Rendered,
  own: readonly Instruction[],
  budget: SharedBudget = {},
): Rendered {
  const fileBytes = bytesOf(files);
  const { maxBytes = fileBytes + DEFAULT_OWN_BYTES, isEssential = () => false } = budget;
  const served = new Map<Instruction, Rendered>();
  let usedBytes = 0;

  function serve(instruction: Instruction, reservedBytes: number): void {
    const part = renderInstructions({ instructions: [instruction], maxBytes }, usedBytes + reservedBytes);
    served.set(instruction, part);
    usedBytes += bytesOf(part);
  }

  for (const instruction of own.filter(isEssential))
    serve(instruction, Math.min(fileBytes, Math.floor(maxBytes / 2)));
  const keptFiles =
    usedBytes + fileBytes <= maxBytes ? files : renderInstructions({ ...options, maxBytes }, usedBytes);
  usedBytes += bytesOf(keptFiles);
  for (const instruction of own) if (!served.has(instruction)) serve(instruction, 0);

  const all = concatenated([keptFiles, ...own.flatMap((instruction) => served.get(instruction) ?? [])]);
  const isGlobal = ({ layer }: Section): boolean => layer === "global";
  return {
    ...all,
    sections: [...all.sections.filter(isGlobal), ...all.sections.filter((section) => !isGlobal(section))],
  };
}
