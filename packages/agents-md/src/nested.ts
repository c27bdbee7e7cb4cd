// The instructions that a conversation gets on its way, as it touches files.
import { SaddleryError } from "@saddlery/contracts";
import type { Instruction, LoadedInstructions, PromptState } from "./types.js";

export interface Nested {
  /** What applies to a path and has not been given yet. */
  forPath(path: string): Promise<LoadedInstructions>;
  /** All that has been given, in order. */
  given(): Instruction[];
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
    `This is not a prompt's version 1 state from saveState() (its version is ${state?.version}). A newer one needs a newer Saddlery.`,
  );
}

/**
 * With a `state`, its paths are touched again, so that the sources know what they have given. Whatever has been
 * written or changed since is owed to the model, and comes with the next touch.
 */
export async function followNested(
  find: (path: string) => Promise<LoadedInstructions>,
  state: PromptState | undefined,
): Promise<Nested> {
  const touched = new Set(state?.touched);
  const given = new Map<string, Instruction>();
  let owed: Instruction[] = [];

  const before = new Set(state?.given);
  for (const path of touched) {
    for (const instruction of (await find(path)).instructions) {
      const hash = await hashOf(instruction);
      if (before.has(hash)) given.set(hash, instruction);
      else owed.push(instruction);
    }
  }

  return {
    async forPath(path) {
      const found = await find(path);
      if (found.instructions.length > 0) touched.add(path);
      const instructions = [...owed, ...found.instructions];
      owed = [];
      for (const instruction of instructions) given.set(await hashOf(instruction), instruction);
      return { ...found, instructions };
    },
    given: () => [...given.values()],
    saveState: () => ({ version: 1, touched: [...touched], given: [...given.keys()] }),
  };
}
