import {
  abortable,
  type Elicitation,
  type ElicitationAnswer,
  type ElicitationHandler,
  isRecord,
} from "@saddlery/contracts";
import type { RunningCall } from "../calls/running-call.js";
import type { Clocks } from "../connection/clocks.js";
import type { Json } from "../connection/protocol-client.js";
import type { Problem } from "../listing/listing.js";
import { originOf, relatedTaskOf } from "./origin.js";
import type { QuestionRouter, Route } from "./router.js";

/** The JSON-RPC error with which the older protocol refuses a call until the user has been to some pages. */
const URL_ELICITATION_REQUIRED = -32042;

export interface QuestionsOptions {
  server: string;
  router: QuestionRouter;
  clocks: Clocks;
  /** Aborts when the connection ends. */
  signal: AbortSignal;
  onRefused(refusal: Problem): void;
}

/**
 * Passes one connection's questions (MCP elicitations) to the user. A question that cannot be passed to any handler is
 * answered with `cancel`.
 */
export interface Questions {
  /** `withdrawn` aborts if the server takes the question back. */
  answer(params: Json, withdrawn: AbortSignal): Promise<ElicitationAnswer>;
  /** Like `answer`, for a question that is known to belong to `call`. */
  answerFor(call: RunningCall, params: Json, withdrawn: AbortSignal): Promise<ElicitationAnswer>;
  /** Asks about each page in turn. True if the user agreed to open them all. */
  askToOpen(pages: Json[], call: RunningCall): Promise<boolean>;
}

/** The questions in URL mode that a request's error holds. */
export function pagesRequiredBy(error: unknown): Json[] {
  if (!isRecord(error) || error.code !== URL_ELICITATION_REQUIRED || !isRecord(error.data)) return [];
  const { elicitations } = error.data;
  if (!Array.isArray(elicitations)) return [];
  return elicitations.filter(isRecord).filter(({ mode }) => mode === "url");
}

/**
 * Converts a request's params to an `Elicitation`. Returns undefined for a URL that is not http or https, since the
 * operating system would also open a file or run a program.
 */
function readQuestion(
  server: string,
  { mode, message, url, requestedSchema }: Json,
): Elicitation | undefined {
  const text = typeof message === "string" ? message : "";
  if (mode !== "url")
    return {
      server,
      message: text,
      mode: "form",
      requestedSchema: isRecord(requestedSchema) ? requestedSchema : {},
    };
  if (typeof url !== "string" || !URL.canParse(url)) return undefined;
  const { protocol, href } = new URL(url);
  if (protocol !== "http:" && protocol !== "https:") return undefined;
  return { server, message: text, mode, url: href, requestedSchema: { type: "object", properties: {} } };
}

/**
 * Normalizes the user's answer. An accepted form always gets `content`, since the SDKs fill in defaults only if it
 * exists. An answer in URL mode never has `content`.
 */
function shapeAnswer({ mode }: Elicitation, answer: ElicitationAnswer): ElicitationAnswer {
  if (mode === "url") return { action: answer.action };
  return answer.action === "accept" ? { ...answer, content: answer.content ?? {} } : answer;
}

/**
 * Pauses the clocks of `calls`, and calls `onAllEnded` when the last has ended. Returns a function that undoes both.
 */
function holdCalls(calls: RunningCall[], onAllEnded: () => void): () => void {
  const open = new Set(calls);
  const releases = calls.map((call) => {
    const onEnd = (): void => {
      open.delete(call);
      if (open.size === 0) onAllEnded();
    };
    call.endListeners ??= new Set();
    call.endListeners.add(onEnd);
    const resume = call.clock.pause();
    return () => {
      resume();
      call.endListeners?.delete(onEnd);
    };
  });
  return () => {
    for (const release of releases) release();
  };
}

export function createQuestions({ server, router, clocks, signal, onRefused }: QuestionsOptions): Questions {
  function refuse(reason: string): ElicitationAnswer {
    onRefused({ code: "question-refused", text: `its question was put to nobody, because ${reason}` });
    return { action: "cancel" };
  }

  async function ask(
    params: Json,
    handler: ElicitationHandler,
    calls: RunningCall[],
    withdrawn?: AbortSignal,
  ): Promise<ElicitationAnswer> {
    const question = readQuestion(server, params);
    if (!question) return refuse("its page is not an http or https address");
    if (signal.aborted || withdrawn?.aborted) return { action: "cancel" };

    const open = new AbortController();
    const end = (): void => open.abort(new Error("The question is no longer open."));
    const release = holdCalls(calls, end);
    signal.addEventListener("abort", end);
    withdrawn?.addEventListener("abort", end);
    const answered = (): Promise<ElicitationAnswer> =>
      abortable(Promise.resolve(handler(question, { signal: open.signal })), open.signal);
    try {
      // A question outside any call pauses every clock, since it may be holding up the server's start.
      return shapeAnswer(question, await (calls.length > 0 ? answered() : clocks.pauseAll(answered)));
    } catch {
      if (open.signal.aborted) return { action: "cancel" };
      // Replace the handler's error: its text would be sent to the server, and could reveal the host's internals.
      throw new Error("the client could not ask its user");
    } finally {
      release();
      signal.removeEventListener("abort", end);
      withdrawn?.removeEventListener("abort", end);
      end();
    }
  }

  async function follow(route: Route, params: Json, withdrawn: AbortSignal): Promise<ElicitationAnswer> {
    return "refusal" in route ? refuse(route.refusal) : ask(params, route.handler, route.calls, withdrawn);
  }

  return {
    answer: (params, withdrawn) =>
      follow(router.route(originOf(params), relatedTaskOf(params)), params, withdrawn),
    answerFor: (call, params, withdrawn) => follow(router.routeFor(call), params, withdrawn),
    async askToOpen(pages, call) {
      for (const page of pages) {
        const route = router.route(call.requestId);
        const { action } =
          "refusal" in route ? refuse(route.refusal) : await ask(page, route.handler, [call]);
        if (action !== "accept") return false;
      }
      return true;
    },
  };
}
