import { isDeeperThan, isRecord, type ToolProgress } from "@saddlery/contracts";
import { describeLimit, type LimitName, type Limits } from "../limits.js";
import { markQuestions } from "../questions/origin.js";
import { parseBoundedJson } from "./bounded-json.js";
import { type Json, lostAnswer, progressTokenOf, RESULT_LISTS, type Transport } from "./protocol-client.js";

/** The notifications that the SDKs act on. Others would be validated at some cost, and then ignored. */
const SDK_NOTIFICATIONS = /^notifications\/(cancelled$|subscriptions\/)/;

export interface InboxEvents {
  onProgress(token: number, progress: ToolProgress): void;
  /** The request of the call with this progress token is being sent. */
  onSent(token: number, requestId: string | number): void;
  onToolsChanged(): void;
  onResourcesChanged(): void;
  /** A message was dropped, and the connection goes on. */
  onRefused(reason: string): void;
  /** The connection cannot go on. */
  onLost(reason: string): void;
}

/** The check that every message of a server passes, on every transport, before an SDK sees it. */
export interface Inbox {
  /**
   * The messages in `text` that are for the SDK, or undefined if it holds no JSON-RPC. If they came on the HTTP
   * stream of a call, `streamOf` is the id of its request.
   */
  admit(text: string, streamOf?: unknown): Json[] | undefined;
  /** Ends the connection because a transport found that `limit` was exceeded. */
  overflow(limit: LimitName): void;
  /** Wraps `transport.send`, to count the server's open requests and to learn the ids of ours. */
  watch(transport: Transport): void;
}

const isMessage = (value: unknown): value is Json => isRecord(value) && value.jsonrpc === "2.0";
const isId = (value: unknown): value is string | number =>
  typeof value === "string" || typeof value === "number";

/**
 * Returns the message with its lists of tools and skills emptied, for the depth check. Their entries are checked one by
 * one later, so that a single deep entry does not discard the whole page.
 */
function withoutEntries(message: Json): Json {
  const { result } = message;
  if (!isRecord(result)) return message;
  const lists = ["tools", "skills"].filter((name) => Array.isArray(result[name]));
  return { ...message, result: { ...result, ...Object.fromEntries(lists.map((name) => [name, []])) } };
}

/** Whether a message has more than `limit` values outside its payload: a result's lists and `structuredContent`. */
function hasLargerEnvelope(message: Json, limit: number): boolean {
  const isPayload = (key: string, value: unknown): boolean =>
    key === "structuredContent" || (RESULT_LISTS.includes(key) && Array.isArray(value));
  const { result } = message;
  // A finished task holds its tool's result.
  const taskResult = isRecord(result) && result.status === "completed" ? result.result : undefined;
  const pending: unknown[] = [message];
  let values = 0;
  while (pending.length > 0) {
    const parent = pending.pop();
    if (typeof parent !== "object" || parent === null) continue;
    const keys = Object.keys(parent);
    values += keys.length;
    if (values > limit) return true;
    for (const key of keys) {
      const value = (parent as Json)[key];
      const isResult = parent === result || parent === taskResult;
      if (!isResult || !isPayload(key, value)) pending.push(value);
    }
  }
  return false;
}

