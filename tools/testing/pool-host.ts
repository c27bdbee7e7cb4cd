// A host process for tests: opens a pool, lists its tools, then ends in the way that its second argument names.
import { createRequire } from "node:module";
import { createPool } from "@saddlery/mcp-client-pool";

const [options = "{}", ending, callbackUrl = ""] = process.argv.slice(2);
const pool = createPool({ graceMs: 30_000, ...JSON.parse(options) });
if (ending === "finish-login") await pool.finishLogin(callbackUrl);
const tools = await pool.tools();

if (ending === "exit") process.exit(0);
if (ending === "throw") throw new Error("The host failed.");
if (ending === "interrupt") process.kill(process.pid, "SIGINT");
else {
  const results = ending === "call" ? await Promise.all([1, 2, 3, 4].map(() => tools[0]?.call({}))) : [];
  // The SDK's client always brings Ajv, which as CommonJS shows in this cache.
  const hasSdk = Object.keys(createRequire(import.meta.url).cache).some((path) => /[\\/]ajv[\\/]/.test(path));
  console.log(JSON.stringify({ tools: tools.length, hasSdk, results }));
  await pool.close();
}
