import { context, propagation, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { textResult } from "@saddlery/contracts";
import { createHost } from "@saddlery/host";
import { createRegistry } from "@saddlery/tool-registry";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { asking, openPool, sandbox, skillFile, textOf } from "#testing";
import { openTelemetry } from "./opentelemetry.js";

const exporter = new InMemorySpanExporter();
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
beforeEach(() => exporter.reset());

const spans = () => exporter.getFinishedSpans();
const names = () => spans().map(({ name }) => name);
const SKILL = { name: "brew", description: "Makes tea.", path: "/skills/green tea/SKILL.md" };
const activation = async () => ({ name: "brew", kind: "inline", text: "Boil water." });

async function open(kind, options = {}) {
  const hooks = openTelemetry(options);
  const { pool, call } = openPool({ s: await asking(kind) }, { aroundRequest: hooks.aroundRequest });
  const skillTool = {
    name: "skill",
    description: "Activates a skill.",
    inputSchema: { type: "object" },
    call: async () => textResult((await hooks.aroundActivation(SKILL, activation)).text),
  };
  const { workspace } = sandbox();
  const registry = createRegistry({
    sources: [pool],
    tools: [skillTool],
    middleware: [hooks.middleware],
    workspace,
  });
  await registry.list();
  const listed = names();
  exporter.reset();
  return { registry, call, listed };
}

test.each([
  ["legacy stdio", { "mcp.protocol.version": "2025-11-25", "network.transport": "pipe" }],
  ["legacy http", { "mcp.session.id": expect.any(String), "network.transport": "tcp" }],
  ["modern http", { "mcp.protocol.version": "2026-07-28" }],
])("on %s, a tool call is one span, whose context reaches the server", async (kind, expected) => {
  const { registry, listed } = await open(kind);
  expect(listed).toEqual(["tools/list"]);
  const baggage = propagation.setBaggage(
    context.active(),
    propagation.createBaggage({ tenant: { value: "7" } }),
  );
  const result = await context.with(baggage, () => registry.call("mcp__s__meta", {}, { callId: "c1" }));
  expect(names()).toEqual(["execute_tool mcp__s__meta"]);
  const [span] = spans();
  expect(span.attributes).toMatchObject({
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "mcp__s__meta",
    "gen_ai.tool.call.id": "c1",
    "mcp.method.name": "tools/call",
    "jsonrpc.request.id": expect.stringMatching(/^\d+$/),
    ...expected,
  });
  expect(Object.keys(span.attributes).filter((key) => /arguments|result|error/.test(key))).toEqual([]);
  const { traceId, spanId } = span.spanContext();
  expect(JSON.parse(textOf(result))).toMatchObject({
    traceparent: `00-${traceId}-${spanId}-01`,
    baggage: "tenant=7",
  });
});

test("a request that no tool span stands for has a client span", async () => {
  const { registry, call } = await open("legacy stdio");
  await call("s__meta");
  await registry.call("mcp__s__read_resource", { uri: "note://one" });
  const [direct, read, tool] = spans();
  expect(direct).toMatchObject({ name: "tools/call meta", kind: SpanKind.CLIENT });
  expect(direct.attributes).toMatchObject({
    "gen_ai.tool.name": "meta",
    "gen_ai.operation.name": "execute_tool",
  });
  expect(read).toMatchObject({ name: "resources/read", attributes: { "mcp.resource.uri": "note://one" } });
  expect(read.parentSpanContext.spanId).toBe(tool.spanContext().spanId);
});

test("another instrumentation's tool span is added to, and not ended", async () => {
  const { registry, call } = await open("legacy stdio");
  const attributes = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "mcp__s__meta" };
  for (const run of [() => registry.call("mcp__s__meta", {}), () => call("s__meta")]) {
    await trace.getTracer("other").startActiveSpan("theirs", { attributes }, async (span) => {
      await run();
      expect(span.isRecording()).toBe(true);
      span.end();
    });
  }
  expect(spans()).toMatchObject(
    Array(2).fill({ name: "theirs", attributes: { "mcp.method.name": "tools/call" } }),
  );
});

