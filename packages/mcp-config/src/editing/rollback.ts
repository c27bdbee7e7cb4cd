import { errorMessage, SaddleryError } from "@saddlery/contracts";

/** How to take back the steps of an edit that spans several files. */
export interface Rollback {
  /** Adds the reverse of a step that has just been made. */
  add(undo: () => Promise<unknown>): void;
  /** Makes the steps so far permanent: a later failure does not undo them. */
  commit(): void;
}

/** Runs `work`, and if it fails, takes its steps back, the last one first. */
export async function allOrNothing<T>(work: (rollback: Rollback) => Promise<T>): Promise<T> {
  let undos: (() => Promise<unknown>)[] = [];
  try {
    return await work({
      add(undo) {
        undos.push(undo);
      },
      commit() {
        undos = [];
      },
    });
  } catch (cause) {
    const failures: string[] = [];
    for (const undo of undos.reverse()) await undo().catch((error) => failures.push(errorMessage(error)));
    if (failures.length === 0) throw cause;
    throw new SaddleryError(
      "edit-incomplete",
      `${errorMessage(cause)} Part of the edit could not be taken back: ${failures.join(" ")}`,
      { cause },
    );
  }
}
