// A stdio MCP server that says what a JSON file says: `{ tools, result }`. Without a result, a call echoes its input.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const { tools, result } = JSON.parse(readFileSync(process.argv[2], "utf8"));

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "scripted", version: "1" },
  }),
  "tools/list": () => ({ tools }),
  "tools/call": ({ arguments: input }) =>
    result ?? { content: [{ type: "text", text: JSON.stringify(input) }] },
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params = {} } = JSON.parse(line);
  if (id === undefined) return;
  const answer = METHODS[method]
    ? { result: METHODS[method](params) }
    : { error: { code: -32601, message: "Unknown method" } };
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, ...answer })}\n`);
});
