import { Client, type StandardSchemaV1 } from "@modelcontextprotocol/client";
import {
  CLIENT_INFO,
  type ClientHooks,
  clientCapabilities,
  type Json,
  MODERN_VERSION,
  NEVER_MS,
  type Transport,
  type Wire,
} from "./wire.js";

const ANY_RESULT: StandardSchemaV1<Json> = {
  "~standard": { version: 1, vendor: "saddlery", validate: (value) => ({ value: value as Json }) },
};

/** Speaks protocol 2026-07-28. */
export async function connectModern(transport: Transport, hooks: ClientHooks): Promise<Wire> {
  const { roots, elicit, onToolsChanged } = hooks;
  const client = new Client(CLIENT_INFO, {
    capabilities: clientCapabilities(hooks),
    versionNegotiation: { mode: { pin: MODERN_VERSION } },
    // Only this option opens the stream on which changes are announced.
    listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: onToolsChanged } },
    logger: {},
  });
  if (roots) client.setRequestHandler("roots/list", () => ({ roots }));
  if (elicit) {
    client.setRequestHandler("elicitation/create", async ({ params }) => ({
      ...(await elicit(params.message, "requestedSchema" in params ? params.requestedSchema : {})),
    }));
  }
  await client.connect(transport as Parameters<Client["connect"]>[0], { timeout: NEVER_MS });
  return {
    protocol: "modern",
    capabilities: client.getServerCapabilities() ?? {},
    instructions: client.getInstructions(),
    request(method, params, options, inputSchema) {
      if (method !== "tools/call") return client.request({ method, params }, ANY_RESULT, options);
      // The definition tells the SDK which arguments to mirror in HTTP headers.
      const call = params as { name: string };
      return client.callTool(call, {
        ...options,
        toolDefinition: { name: call.name, inputSchema: { ...inputSchema, type: "object" } },
      });
    },
    usableTools: async ({ timeout }) =>
      (await client.listTools(undefined, { timeout, cacheMode: "refresh" })).tools.map(({ name }) => name),
    close: () => client.close(),
  };
}
