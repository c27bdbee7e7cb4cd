import {
  type ElicitationAnswer,
  type ElicitationMode,
  isRecord,
  type JsonSchema,
  SaddleryError,
} from "@saddlery/contracts";
import { MAX_DELAY_MS } from "@saddlery/contracts/internal";
import manifest from "../../package.json" with { type: "json" };

export type Json = Record<string, unknown>;

/** What both SDKs ask of a transport. */
export interface Transport {
  start(): Promise<void>;
  send(message: Json, options?: unknown): Promise<void>;
  close(): Promise<void>;
  onmessage?(message: Json): void;
  onerror?(error: Error): void;
  onclose?(): void;
  sessionId?: string;
  setProtocolVersion?(version: string): void;
  terminateSession?(): Promise<void>;
}

export interface RequestOptions {
  signal?: AbortSignal;
  timeout: number;
}

/** What is known of a request that a call makes. */
export interface CallDetails {
  inputSchema: JsonSchema | undefined;
  /** Undefined until it has been sent. */
  requestId(): string | number | undefined;
}

/** The client features that a server can use: roots and elicitation. */
export interface ClientHooks {
  roots?: { uri: string; name: string }[];
  /** Empty if nobody can be asked. The SDKs refuse a question in any other mode. */
  elicitation: ElicitationMode[];
  /** `withdrawn` aborts if the server takes the question back. */
  elicit(params: Json, withdrawn: AbortSignal): Promise<ElicitationAnswer>;
}

/** One SDK's client, after its handshake. Results come unvalidated. */
export interface ProtocolClient {
  protocol: "legacy" | "modern";
  version: string | undefined;
  sessionId?: string;
  capabilities: { tools?: unknown; resources?: unknown; prompts?: unknown; extensions?: unknown };
  instructions?: string;
  request(method: string, params: Json, options: RequestOptions, call?: CallDetails): Promise<Json>;
  close(): Promise<void>;
}

export const CLIENT_INFO = { name: "saddlery", version: manifest.version };

/** The JSON-RPC error with which a server refuses a version of the protocol. */
export const UNSUPPORTED_VERSION = -32022;

/** The longest delay that `setTimeout` accepts. It stands for "no timeout". */
export const NEVER_MS: number = MAX_DELAY_MS;

/**
 * The error for a request that never reached the server, and so is safe to send again. With `refusal` that is only
 * likely: the caller must first check that a new session answers a ping, since the server may refuse everything in
 * that way.
 */
export function undelivered(reason: string, refusal?: Error): SaddleryError {
  return new SaddleryError("server-unreachable", reason, refusal && { cause: refusal });
}

export function clientCapabilities({ roots, elicitation }: ClientHooks): {
  roots?: Json;
  elicitation?: { form?: { applyDefaults: true }; url?: Record<string, never> };
} {
  const modes = {
    ...(elicitation.includes("form") && { form: { applyDefaults: true as const } }),
    ...(elicitation.includes("url") && { url: {} }),
  };
  return { ...(roots && { roots: {} }), ...(elicitation.length > 0 && { elicitation: modes }) };
}

/** Returns the progress token that identifies a call's request. Other messages have none. */
export function progressTokenOf({ params }: Json): number | undefined {
  const token = isRecord(params) && isRecord(params._meta) ? params._meta.progressToken : undefined;
  return typeof token === "number" ? token : undefined;
}

export const MODERN_VERSION = "2026-07-28";

/** The lists in results that the pool reads entry by entry, and that no SDK validates. */
export const RESULT_LISTS: readonly string[] = [
  "tools",
  "content",
  "contents",
  "messages",
  "resources",
  "resourceTemplates",
  "prompts",
  "skills",
];

const LOST_ANSWER = "saddlery/lostAnswer";

/** The error that we give an SDK in place of an answer that was refused, or can no longer come. */
export function lostAnswer(id: unknown, reason: string): Json {
  return { jsonrpc: "2.0", id, error: { code: -32000, message: reason, data: { [LOST_ANSWER]: reason } } };
}

/** The reason, if a request failed with a `lostAnswer`. */
export function whyAnswerIsLost(error: unknown): string | undefined {
  const reason = isRecord(error) && isRecord(error.data) ? error.data[LOST_ANSWER] : undefined;
  return typeof reason === "string" ? reason : undefined;
}

/** Whether a server has refused a request, with a JSON-RPC error or an HTTP 4xx, as opposed to not answering it. */
export function isRefusal(error: unknown): boolean {
  const code = isRecord(error) && whyAnswerIsLost(error) === undefined ? error.code : undefined;
  // The older SDK gives a timeout the code -32001.
  return typeof code === "number" && code !== -32001 && (code < 500 || code > 599);
}