export function createInbox(limits: Limits, events: InboxEvents): Inbox {
  const unanswered = new Set<unknown>();
  let answersInTransit = 0;
  let hasOverflowed = false;

  function overflow(limit: LimitName): void {
    if (hasOverflowed) return;
    hasOverflowed = true;
    events.onLost(`it sent a message over ${describeLimit(limits, limit)}`);
  }

  function refuse({ id, method }: Json, limit: LimitName): Json | undefined {
    const passed = describeLimit(limits, limit);
    events.onRefused(`it sent a message over ${passed}, which was dropped`);
    const isAnswer = method === undefined && isId(id);
    return isAnswer ? lostAnswer(id, `its answer is over ${passed}`) : undefined;
  }

  /**
   * Returns the limit that a message exceeds, if any. `scan` describes the whole text, and lets most messages skip the
   * walk.
   */
  function passedLimit(message: Json, scan: { isTooDeep: boolean; values: number }): LimitName | undefined {
    const { maxMessageDepth, maxEnvelopeValues } = limits;
    if (scan.values > maxEnvelopeValues && hasLargerEnvelope(message, maxEnvelopeValues))
      return "maxEnvelopeValues";
    if (scan.isTooDeep && isDeeperThan(withoutEntries(message), maxMessageDepth)) return "maxMessageDepth";
    return undefined;
  }

  function admitRequest(request: Json): Json | undefined {
    if (unanswered.has(request.id)) {
      events.onRefused("it sent a request with the id of one that is still open, which was dropped");
      return undefined;
    }
    if (unanswered.size + answersInTransit >= limits.maxServerRequests) {
      overflow("maxServerRequests");
      return undefined;
    }
    unanswered.add(request.id);
    return request;
  }

  function reportProgress({ progressToken, progress, total, message }: Json): void {
    if (!isId(progressToken) || typeof progress !== "number") return;
    events.onProgress(Number(progressToken), {
      progress,
      total: typeof total === "number" ? total : undefined,
      message: typeof message === "string" ? message : undefined,
    });
  }

  function admitNotification(method: string, notification: Json): Json | undefined {
    const params = isRecord(notification.params) ? notification.params : {};
    // Handle progress here, synchronously. The SDKs handle notifications a moment later, and would drop progress that
    // arrives together with its result.
    if (method === "notifications/progress") reportProgress(params);
    if (method === "notifications/tools/list_changed") events.onToolsChanged();
    if (method === "notifications/resources/list_changed") events.onResourcesChanged();
    if (method === "notifications/cancelled") unanswered.delete(params.requestId);
    return SDK_NOTIFICATIONS.test(method) ? notification : undefined;
  }

  function admitAnswer(answer: Json): Json | undefined {
    // In the newer protocol, a server's requests come inside a result.
    const requests = isRecord(answer.result) ? answer.result.inputRequests : undefined;
    const isTooMany = isRecord(requests) && Object.keys(requests).length > limits.maxServerRequests;
    return isTooMany ? refuse(answer, "maxServerRequests") : answer;
  }

  function admitMessage(message: Json): Json | undefined {
    if (typeof message.method !== "string") return admitAnswer(message);
    return isId(message.id) ? admitRequest(message) : admitNotification(message.method, message);
  }

  return {
    overflow,
    admit(text, streamOf) {
      if (hasOverflowed) return [];
      // A failed parse is slow, so rule out a server's stray log lines without parsing them.
      const opening = /^\s*([[{])/.exec(text)?.[1];
      if (opening === undefined || !text.includes('"jsonrpc"')) return undefined;
      const batchLevels = opening === "[" ? 1 : 0;
      const parsed = parseBoundedJson(text, {
        maxMessageDepth: limits.maxMessageDepth + batchLevels,
        maxMessageValues: limits.maxMessageValues,
      });
      if (parsed.kind === "not-json") return undefined;
      if (parsed.kind === "too-many-values") {
        overflow("maxMessageValues");
        return [];
      }
      const entries: unknown[] = Array.isArray(parsed.value) ? parsed.value : [parsed.value];
      const messages = entries.filter(isMessage);
      if (messages.length === 0) return undefined;
      const admitted = messages.flatMap((message): Json[] => {
        const limit = passedLimit(message, parsed);
        const outcome = limit ? refuse(message, limit) : admitMessage(message);
        return outcome ? [outcome] : [];
      });
      // Limit the size of a batch, since an SDK processes it without yielding. A legitimate batch has only the server's
      // requests and one response.
      if (admitted.length > limits.maxServerRequests + 1) overflow("maxServerRequests");
      if (hasOverflowed) return [];
      for (const message of admitted) markQuestions(message, streamOf);
      return admitted;
    },
    watch(transport) {
      const send = transport.send.bind(transport);
      transport.send = (message, options) => {
        const token = progressTokenOf(message);
        if (token !== undefined && isId(message.id)) events.onSent(token, message.id);
        if ("method" in message) return send(message, options);
        unanswered.delete(message.id);
        answersInTransit++;
        return send(message, options).finally(() => {
          answersInTransit--;
        });
      };
    },
  };
}
