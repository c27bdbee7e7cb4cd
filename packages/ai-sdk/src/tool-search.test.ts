import { createRegistry, defineTool } from "@saddlery/tool-registry";
import { generateText, stepCountIs } from "ai";
import { expect, test } from "vitest";
import { scriptedModel } from "#testing";
import { toolSet } from "./index.js";

const weather = {
  ...defineTool({
    name: "weather",
    description: "Forecasts",
    inputSchema: { type: "object" },
    call: () => "sun",
  }),
  origin: { server: "s", tool: "weather" },
};

async function converse(toolSearch, ...script) {
  const model = scriptedModel(...script, "done");
  const tools = await toolSet(createRegistry({ tools: [weather], toolSearch }));
  await generateText({ model, prompt: "go", tools, stopWhen: stepCountIs(5) });
  const calls = model.doGenerateCalls;
  expect(new Set(calls.map((call) => JSON.stringify(call.tools))).size).toBe(1);
  const outputs = calls
    .at(-1)
    .prompt.flatMap(({ role, content }) => (role === "tool" ? content[0].output : []));
  return { sent: calls[0].tools, outputs };
}

test("under call, a found tool runs through call_tool", async () => {
  const script = [
    ["search_tools", { query: "forecast" }],
    ["call_tool", { name: "weather" }],
  ];
  const { sent, outputs } = await converse("call", ...script);
  expect(sent.map(({ name }) => name)).toEqual(["search_tools", "call_tool", "read_result"]);
  expect(outputs).toMatchObject([{ value: expect.stringContaining('"name":"weather"') }, { value: "sun" }]);
});

test("under anthropic, a deferred tool is sent marked, and a search refers to it", async () => {
  const { sent, outputs } = await converse(
    "anthropic",
    ["search_tools", { query: "forecast" }],
    ["weather", {}],
  );
  expect(sent.at(-1)).toMatchObject({
    name: "weather",
    providerOptions: { anthropic: { deferLoading: true } },
  });
  expect(outputs).toMatchObject([
    { value: [{ providerOptions: { anthropic: { type: "tool-reference", toolName: "weather" } } }] },
    { value: "sun" },
  ]);
});

test("under openai, a found tool is called by its name, though no request lists it", async () => {
  const search = ["search_tools", { arguments: { query: "forecast" }, call_id: "1" }];
  const { sent, outputs } = await converse("openai", search, ["weather", {}]);
  expect(sent).toMatchObject([{ id: "openai.tool_search" }, { name: "call_tool" }, { name: "read_result" }]);
  expect(outputs).toMatchObject([{ value: { tools: [{ name: "weather" }] } }, { value: "sun" }]);
});

test.each(["call", "anthropic"])(
  "under %s, a late tool that was found runs by its name too",
  async (toolSearch) => {
    const late = [];
    const tools = await toolSet(
      createRegistry({ sources: [{ name: "s", tools: async () => late }], toolSearch }),
    );
    late.push(weather);
    const model = scriptedModel(["search_tools", { query: "forecast" }], ["weather", {}], "done");
    await generateText({ model, prompt: "go", tools, stopWhen: stepCountIs(5) });
    const { prompt, tools: sent } = model.doGenerateCalls.at(-1);
    expect([prompt.at(-1).content[0].output.value, sent.length]).toEqual(["sun", 3]);
  },
);
