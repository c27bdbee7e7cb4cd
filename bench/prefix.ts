// A scripted conversation over real servers' tools, in each mode of tool search. A request is written in the order
// in which providers cache it: the tools, the system prompt, then the messages.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type McpServerConfig, modelText, type ToolResult, type ToolSearch } from "@saddlery/contracts";
import { estimateTokens } from "@saddlery/contracts/tokens";
import { createHost, type Session } from "@saddlery/host";
import { anthropicNativeResult, anthropicTools, withCacheMarks } from "@saddlery/tool-registry/anthropic";
import {
  chatResults,
  chatTools,
  responsesNativeTools,
  responsesResult,
  responsesSearchResult,
} from "@saddlery/tool-registry/openai";
import { repositoryRoot } from "../tools/packages.js";
import type { Bench } from "./harness.js";

const SERVER = join(repositoryRoot, "tools", "testing", "servers", "scripted.mjs");
const TURNS = 50;

type Call = { callId: string; name: string; result: ToolResult };
type Servers = Record<string, { name: string; description?: string }[]>;

/** How a host would write one provider's request. */
interface Wire {
  start(session: Session): Promise<{ tools: object[]; system: unknown }>;
  answer(call: Call): unknown;
}

const CHAT: Wire = {
  start: async (session) => ({
    tools: (await chatTools(session.registry)).tools,
    system: await session.systemPrompt(),
  }),
  answer: (call) => chatResults([call]),
};

const WIRES: Record<ToolSearch, Wire> = {
  list: CHAT,
  call: CHAT,
  anthropic: {
    async start(session) {
      const { tools } = await anthropicTools(session.registry);
      return withCacheMarks({ tools, system: await session.systemPrompt(), messages: [] });
    },
    answer: anthropicNativeResult,
  },
  openai: {
    start: async (session) => ({
      tools: (await responsesNativeTools(session.registry)).tools,
      system: await session.systemPrompt(),
    }),
    answer: (call) => (call.name === "search_tools" ? responsesSearchResult(call) : responsesResult(call)),
  },
};

function write(path: string, text: string): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** A project with a real process for each server, whose files the conversation changes. */
function createProject(root: string): {
  addServer(name: string, script: object): void;
  addSkill(name: string, header?: string): void;
} {
  const mcpServers: Record<string, McpServerConfig> = {};
  write(join(root, ".git", "HEAD"), "");
  write(join(root, "AGENTS.md"), "Be brief.");
  return {
    addServer(name, script) {
      const file = write(join(root, "scripts", `${name}.json`), JSON.stringify(script));
      mcpServers[name] = { command: process.execPath, args: [SERVER, file] };
      write(join(root, ".mcp.json"), JSON.stringify({ mcpServers }));
    },
    addSkill(name, header = "") {
      const text = `---\nname: ${name}\ndescription: How to make ${name}\n${header}\n---\nMake ${name}.\n`;
      write(join(root, ".agents", "skills", name, "SKILL.md"), text);
    },
  };
}

const oneTool = (name: string, text: string): object => ({
  tools: [{ name, description: `Gives the ${name}`, inputSchema: { type: "object" } }],
  result: { content: [{ type: "text", text }] },
});

/** Gives the requests of the conversation, and the tools that the model sees in the first. */
async function converse(
  toolSearch: ToolSearch,
  servers: Servers,
  root: string,
): Promise<{ requests: string[]; seen: object[] }> {
  const project = createProject(root);
  for (const [name, tools] of Object.entries(servers))
    project.addServer(name.replaceAll(" ", "-"), { tools });
  project.addServer("archive", oneTool("ledger", "entry ".repeat(50_000)));
  project.addServer("kettle", oneTool("temperature", "hot"));
  project.addSkill("jam");
  project.addSkill("tea", "mcp-servers: [kettle]");
  const host = await createHost({
    workspace: { cwd: root, home: join(root, "home"), env: {} },
    trustProject: true,
    watch: false,
    permissions: { allow: ["*"] },
    registryOptions: { toolSearch },
    poolOptions: { graceMs: 120_000 },
  });
  try {
    const session = await host.createSession();
    const wire = WIRES[toolSearch];
    const messages: unknown[] = [];
    const requests: string[] = [];

    async function send(): Promise<void> {
      const { tools, system } = await wire.start(session);
      requests.push([tools, system, ...messages].map((part) => JSON.stringify(part)).join("\n"));
    }

    /** Throws unless the result has `expected`, so that a conversation in which nothing works cannot pass. */
    async function use(name: string, input: object, expected: string): Promise<string> {
      const callId = `call_${messages.length}`;
      const result = await session.tool(name, input, { callId });
      const text = modelText(result);
      if (result.isError || !text.includes(expected)) throw new Error(`${name} gave: ${text.slice(0, 300)}`);
      messages.push({ callId, name, input }, wire.answer({ callId, name, result }));
      await send();
      return text;
    }

    async function findAndRun(name: string, expected: string): Promise<string> {
      await use("search_tools", { query: name }, name);
      return toolSearch === "call" ? use("call_tool", { name }, expected) : use(name, {}, expected);
    }

    const { tools: first } = await wire.start(session);
    const described = Object.values(servers).flatMap((tools) =>
      tools.filter(({ description }) => description),
    );
    for (let turn = 1; turn <= TURNS; turn++) {
      if (turn === 20) project.addServer("late", oneTool("news", "fresh"));
      if (turn === 30) project.addSkill("pie");
      if (turn === 20 || turn === 30) await host.refresh();
      messages.push({ role: "user", content: (await session.beginTurn(`Task ${turn}`)).text });
      await send();
      await use("search_tools", { query: described[turn * 10]?.description?.slice(0, 100) }, "mcp__");
      if (turn % 7 === 0) await use("skill", { name: turn > 30 ? "pie" : "jam" }, "Make");
      if (turn === 10) {
        const cut = await findAndRun("mcp__archive__ledger", "Cut at character");
        await use("read_result", JSON.parse(/\{"id".*\}/.exec(cut)?.[0] ?? ""), "entry");
      }
      if (turn === 21) await findAndRun("mcp__late__news", "fresh");
      if (turn === 40) {
        await use("skill", { name: "tea" }, "Make tea");
        await findAndRun("mcp__kettle__temperature", "hot");
      }
      messages.push({ role: "assistant", content: "Done." });
      session.endTurn();
    }
    return { requests, seen: first.filter((tool) => !("defer_loading" in tool)) };
  } finally {
    await host.close();
  }
}

/** Reads `mcp-tools.json` from the data folder: each server's name, and its tools. */
export async function run({ data, scratch, target }: Bench): Promise<void> {
  if (!data) return console.log("Skipped: it needs --data.");
  const servers: Servers = JSON.parse(readFileSync(join(data, "mcp-tools.json"), "utf8"));
  const all = Object.values(servers).flat();
  console.log(`${all.length} tools, listed whole, are ${estimateTokens(JSON.stringify(all))} tokens.`);
  for (const mode of ["list", "call", "anthropic", "openai"] as const) {
    const { requests, seen } = await converse(mode, servers, join(scratch, mode));
    const breaks = requests.filter((request, at) => !request.startsWith(requests[at - 1] ?? "")).length;
    const tokens = estimateTokens(JSON.stringify(seen));
    console.log(`${mode}: ${breaks} of ${requests.length} requests do not begin with the one before.`);
    if (mode === "list") continue;
    target(`tokens of the tools that the model first sees under ${mode}`, tokens, { atMost: 1999 });
    target(`requests that lose the cache under ${mode}`, breaks, { atMost: 0 });
  }
}
