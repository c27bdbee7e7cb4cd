import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Provider, Tool } from "@saddlery/contracts";
import { createPool } from "@saddlery/mcp-client-pool";
import { createRegistry } from "@saddlery/tool-registry";
import { repositoryRoot } from "../tools/packages.js";
import { createSchemaJudge } from "../tools/testing/servers/provider.js";
import { type Bench, median, round } from "./harness.js";

const PROVIDERS: Provider[] = ["openai", "anthropic", "gemini"];
const SERVER = join(repositoryRoot, "tools", "testing", "servers", "scripted.mjs");

/** The tools of one server, as a pool gives them. */
async function pooled(server: string, tools: unknown[], scratch: string): Promise<Tool[]> {
  const script = join(scratch, "script.json");
  writeFileSync(script, JSON.stringify({ tools }));
  const pool = createPool({
    servers: { [server]: { command: process.execPath, args: [SERVER, script], required: true } },
    workspace: { cwd: scratch, home: scratch, env: {} },
  });
  try {
    return await pool.tools();
  } finally {
    await pool.close();
  }
}

const keysOf = (tool: Tool | undefined): string => Object.keys(tool?.inputSchema.properties ?? {}).join();

/** Reads `mcp-tools.json` from the data folder: each server's name, and its tools. */
export async function run({ data, scratch, target }: Bench): Promise<void> {
  if (!data) return console.log("Skipped: it needs --data.");
  const servers: Record<string, unknown[]> = JSON.parse(readFileSync(join(data, "mcp-tools.json"), "utf8"));
  const total = Object.values(servers).flat().length;
  const tools: Tool[] = [];
  for (const [server, listed] of Object.entries(servers))
    tools.push(...(await pooled(server, listed, scratch)));
  const refusalsOf = createSchemaJudge();

  for (const provider of PROVIDERS) {
    // Copies, so that each provider's first list does all the work.
    const copies = tools.map((tool) => ({ ...tool, inputSchema: structuredClone(tool.inputSchema) }));
    const registry = createRegistry({ tools: copies });
    const times: number[] = [];
    let listed: Tool[] = [];
    for (let count = 0; count <= 50; count++) {
      const start = performance.now();
      listed = await registry.list({ provider, maxTools: Number.POSITIVE_INFINITY });
      times.push(performance.now() - start);
    }
    const accepted = listed.filter(
      ({ name, description, inputSchema }) =>
        /^[a-zA-Z][a-zA-Z0-9_-]{0,63}$/.test(name) &&
        description &&
        refusalsOf(inputSchema, provider).length === 0,
    );
    const withCode = (code: string): string[] =>
      registry.diagnostics().flatMap((diagnostic) => (diagnostic.code === code ? diagnostic.message : []));
    const skipped = withCode("tool-skipped");
    const originals = new Map(tools.map((tool) => [tool.name, tool]));
    const whole = accepted.filter((tool) => keysOf(tool) === keysOf(originals.get(tool.name)));
    const refusedRaw = tools.filter(
      ({ inputSchema: { $schema: _dialect, ...schema } }) => refusalsOf(schema, provider).length > 0,
    );

    for (const message of skipped) console.log(message);
    console.log(
      `${provider}: ${refusedRaw.length} would be refused unconverted. ${accepted.length} are accepted, ${whole.length} with all their parameters and ${withCode("schema-adapted").length} with a reported change; ${skipped.length} are left out.`,
    );
    console.log(
      `The first list takes ${round(times.shift() ?? 0)} ms, and a later one ${round(median(times))} ms.`,
    );
    target(`tools valid for ${provider}, or left out with a reason`, accepted.length + skipped.length, {
      atLeast: total,
    });
  }
}
