type Servers = Record<string, { command: string; args: string[] }>;

/** Imports a library, starts the servers and lists their tools. */
type Starter = (servers: Servers) => Promise<{ tools: number; close(): Promise<unknown> }>;

const [name = "", config = "{}", cacheDir] = process.argv.slice(2);

/** The peers are not installed when the sources are type-checked. */
const peer = (specifier: string) => import(specifier);

const all = async (started: ReturnType<Starter>[]): ReturnType<Starter> => {
  const clients = await Promise.all(started);
  return {
    tools: clients.reduce((sum, { tools }) => sum + tools, 0),
    close: () => Promise.all(clients.map(({ close }) => close())),
  };
};

async function pool(servers: Servers, options: { cacheDir?: string }): ReturnType<Starter> {
  const { createPool } = await import("@saddlery/mcp-client-pool");
  const { tools, close } = createPool({ servers, graceMs: 60_000, ...options });
  return { tools: (await tools()).length, close };
}

const STARTERS: Record<string, Starter> = {
  saddlery: (servers) => pool(servers, {}),
  cached: (servers) => pool(servers, { cacheDir }),
  async sdk(servers) {
    const [{ Client }, { StdioClientTransport }] = await Promise.all([
      import("@modelcontextprotocol/sdk/client/index.js"),
      import("@modelcontextprotocol/sdk/client/stdio.js"),
    ]);
    return all(
      Object.values(servers).map(async (server) => {
        const client = new Client({ name: "bench", version: "1" });
        await client.connect(new StdioClientTransport(server));
        return { tools: (await client.listTools()).tools.length, close: () => client.close() };
      }),
    );
  },
  async "ai-sdk"(servers) {
    const [{ createMCPClient }, { Experimental_StdioMCPTransport }] = await Promise.all([
      peer("@ai-sdk/mcp"),
      peer("@ai-sdk/mcp/mcp-stdio"),
    ]);
    return all(
      Object.values(servers).map(async (server) => {
        const client = await createMCPClient({ transport: new Experimental_StdioMCPTransport(server) });
        return { tools: Object.keys(await client.tools()).length, close: () => client.close() };
      }),
    );
  },
  async mcporter(servers) {
    const { createRuntime } = await peer("mcporter");
    const runtime = await createRuntime({
      servers: Object.entries(servers).map(([id, server]) => ({
        name: id,
        command: { kind: "stdio", cwd: process.cwd(), ...server },
      })),
    });
    return {
      tools: (await Promise.all(Object.keys(servers).map((id) => runtime.listTools(id)))).flat().length,
      close: () => runtime.close(),
    };
  },
  async langchain(servers) {
    const { MultiServerMCPClient } = await peer("@langchain/mcp-adapters");
    const client = new MultiServerMCPClient({ mcpServers: servers, prefixToolNameWithServerName: true });
    return { tools: (await client.getTools()).length, close: () => client.close() };
  },
  async mastra(servers) {
    const client = new (await peer("@mastra/mcp")).MCPClient({ servers });
    return { tools: Object.keys(await client.listTools()).length, close: () => client.disconnect() };
  },
};

const start = performance.now();
const started = await STARTERS[name]?.(JSON.parse(config));
const totalMs = performance.now() - start;
await started?.close();
console.log(JSON.stringify({ tools: started?.tools, totalMs }));
process.exit();
