import {
  type Attributes,
  type Context,
  context,
  createContextKey,
  type Span,
  type SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { callSafely, isRecord, type Tool } from "@saddlery/contracts";
import { EXECUTE_TOOL, errorType, OPERATION, TOOL_NAME } from "./opentelemetry-attributes.js";

const ENCLOSING: symbol = createContextKey("saddlery.span");

/** A wrapper around a span. It swallows the tracer's errors, so that tracing never changes the work's outcome. */
export interface Recording {
  span: Span | undefined;
  /** Set on the span of a call through a registry. */
  tool?: Tool;
  /**
   * Sets attributes. It takes a function so that errors in computing them, such as an input that cannot be serialized
   * to JSON, are swallowed too.
   */
  set(attributes: () => Attributes): void;
  rename(name: string): void;
  /**
   * Marks the span as failed. Only the first call counts, since a request's JSON-RPC code is more specific than the
   * failed result that follows from it.
   */
  fail(type: string): void;
  end(): void;
}

function recordOn(span: Span | undefined): Recording {
  let hasFailed = false;
  return {
    span,
    set: (attributes) => callSafely(() => span?.setAttributes(attributes())),
    rename: (name) => callSafely(() => span?.updateName(name)),
    fail(type) {
      if (hasFailed) return;
      hasFailed = true;
      callSafely(() => span?.setAttribute("error.type", type).setStatus({ code: SpanStatusCode.ERROR }));
    },
    end: () => callSafely(() => span?.end()),
  };
}

export function startRecording(
  tracer: Tracer,
  name: string,
  kind: SpanKind,
  attributes: Attributes,
): Recording {
  try {
    return recordOn(tracer.startSpan(name, { kind, attributes }));
  } catch {
    return recordOn(undefined);
  }
}

/** The recording that the running code was started under. */
function enclosing(): Recording | undefined {
  return context.active().getValue(ENCLOSING) as Recording | undefined;
}

/**
 * Returns our own span for the running tool call, if `isWanted` accepts its tool. The result's `end` does nothing,
 * since the span's owner ends it.
 */
export function ownToolSpan(isWanted: (tool: Tool) => boolean): Recording | undefined {
  const recording = enclosing();
  if (!recording?.tool || !isWanted(recording.tool) || !recording.span?.isRecording()) return undefined;
  return { ...recording, tool: undefined, end: () => {} };
}

/**
 * The active span, if other instrumentation opened it for a tool of one of these names. Its owner ends it. The API
 * cannot read a span, so this works only with an SDK whose spans show their attributes, as the official one's do.
 */
export function foreignToolSpan(names: string[]): Recording | undefined {
  const span = trace.getActiveSpan();
  if (!span?.isRecording() || span === enclosing()?.span) return undefined;
  const attributes = "attributes" in span && isRecord(span.attributes) ? span.attributes : {};
  const isToolSpan =
    attributes[OPERATION] === EXECUTE_TOOL && names.some((name) => name === attributes[TOOL_NAME]);
  return isToolSpan ? { ...recordOn(span), end: () => {} } : undefined;
}

/** Runs `work` with the recording's span as the active one, and then ends the recording. */
export async function within<T>(recording: Recording, work: (active: Context) => Promise<T>): Promise<T> {
  const parent = context.active().setValue(ENCLOSING, recording);
  const active = recording.span ? trace.setSpan(parent, recording.span) : parent;
  try {
    return await context.with(active, () => work(active));
  } catch (error) {
    recording.fail(errorType(error));
    throw error;
  } finally {
    recording.end();
  }
}
