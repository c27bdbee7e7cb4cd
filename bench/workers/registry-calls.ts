import { createPool } from "@saddlery/mcp-client-pool";
import { createPolicy, createRegistry, defineTool } from "@saddlery/tool-registry";
import { timeInTurns } from "./timing.js";

const pool = createPool({ servers: { e: { command: process.execPath, args: process.argv.slice(2) } } });
const tools = Array.from({ length: 2000 }, (_, index) =>
  defineTool({
    name: `tool${index}`,
    description: "One of many.",
    inputSchema: { type: "object" },
    call: () => "",
  }),
);
const registry = createRegistry({
  tools,
  sources: [pool],
  policy: createPolicy({ allow: ["mcp__e", "Bash(git log:*)"], deny: ["Edit(.env)"] }),
});
const echo = (await pool.tools()).find(({ name }) => name === "mcp__e__echo");
const input = { message: "hello" };
if (!echo || (await registry.call(echo.name, input)).isError) throw new Error("The call does not work.");

const calls = await timeInTurns(10_000, {
  pool: () => echo.call(input),
  registry: () => registry.call(echo.name, input),
});
await pool.close();
console.log(JSON.stringify({ poolUs: calls.pool * 1000, registryUs: calls.registry * 1000 }));
