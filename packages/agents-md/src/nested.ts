// Instructions that are added during a conversation, when the agent touches files in other folders.
import { type Diagnostic, SaddleryError } from "@saddlery/contracts";
import type { Instruction, LoadedInstructions, PromptState } from "./types.js";

export interface Nested {
  /** What applies to a path and has not been given yet. */
  forPath(path: string): Promise<LoadedInstructions>;
  /**
   * Returns all the instructions for the paths touched so far, grouped as they were added. Any that were still to be
   * given count as given from then on.
   */
  recall(): Instruction[][];
  /** The problems found while replaying the touched paths of a saved state. */
  diagnostics: Diagnostic[];
  saveState(): PromptState;
}

async function hashOf({ path, text }: Instruction): Promise<string> {
  const { createHash } = await import("node:crypto");
  return createHash("sha256")
    .update(JSON.stringify([path, text]))
    .digest("hex")
    .slice(0, 32);
}

export function checkState(state: PromptState): void {
  const isTexts = (list: unknown): boolean =>
    Array.isArray(list) && list.every((item) => typeof item === "string");
  if (state?.version === 1 && isTexts(state.touched) && isTexts(state.given)) return;
  throw new SaddleryError(
    "state-invalid",
    state?.version === 1
      ? "This prompt's state is damaged: it is not as saveState() gave it."
      : `This is not a prompt's version 1 state from saveState() (its version is ${state?.version}). A newer one needs a newer Saddlery.`,
  );
}

/**
 * Tracks the nested instructions of one conversation. With a `state`, its paths are touched again, so that the sources
 * know what they have already given. Instructions that were added or changed since then are given with the next touch
 * or recall.
 */
export async function followNested(
  find: (path: string) => Promise<LoadedInstructions>,
  state: PromptState | undefined,
): Promise<Nested> {
  const touched = new Set(state?.touched);
  /** By hash. */
  const known = new Map<string, Instruction>();
  const additions: Instruction[][] = [];
  const diagnostics: Diagnostic[] = [];

  async function learn(path: string): Promise<LoadedInstructions> {
    const found = await find(path);
    if (found.instructions.length === 0) return found;
    touched.add(path);
    additions.push(found.instructions);
    for (const instruction of found.instructions) known.set(await hashOf(instruction), instruction);
    return found;
  }

  for (const path of touched) diagnostics.push(...((await learn(path)).diagnostics ?? []));
  const before = new Set(state?.given);
  let owed = [...known].filter(([hash]) => !before.has(hash));

  return {
    diagnostics,
    async forPath(path) {
      const found = await learn(path);
      const instructions = [...owed.map(([, instruction]) => instruction), ...found.instructions];
      owed = [];
      return { ...found, instructions };
    },
    recall() {
      owed = [];
      return additions;
    },
    saveState() {
      const owedHashes = new Set(owed.map(([hash]) => hash));
      return {
        version: 1,
        touched: [...touched],
        given: [...known.keys()].filter((hash) => !owedHashes.has(hash)),
      };
    },
  };
}
