import { type Context, propagation, SpanKind, type Tracer, trace } from "@opentelemetry/api";
import {
  type AroundRequest,
  type CallContext,
  callSafely,
  type McpRequest,
  type Tool,
  type ToolResult,
} from "@saddlery/contracts";
import {
  EXECUTE_TOOL,
  requestAttributes,
  skillAttributes,
  skillFileAttributes,
  type TracedSkill,
  textOf,
  toolAttributes,
} from "./opentelemetry-attributes.js";
import {
  foreignToolSpan,
  ownToolSpan,
  type Recording,
  startRecording,
  within,
} from "./opentelemetry-spans.js";

const PROPAGATED = ["traceparent", "tracestate", "baggage"];

/** Where spans go, and what they may hold. */
export interface OpenTelemetryOptions {
  /** Default: the global provider's tracer named `saddlery`. */
  tracer?: Tracer;
  /** Records each call's input as `gen_ai.tool.call.arguments`. Secrets are not redacted. Default: false. */
  captureInputs?: boolean;
  /** Records each successful result as `gen_ai.tool.call.result`. Secrets are not redacted. Default: false. */
  captureResults?: boolean;
  /** The skill session's `toolName`. A skill's activation is recorded on that tool's span. Default: `skill`. */
  skillToolName?: string;
}

/** Tracing hooks for a registry, a pool and a skill session. Each can be used without the others. */
export interface OpenTelemetryHooks {
  /** Traces tool calls. Add it to a registry's `middleware`. */
  middleware(
    call: { tool: Tool; input: unknown; context: CallContext },
    next: () => Promise<ToolResult>,
  ): Promise<ToolResult>;
  /** Traces MCP requests. Pass it as a pool's `aroundRequest`. */
  aroundRequest: AroundRequest;
  /** Traces skill activations. Pass it as a skill session's `aroundActivation`. */
  aroundActivation<Activation extends { text: string }>(
    skill: TracedSkill,
    run: () => Promise<Activation>,
  ): Promise<Activation>;
}

/** The trace context for a request's `_meta`, as the global propagator writes it. */
function traceMeta(active: Context): Record<string, string> {
  const carrier: Record<string, string> = {};
  callSafely(() => propagation.inject(active, carrier));
  return Object.fromEntries(Object.entries(carrier).filter(([key]) => PROPAGATED.includes(key)));
}

/** Returns the existing span of the tool call that this request belongs to, if there is one. */
function toolSpanOf({ server, method, params }: McpRequest): Recording | undefined {
  if (method !== "tools/call") return undefined;
  const name = String(params.name);
  return (
    ownToolSpan(({ origin }) => origin?.server === server && origin.tool === name) ??
    foreignToolSpan([name, `mcp__${server}__${name}`])
  );
}

/** Creates hooks that trace tool calls, MCP requests and skill activations. A tracer error never fails a call. */
export function openTelemetry(options: OpenTelemetryOptions = {}): OpenTelemetryHooks {
  const {
    tracer = trace.getTracer("saddlery"),
    captureInputs,
    captureResults,
    skillToolName = "skill",
  } = options;

  function recordInput(recording: Recording, input: unknown): void {
    if (captureInputs) recording.set(() => ({ "gen_ai.tool.call.arguments": JSON.stringify(input) }));
  }

  function recordResult(
    recording: Recording,
    { content, structuredContent, isError }: { [Key in keyof ToolResult]?: unknown },
  ): void {
    if (isError) recording.fail("tool_error");
    else if (captureResults)
      recording.set(() => ({ "gen_ai.tool.call.result": JSON.stringify({ content, structuredContent }) }));
  }

  function startRequestSpan({ method, params }: McpRequest): Recording {
    const target = textOf(params.name);
    const attributes = method === "tools/call" && target ? toolAttributes(target) : {};
    return startRecording(tracer, target ? `${method} ${target}` : method, SpanKind.CLIENT, attributes);
  }

  return {
    middleware({ tool, input, context }, next) {
      const attributes = {
        ...toolAttributes(tool.name, context.callId),
        ...skillFileAttributes(tool, input),
      };
      const recording =
        foreignToolSpan([tool.name]) ??
        startRecording(tracer, `${EXECUTE_TOOL} ${tool.name}`, SpanKind.INTERNAL, attributes);
      recording.set(() => attributes);
      recordInput(recording, input);
      return within({ ...recording, tool }, async () => {
        const result = await next();
        recordResult(recording, result);
        return result;
      });
    },

    aroundRequest(request, send) {
      const isToolCall = request.method === "tools/call";
      const recording = toolSpanOf(request) ?? startRequestSpan(request);
      recording.set(() => requestAttributes(request));
      if (isToolCall) recordInput(recording, request.params.arguments);
      return within(recording, async (active) => {
        try {
          const result = await send(traceMeta(active));
          if (isToolCall) recordResult(recording, result);
        } finally {
          recording.set(() => ({ "jsonrpc.request.id": request.id?.toString() }));
        }
      });
    },

    aroundActivation(skill, run) {
      const name = `${EXECUTE_TOOL} ${skillToolName} ${skill.name}`;
      const recording =
        ownToolSpan((tool) => tool.name === skillToolName) ??
        foreignToolSpan([skillToolName]) ??
        startRecording(tracer, name, SpanKind.INTERNAL, toolAttributes(skillToolName));
      recording.rename(name);
      recording.set(() => skillAttributes(skill));
      return within(recording, async () => {
        const activation = await run();
        recordResult(recording, { content: [{ type: "text", text: activation.text }] });
        return activation;
      });
    },
  };
}
