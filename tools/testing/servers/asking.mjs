// A server that asks the user, on the official SDK of either protocol.
// Arguments: `legacy` or `modern`, then `stdio`, `http` or `sse`.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { z } from "zod";

const [era, transport] = process.argv.slice(2);
const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
const INPUT = { message: z.string(), url: z.string().optional(), unnamed: z.boolean().optional() };
const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
const listen = (handle) => createServer(handle).listen(Number(process.env.PORT), "127.0.0.1");

/** What both eras have. `metaOf` finds a request's `_meta` in a handler's context. */
function addPlainTools(server, metaOf) {
  server.registerTool("hang", {}, () => new Promise(() => {}));
  server.registerTool("meta", {}, (context) => text(metaOf(context)));
  server.registerTool("fail", {}, () => ({ ...text("no"), isError: true }));
  server.registerResource("note", "note://one", {}, ({ href }) => ({
    contents: [{ uri: href, text: "one" }],
  }));
}

async function serveLegacy() {
  const { McpServer } = await import("@modelcontextprotocol/sdk/server/mcp.js");
  const { UrlElicitationRequiredError } = await import("@modelcontextprotocol/sdk/types.js");
  const server = new McpServer({ name: "asking", version: "1" });
  const page = (message, url) => ({ mode: "url", message, url, elicitationId: "e" });
  addPlainTools(server, ({ _meta }) => _meta);
  server.registerTool("ask", { inputSchema: INPUT }, async ({ message, url, unnamed }, { requestId }) => {
    const question = url ? page(message, url) : { message, requestedSchema };
    return text(await server.server.elicitInput(question, unnamed ? {} : { relatedRequestId: requestId }));
  });
  server.registerTool("demand", { inputSchema: INPUT }, ({ message, url }) => {
    throw new UrlElicitationRequiredError([page(message, url)]);
  });
  // `linger` ignores its cancellation, and asks its question when `nudge` is called.
  let lingering = "";
  server.registerTool("linger", { inputSchema: INPUT }, async ({ message }, { _meta, sendNotification }) => {
    lingering = message;
    const params = { progressToken: _meta.progressToken, progress: 1 };
    await sendNotification({ method: "notifications/progress", params });
    return new Promise(() => {});
  });
  server.registerTool("nudge", {}, async () =>
    text(await server.server.elicitInput({ message: lingering, requestedSchema })),
  );

  if (transport === "stdio") {
    const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
    return server.connect(new StdioServerTransport());
  }
  if (transport === "sse") {
    const { SSEServerTransport } = await import("@modelcontextprotocol/sdk/server/sse.js");
    let events = null;
    return listen((request, response) => {
      if (request.method === "POST") return events.handlePostMessage(request, response);
      events = new SSEServerTransport("/messages", response);
      return server.connect(events);
    });
  }
  const { StreamableHTTPServerTransport } = await import(
    "@modelcontextprotocol/sdk/server/streamableHttp.js"
  );
  const streams = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  await server.connect(streams);
  return listen((request, response) => streams.handleRequest(request, response));
}

async function serveModern() {
  const { createMcpHandler, inputRequired, McpServer } = await import("@modelcontextprotocol/server");
  const create = () => {
    const server = new McpServer({ name: "asking", version: "1" });
    addPlainTools(server, ({ mcpReq }) => mcpReq._meta);
    server.registerTool("ask", { inputSchema: z.object(INPUT) }, ({ message, url }, { mcpReq }) => {
      if (mcpReq.inputResponses) return text(mcpReq.inputResponses.it);
      const it = url
        ? inputRequired.elicitUrl({ message, url })
        : inputRequired.elicit({ message, requestedSchema });
      return inputRequired({ inputRequests: { it } });
    });
    return server;
  };
  if (transport === "stdio") {
    const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
    return serveStdio(create, { legacy: "reject" });
  }
  const handler = createMcpHandler(create, { legacy: "reject" });
  return listen(async (request, response) => {
    const { method, headers, url } = request;
    const body = method === "POST" ? Readable.toWeb(request) : undefined;
    const answer = await handler.fetch(
      new Request(`http://${headers.host}${url}`, { method, headers, body, duplex: "half" }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
    if (answer.body) Readable.fromWeb(answer.body).pipe(response);
    else response.end();
  });
}

await (era === "legacy" ? serveLegacy() : serveModern());