test("a failure has its type, and no text", async () => {
  const { registry } = await open("legacy stdio", { captureResults: true });
  await registry.call("mcp__s__fail", {});
  await registry.call("mcp__s__read_resource", { uri: "note://none" });
  await registry.call("mcp__s__demand", { message: "Pay", url: "http://127.0.0.1/pay" });
  expect(spans().map(({ attributes }) => attributes["error.type"])).toEqual([
    "tool_error",
    "-32602",
    "tool_error",
    "-32042",
  ]);
  expect(spans().map(({ status }) => status)).toEqual(Array(4).fill({ code: SpanStatusCode.ERROR }));
  expect(spans().filter(({ attributes }) => "gen_ai.tool.call.result" in attributes)).toEqual([]);
});

test("an activation adds to the skill tool's span, with inputs and results on request", async () => {
  const { registry } = await open("legacy stdio", { captureInputs: true, captureResults: true });
  await registry.call("skill", { name: "brew" });
  expect(names()).toEqual(["execute_tool skill brew"]);
  expect(spans()[0].attributes).toMatchObject({
    "gen_ai.skill.name": "brew",
    "gen_ai.skill.description": "Makes tea.",
    "gen_ai.skill.source.uri": "file:///skills/green%20tea/SKILL.md",
    "gen_ai.tool.call.arguments": '{"name":"brew"}',
    "gen_ai.tool.call.result": '{"content":[{"type":"text","text":"Boil water."}]}',
  });
});

test("an activation outside a tool call, or inside another, has its own span", async () => {
  const { aroundActivation } = openTelemetry();
  const failing = () => Promise.reject(Object.assign(new Error("No."), { code: "skill-forbidden" }));
  await expect(
    aroundActivation(SKILL, () => aroundActivation({ ...SKILL, name: "pour" }, failing)),
  ).rejects.toThrow("No.");
  expect(names()).toEqual(["execute_tool skill pour", "execute_tool skill brew"]);
  expect(spans()[0].attributes["error.type"]).toBe("skill-forbidden");
});

test.each(["onStart", "onEnd"])("a span processor whose %s throws fails no call", async (method) => {
  const processor = { onStart() {}, onEnd() {} };
  processor[method] = () => {
    throw new Error("Broken.");
  };
  const tracer = new NodeTracerProvider({ spanProcessors: [processor] }).getTracer("broken");
  const { registry } = await open("legacy stdio", { tracer });
  expect(textOf(await registry.call("mcp__s__meta", {}))).toContain("progressToken");
  expect(textOf(await registry.call("skill", {}))).toBe("Boil water.");
});

test("in a host, the model's and the user's activations and a skill's file are traced", async () => {
  const { middleware, aroundActivation } = openTelemetry();
  const { workspace } = sandbox({
    "repo/skills/brew/SKILL.md": skillFile("brew"),
    "repo/skills/brew/notes.md": "Hot",
  });
  const skillOptions = { aroundActivation, canOpenFiles: false };
  const host = await createHost({ workspace, watch: false, middleware: [middleware], skillOptions });
  onTestFinished(host.close);
  const session = await host.createSession();
  await session.tool("skill", { name: "brew" });
  await session.tool("read_skill_file", { name: "brew", path: "notes.md" });
  await session.beginTurn("/brew");
  expect(
    spans().map(({ name, attributes }) => [
      name,
      attributes["gen_ai.skill.name"],
      attributes["gen_ai.skill.resource.name"],
    ]),
  ).toEqual([
    ["execute_tool skill brew", "brew", undefined],
    ["execute_tool read_skill_file", "brew", "notes.md"],
    ["execute_tool skill brew", "brew", undefined],
  ]);
});

test("capturing inputs captures no result", async () => {
  const { registry } = await open("legacy stdio", { captureInputs: true });
  await registry.call("skill", {});
  const captured = Object.keys(spans()[0].attributes).filter((key) => /\.(arguments|result)$/.test(key));
  expect(captured).toEqual(["gen_ai.tool.call.arguments"]);
});

test("a skill tool of another name has one span too", async () => {
  const { middleware, aroundActivation } = openTelemetry({ skillToolName: "use" });
  const call = async () => textResult((await aroundActivation(SKILL, activation)).text);
  const tools = [{ name: "use", description: "", inputSchema: {}, call }];
  await createRegistry({ tools, middleware: [middleware] }).call("use", {});
  expect(names()).toEqual(["execute_tool use brew"]);
});
