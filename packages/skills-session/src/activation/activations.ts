import { abortable } from "@saddlery/contracts";

/** A skill that was activated in this turn, with its arguments. */
export interface ActivationRecord {
  name: string;
  args: string;
}

/** The skills that were activated in one turn. */
export interface Activations {
  /** All activations in order, including those whose text is still loading. */
  all(): readonly ActivationRecord[];
  /** The activations whose text has finished loading. */
  delivered(): ActivationRecord[];
  /**
   * Gives the text from `load`, or undefined if this turn has had it already. An activation that fails or is
   * cancelled is forgotten, and one that was waiting for it loads the text itself.
   */
  once(
    record: ActivationRecord,
    load: () => Promise<string>,
    signal?: AbortSignal,
  ): Promise<string | undefined>;
  /** Lets a skill whose text has been given be loaded again. */
  forget(name: string): void;
}

/** Creates one turn's activations. `onChange` is called when one starts, fails or is cancelled. */
export function createActivations(
  onChange: () => void,
  saved: readonly ActivationRecord[] = [],
): Activations {
  let records = saved.map(({ name, args }) => ({ name, args }));
  const loading = new Map<ActivationRecord, Promise<unknown>>();

  async function deliver(
    record: ActivationRecord,
    load: () => Promise<string>,
    signal?: AbortSignal,
  ): Promise<string> {
    const forget = (): void => {
      records = records.filter((item) => item !== record);
      onChange();
    };
    // Recorded before the body is read, so that a template sees the tools that its own skill brings.
    records.push(record);
    onChange();
    // Forget synchronously on abort: the caller may read the active skills before the `catch` below runs.
    signal?.addEventListener("abort", forget);
    try {
      return await abortable(load(), signal);
    } catch (error) {
      forget();
      throw error;
    } finally {
      signal?.removeEventListener("abort", forget);
      loading.delete(record);
    }
  }

  return {
    all: () => records,
    delivered: () => records.filter((record) => !loading.has(record)),
    forget(name) {
      records = records.filter((record) => record.name !== name || loading.has(record));
    },
    async once(record, load, signal) {
      const earlier = (): ActivationRecord | undefined =>
        records.find(({ name, args }) => name === record.name && args === record.args);
      for (let other = earlier(); other; other = earlier()) {
        const outcome = loading.get(other);
        if (!outcome) return undefined;
        await abortable(outcome, signal);
      }
      const text = deliver(record, load, signal);
      loading.set(
        record,
        text.catch(() => {}),
      );
      return text;
    },
  };
}
