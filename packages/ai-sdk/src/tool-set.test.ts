import { createRegistry, defineTool } from "@saddlery/tool-registry";
import { generateText, stepCountIs } from "ai";
import { expect, test } from "vitest";
import { openPool, realServer, scriptedModel } from "#testing";
import { toolSet } from "./index.js";

test("a loop finds a deferred tool, is told of a bad input, and gets a real server's image", async () => {
  const { pool } = openPool({ e: { command: "node", args: [realServer("everything")] } });
  const own = defineTool({
    name: "own",
    description: "Mine",
    inputSchema: { type: "object" },
    call: () => "",
  });
  const registry = createRegistry({ tools: [own], sources: [pool], defer: ({ origin }) => Boolean(origin) });
  const script = [
    ["search_tools", { query: "echo tiny image", limit: 2 }],
    ["mcp__e__echo", { message: 7 }],
    ["mcp__e__get-tiny-image", {}],
  ];
  const model = scriptedModel(...script, "done");
  const { text } = await generateText({
    model,
    prompt: "go",
    tools: await toolSet(registry),
    stopWhen: stepCountIs(5),
  });
  expect([text, ...model.doGenerateCalls.map(({ tools }) => tools.length)]).toEqual(["done", 2, 4, 4, 4]);
  const outputs = model.doGenerateCalls
    .at(-1)
    .prompt.flatMap(({ role, content }) => (role === "tool" ? content[0].output : []));
  expect(outputs).toMatchObject([
    { type: "text" },
    { type: "error-text", value: expect.stringContaining("input/message") },
    { type: "content" },
  ]);
  expect(outputs[2].value[1]).toMatchObject({ mediaType: "image/png" });
});
