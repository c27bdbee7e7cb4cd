import {
  Client,
  METHOD_NOT_FOUND,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  type StandardSchemaV1,
} from "@modelcontextprotocol/client";
import { isRecord } from "@saddlery/contracts";
import { declaresExtension, SKILLS_EXTENSION, TASKS_EXTENSION } from "./extensions.js";
import {
  CLIENT_INFO,
  type ClientHooks,
  clientCapabilities,
  type Json,
  MODERN_VERSION,
  NEVER_MS,
  type ProtocolClient,
  RESULT_LISTS,
  type Transport,
} from "./protocol-client.js";

const ANY_RESULT: StandardSchemaV1<Json> = {
  "~standard": { version: 1, vendor: "saddlery", validate: (value) => ({ value: value as Json }) },
};

const SET_ASIDE = "saddlery/lists";

/** Hides a result's lists from the SDK, which would reject a whole list over one odd entry, and slowly. */
function setListsAside({ result }: Json): void {
  if (!isRecord(result)) return;
  const lists: Json = {};
  for (const name of RESULT_LISTS.filter((list) => Array.isArray(result[list]))) {
    lists[name] = result[name];
    result[name] = [];
  }
  result[SET_ASIDE] = lists;
}

/** Hides a task from the SDK's `callTool`, which accepts only a finished result. `restoreLists` brings it back. */
function setTaskAside(message: Json): void {
  message.result = { resultType: "complete", content: [], [SET_ASIDE]: message.result };
}

function restoreLists({ [SET_ASIDE]: lists, ...result }: Json): Json {
  return isRecord(lists) ? { ...result, ...lists } : result;
}

/** Subscribes to the server's change notifications. The inbox handles them when they arrive. */
async function listenForChanges(client: Client): Promise<void> {
  const capabilities = client.getServerCapabilities() ?? {};
  const hasSkills = declaresExtension(capabilities, SKILLS_EXTENSION);
  const filter = {
    ...(capabilities.tools?.listChanged && { toolsListChanged: true }),
    ...(capabilities.resources?.listChanged && hasSkills && { resourcesListChanged: true }),
  };
  if (Object.keys(filter).length === 0) return;
  // A server that refuses the stream can still be used.
  await client.listen(filter, { timeout: NEVER_MS }).catch(() => {});
}

function errorIn(body: unknown): Json {
  try {
    const { error } = JSON.parse(String(body));
    return isRecord(error) ? error : {};
  } catch {
    return {};
  }
}

/**
 * Rethrows two errors as JSON-RPC "method not found", the code that they have on any other route. The SDK reports both
 * as transport failures: a method that this protocol version lacks, and a server's "method not found" that comes with
 * HTTP 404.
 */
async function asRefusal<Result>(send: () => Promise<Result>): Promise<Result> {
  try {
    return await send();
  } catch (cause) {
    if (!(cause instanceof SdkError)) throw cause;
    const { status, text }: Json = isRecord(cause.data) ? cause.data : {};
    const isUnsupported = cause.code === SdkErrorCode.MethodNotSupportedByProtocolVersion;
    const answered = status === 404 ? errorIn(text) : {};
    if (!isUnsupported && answered.code !== METHOD_NOT_FOUND) throw cause;
    throw new ProtocolError(METHOD_NOT_FOUND, isUnsupported ? cause.message : String(answered.message));
  }
}

/** Speaks protocol 2026-07-28. */
export async function connectModern(transport: Transport, hooks: ClientHooks): Promise<ProtocolClient> {
  const { roots, elicitation, elicit } = hooks;
  const client = new Client(CLIENT_INFO, {
    capabilities: { ...clientCapabilities(hooks), extensions: { [TASKS_EXTENSION]: {} } },
    versionNegotiation: { mode: { pin: MODERN_VERSION } },
    logger: {},
  });
  if (roots) client.setRequestHandler("roots/list", () => ({ roots }));
  if (elicitation.length > 0) {
    client.setRequestHandler("elicitation/create", async ({ params }, { mcpReq }) => ({
      ...(await elicit(params, mcpReq.signal)),
    }));
  }
  // The SDK keeps a transport's existing `onmessage` and calls it before its own, so messages can be rewritten here.
  const { onmessage } = transport;
  transport.onmessage = (message) => {
    onmessage?.(message);
    if (isRecord(message.result) && message.result.resultType === "task") setTaskAside(message);
    else setListsAside(message);
  };
  await client.connect(transport as Parameters<Client["connect"]>[0], { timeout: NEVER_MS });
  await listenForChanges(client);
  return {
    protocol: "modern",
    version: MODERN_VERSION,
    capabilities: client.getServerCapabilities() ?? {},
    instructions: client.getInstructions(),
    async request(method, params, options, details) {
      if (method !== "tools/call")
        return restoreLists(await asRefusal(() => client.request({ method, params }, ANY_RESULT, options)));
      // The definition tells the SDK which arguments to mirror in HTTP headers.
      const call = params as { name: string };
      const toolDefinition = {
        name: call.name,
        inputSchema: { ...details?.inputSchema, type: "object" as const },
      };
      return restoreLists(await asRefusal(() => client.callTool(call, { ...options, toolDefinition })));
    },
    close: () => client.close(),
  };
}
