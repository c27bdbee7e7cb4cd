import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import {
  type Diagnostic,
  errorMessage,
  type McpServerConfig,
  type Tool,
  type ToolResult,
  type ToolSource,
  type Workspace,
} from "@saddlery/contracts";

/** How one server is doing. */
export interface ServerStatus {
  name: string;
  state: "starting" | "ready" | "failed";
  toolCount: number;
  error?: string;
}

/** Connections to many servers. */
export interface Pool extends ToolSource {
  status(): ServerStatus[];
  diagnostics(): Diagnostic[];
  /** Resolves once no server is starting. */
  settled(): Promise<void>;
  close(): Promise<void>;
}

/** What a pool connects to. */
export interface PoolOptions {
  servers: Record<string, McpServerConfig>;
  workspace?: Workspace;
  onStatus?(status: ServerStatus): void;
}

/** Starts stdio servers side by side. One that fails is skipped. */
export function createPool({ servers, workspace, onStatus }: PoolOptions): Pool {
  const members = Object.entries(servers).map(
    ([server, { command = "", args, env, cwd = workspace?.cwd }]) => {
      const client = new Client({ name: "saddlery", version: "0.1.0" });
      const status: ServerStatus = { name: server, state: "starting", toolCount: 0 };
      const start = async (): Promise<Tool[]> => {
        onStatus?.(status);
        try {
          await client.connect(new StdioClientTransport({ command, args, env, cwd, stderr: "ignore" }));
          const { tools } = await client.listTools();
          Object.assign(status, { state: "ready", toolCount: tools.length });
          return tools.map(({ name, description = "", inputSchema }) => ({
            name: `mcp__${server}__${name}`,
            description,
            inputSchema,
            origin: { server, tool: name },
            call: async (input) =>
              (await client.callTool({ name, arguments: input as Record<string, unknown> })) as ToolResult,
          }));
        } catch (error) {
          Object.assign(status, { state: "failed", error: errorMessage(error) });
          return [];
        } finally {
          onStatus?.(status);
        }
      };
      return { client, status, tools: start() };
    },
  );
  const tools = async (): Promise<Tool[]> =>
    (await Promise.all(members.map((member) => member.tools))).flat();
  return {
    name: "mcp",
    tools,
    settled: async () => void (await tools()),
    status: () => members.map(({ status }) => ({ ...status })),
    diagnostics: () =>
      members.flatMap(({ status: { name, error } }) =>
        error ? [{ code: "server-failed", severity: "error", message: `${name}: ${error}` }] : [],
      ),
    close: async () => void (await Promise.all(members.map(({ client }) => client.close()))),
  };
}
