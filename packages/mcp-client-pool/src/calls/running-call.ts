import type { ElicitationHandler, ToolProgress } from "@saddlery/contracts";
import type { Clock } from "../connection/clocks.js";

/** A call that waits for its server's answer. */
export interface RunningCall {
  /** Who answers its questions: its own handler, or else the pool's. */
  handler: ElicitationHandler | undefined;
  clock: Clock;
  /** The id of its latest request. The newer protocol sends another after each round of questions. */
  requestId?: string | number;
  /** The id of the task, if the server answered the call with one. */
  taskId?: string;
  /** Aborts the call without waiting for the server's answer. */
  giveUp(reason: unknown): void;
  onProgress(progress: ToolProgress): void;
  /** Passes on a task's status message as progress. */
  onStatus(message: string): void;
  /**
   * Called when the call ends or is cancelled. The set is created at the first question, since most calls have none.
   */
  endListeners?: Set<() => void>;
}
