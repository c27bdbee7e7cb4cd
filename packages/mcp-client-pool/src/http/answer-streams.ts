/**
 * How many times an SDK tries to resume a stream. It reports giving up only in an error's text, so we count the
 * attempts too.
 */
export const RESUME_ATTEMPTS = 2;
/** Time for the SDK to parse the last bytes of a stream that has ended. */
const PARSE_MS = 100;

/** Tracks the HTTP streams on which responses are expected, since the SDKs keep waiting even after a stream is gone. */
export interface AnswerStreams {
  /**
   * Records that a request's response will come on a stream. Returns a function to call when the stream ends, with the
   * id of its last event.
   */
  open(requestId: unknown): (lastEventId: string | undefined) => void;
  /** Like `open`, for a stream that resumes after the event `fromEventId`. */
  resume(fromEventId: string | undefined): (lastEventId: string | undefined) => void;
  /** The stream after this event could not be opened. `isFinal` says that the SDK will not try again. */
  failToResume(fromEventId: string | undefined, isFinal: boolean): void;
  answered(requestId: unknown): void;
}

type StreamState = { name: "open" } | { name: "cut"; lastEventId: string | undefined; failures: number };

/** Creates the tracker. `onLost` is called for each request whose response can no longer arrive. */
export function createAnswerStreams(onLost: (requestId: unknown) => void): AnswerStreams {
  const awaited = new Map<unknown, StreamState>();

  function giveUp(requestId: unknown): void {
    if (!awaited.has(requestId)) return;
    awaited.delete(requestId);
    onLost(requestId);
  }

  function markCut(requestId: unknown, lastEventId: string | undefined): void {
    if (awaited.has(requestId)) awaited.set(requestId, { name: "cut", lastEventId, failures: 0 });
  }

  function* cutAt(eventId: string | undefined): Generator<[unknown, { failures: number }]> {
    for (const [requestId, state] of awaited)
      if (state.name === "cut" && state.lastEventId === eventId) yield [requestId, state];
  }

  return {
    answered: (requestId) => void awaited.delete(requestId),
    open(requestId) {
      awaited.set(requestId, { name: "open" });
      return (lastEventId) => {
        if (lastEventId !== undefined) markCut(requestId, lastEventId);
        else setTimeout(() => setImmediate(giveUp, requestId), PARSE_MS).unref();
      };
    },
    resume(fromEventId) {
      const requestIds = [...cutAt(fromEventId)].map(([requestId]) => requestId);
      for (const requestId of requestIds) awaited.set(requestId, { name: "open" });
      return (lastEventId) => {
        for (const requestId of requestIds) markCut(requestId, lastEventId);
      };
    },
    failToResume(fromEventId, isFinal) {
      for (const [requestId, state] of cutAt(fromEventId)) {
        state.failures++;
        if (isFinal || state.failures >= RESUME_ATTEMPTS) giveUp(requestId);
      }
    },
  };
}
