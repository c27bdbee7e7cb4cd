import { isRecord } from "@saddlery/contracts";

/** Anthropic's `cache_control`. */
export interface CacheMark {
  type: "ephemeral";
  ttl?: "5m" | "1h";
}

/** The fields of a request to the Messages API that can hold cache marks. */
export interface CacheableRequest {
  tools?: readonly object[];
  system?: string | readonly object[];
  messages: readonly object[];
}

type TextBlock = { type: "text"; text: string; cache_control?: CacheMark };

/** A request whose system prompt, if it was a string, is a list of blocks. */
type Marked<Request> = {
  [Field in keyof Request]: Field extends "system"
    ? Exclude<Request[Field], string> | TextBlock[]
    : Request[Field];
};

/** Whether a request has a cache mark. Schemas and inputs are skipped, since they may have a `cache_control` field. */
function hasMark(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(hasMark);
  if (!isRecord(value)) return false;
  return (
    Boolean(value.cache_control) || [value.tools, value.system, value.messages, value.content].some(hasMark)
  );
}

function markedAt(items: readonly object[], index: number, mark: CacheMark): object[] {
  return items.map((item, at) => (at === index ? { ...item, cache_control: mark } : item));
}

/**
 * A copy of a request with three cache marks: after the tools, after the system prompt, and the top-level one that
 * Anthropic moves to the end of the messages. So no mark changes its place from one request to the next.
 * A request that has marks of its own gets none, since Anthropic limits their number and their order.
 */
export function withCacheMarks<Request extends CacheableRequest>(
  request: Request,
  { ttl }: Pick<CacheMark, "ttl"> = {},
): Marked<Request> {
  if (hasMark(request)) return request as Marked<Request>;
  const mark: CacheMark = { type: "ephemeral", ...(ttl && { ttl }) };
  const { tools, system } = request;
  const marked: CacheableRequest & { cache_control: CacheMark } = { ...request, cache_control: mark };
  if (tools) {
    // Anthropic refuses a mark on a deferred tool.
    const last = tools.findLastIndex((tool) => !("defer_loading" in tool && tool.defer_loading));
    marked.tools = markedAt(tools, last, mark);
  }
  if (system !== undefined) {
    // Anthropic refuses a blank text block, so a blank prompt becomes no block.
    const blocks =
      typeof system !== "string" ? system : system.trim() ? [{ type: "text", text: system }] : [];
    marked.system = markedAt(blocks, blocks.length - 1, mark);
  }
  return marked as Marked<Request>;
}
