import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { createPool } from "@saddlery/mcp-client-pool";
import { timeInTurns } from "./timing.js";

const [everything = "", small = ""] = process.argv.slice(2);
const command = process.execPath;
const client = new Client({ name: "bench", version: "1" });
await client.connect(new StdioClientTransport({ command, args: [everything] }));
const pool = createPool({ servers: { e: { command, args: [everything] }, s: { command, args: [small] } } });
const tools = await pool.tools();
const [echo, big] = ["mcp__e__echo", "mcp__s__big"].map((name) => tools.find((tool) => tool.name === name));
if (!echo || !big) throw new Error(JSON.stringify(pool.status()));

const input = { message: "hello" };
const calls = await timeInTurns(5000, {
  sdk: () => client.callTool({ name: "echo", arguments: input }),
  pool: () => echo.call(input),
});
const sized = (megabytes: number) => () => big.call({ size: megabytes * 1e6 });
const sizes = await timeInTurns(7, {
  ms4Mb: sized(4),
  ms8Mb: sized(8),
  ms16Mb: sized(16),
  ms32Mb: sized(32),
});
await Promise.all([client.close(), pool.close()]);
console.log(JSON.stringify({ sdkUs: calls.sdk * 1000, poolUs: calls.pool * 1000, ...sizes }));
