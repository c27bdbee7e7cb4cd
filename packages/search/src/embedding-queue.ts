import { abortable, SaddleryError } from "@saddlery/contracts";
import { capDelay } from "@saddlery/contracts/internal";
import { unitVectors } from "./vectors.js";

interface QueueOptions {
  embed(texts: string[], options: { signal: AbortSignal }): Promise<unknown>;
  batchSize: number;
  timeoutMs: number;
}

interface Request {
  text: string;
  resolve(vector: Float32Array): void;
  reject(error: unknown): void;
}

/**
 * Gives a function that embeds one text. Texts that are asked for together go to `embed` in batches, one batch
 * at a time, and a text that is already waiting is not sent again.
 */
export function createEmbeddingQueue(options: QueueOptions): (text: string) => Promise<Float32Array> {
  const { embed, batchSize, timeoutMs } = options;
  const pending = new Map<string, Promise<Float32Array>>();
  const waiting: Request[] = [];
  let dimensions: number | undefined;
  let isDraining = false;

  /** Calls `embed` with a timeout, since one call that never ends would block every later search. */
  async function embedInTime(texts: string[]): Promise<unknown> {
    const limit = new AbortController();
    const giveUp = (): void =>
      limit.abort(new SaddleryError("embedding-timeout", `embed() took over ${timeoutMs} ms (timeoutMs).`));
    const timer = Number.isFinite(timeoutMs) ? setTimeout(giveUp, capDelay(timeoutMs)) : undefined;
    try {
      return await abortable(Promise.resolve(embed(texts, { signal: limit.signal })), limit.signal);
    } finally {
      clearTimeout(timer);
    }
  }

  async function send(batch: Request[]): Promise<void> {
    try {
      const answer = await embedInTime(batch.map(({ text }) => text));
      const vectors = unitVectors(answer, batch.length, dimensions);
      dimensions = vectors[0]?.length;
      for (const [at, vector] of vectors.entries()) batch[at]?.resolve(vector);
      for (const { text } of batch) pending.delete(text);
    } catch (error) {
      // The waiting texts fail too, so that a service that is down gets one call and not hundreds.
      const unsent = waiting.splice(0);
      const failed = [...batch, ...unsent];
      pending.clear();
      for (const { reject } of failed) reject(error);
    }
  }

  async function drain(): Promise<void> {
    while (waiting.length > 0) {
      const batch = waiting.splice(0, batchSize);
      await send(batch);
    }
    isDraining = false;
  }

  return (text) => {
    const earlier = pending.get(text);
    if (earlier) return earlier;
    const vector = new Promise<Float32Array>((resolve, reject) => {
      waiting.push({ text, resolve, reject });
    });
    pending.set(text, vector);
    if (!isDraining) {
      isDraining = true;
      queueMicrotask(drain);
    }
    return vector;
  };
}
