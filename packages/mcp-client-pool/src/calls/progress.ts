import { type CallContext, callSafely, type ToolProgress } from "@saddlery/contracts";
import type { Redactor } from "../redactor.js";

/** Reports a call's progress to its caller, with messages redacted and truncated. */
export interface Progress {
  report(progress: ToolProgress): void;
  /**
   * Reports a task's status message. A status has no numbers, so this reuses the server's latest progress numbers, or
   * else the count of status messages so far.
   */
  reportStatus(message: string): void;
}

export function createProgress(onProgress: CallContext["onProgress"], redactor: Redactor): Progress {
  let latest: ToolProgress | undefined;
  let statuses = 0;

  function tell({ progress, total, message }: ToolProgress): void {
    if (onProgress)
      callSafely(() => onProgress({ progress, total, message: message && redactor.excerpt(message) }));
  }

  return {
    report(progress) {
      latest = progress;
      tell(progress);
    },
    reportStatus(message) {
      statuses++;
      tell({ progress: statuses, ...latest, message });
    },
  };
}
