import { modelText, textResult } from "@saddlery/contracts";
import { expect, test, vi } from "vitest";
import { createPolicy, createRegistry } from "./index.js";

const tool = (name) => ({
  name,
  description: `Does ${name}`,
  inputSchema: { type: "object" },
  call: vi.fn(async () => textResult(`ran ${name}`)),
});

test("an ask rule that names search_tools holds", async () => {
  const registry = createRegistry({ tools: [tool("a")], policy: createPolicy({ ask: ["search_tools"] }) });
  expect(await registry.check("search_tools", { query: "a" })).toMatchObject({ decision: "ask" });
});

test.each(["search_tools", "read_result"])("a host's own %s is judged like any other tool", async (name) => {
  const namesake = tool(name);
  const withoutRule = createRegistry({ tools: [namesake], policy: createPolicy({}) });
  const restricted = createRegistry({ tools: [namesake], grants: () => ({ only: ["other"] }) });
  expect(await withoutRule.check(name, {})).toMatchObject({ decision: "ask" });
  expect(await restricted.call(name, {})).toMatchObject({ isError: true });
  expect(namesake.call).not.toHaveBeenCalled();
});

test("under the default mode, a host's own call_tool is run and not unwrapped", async () => {
  const registry = createRegistry({ tools: [tool("call_tool"), tool("a")] });
  expect(modelText(await registry.call("call_tool", { name: "a" }))).toBe("ran call_tool");
});
