import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import {
  ElicitRequestSchema,
  ListRootsRequestSchema,
  ResultSchema,
} from "@modelcontextprotocol/sdk/types.js";
import {
  CLIENT_INFO,
  type ClientHooks,
  clientCapabilities,
  NEVER_MS,
  type ProtocolClient,
  type Transport,
} from "./protocol-client.js";

/** Speaks protocol 2025-11-25 and earlier. */
export async function connectLegacy(transport: Transport, hooks: ClientHooks): Promise<ProtocolClient> {
  const { roots, elicitation, elicit } = hooks;
  const client = new Client(CLIENT_INFO, {
    capabilities: clientCapabilities(hooks),
    // Output schemas are not enforced: that would fail a call after it has run. This spares building Ajv.
    jsonSchemaValidator: {
      getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
    },
  });
  if (roots) client.setRequestHandler(ListRootsRequestSchema, () => ({ roots }));
  if (elicitation.length > 0) {
    client.setRequestHandler(ElicitRequestSchema, async ({ params }, { signal }) => ({
      ...(await elicit(params, signal)),
    }));
  }
  // Intercept the negotiated version, which the SDK reports only to the transport.
  let version: string | undefined;
  const setVersion = transport.setProtocolVersion?.bind(transport);
  transport.setProtocolVersion = (agreed) => {
    version = agreed;
    setVersion?.(agreed);
  };
  await client.connect(transport as Parameters<Client["connect"]>[0], { timeout: NEVER_MS });
  return {
    protocol: "legacy",
    version,
    sessionId: transport.sessionId,
    capabilities: client.getServerCapabilities() ?? {},
    instructions: client.getInstructions(),
    request: (method, params, options) => client.request({ method, params }, ResultSchema, options),
    close: () => client.close(),
  };
}
