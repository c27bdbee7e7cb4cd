// An MCP server that sends oversized, deep and endless messages.
// Arguments: a transport (`stdio`, `json`, `events` or `sse`), an era (`legacy` or `modern`), and optionally
// a kind of listing with its size. Over HTTP it listens on loopback, on PORT or else on a port that it prints.
// Its tool `act` takes `{ kind, size }`: one of ACTS, or one of LISTINGS to change to.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text as readText } from "node:stream/consumers";

const [transport, era, firstKind = "plain", firstSize] = process.argv.slice(2);
const secret = process.env.POT ?? "";
const json = (message) => JSON.stringify({ jsonrpc: "2.0", ...message });
const text = (value) => ({ content: [{ type: "text", text: value }] });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const tool = (name, fields) => ({ name, inputSchema: { type: "object" }, ...fields });
const withSchema = (name, fields) => tool(name, { inputSchema: { type: "object", ...fields } });
const header = (name, type = "string") => ({ type, "x-mcp-header": name });

// JSON.stringify cannot write a value this deep, so it is put into the text afterwards.
const deep = (levels) => `<deep ${levels}>`;
const expand = (line) =>
  line.replace(/"<deep (\d+)>"/, (_, levels) => `${'{"not":'.repeat(levels - 1)}{}${"}".repeat(levels - 1)}`);

/** Each gives the tools that are listed between `act` and `last`. */
const LISTINGS = {
  plain: () => [],
  instructions: () => [],
  pages: () => [],
  restless: () => [],
  broken: () => [],
  probe: () => [],
  deepSchema: (size) => [withSchema("odd", { not: deep(size) })],
  largeSchema: (size) => [withSchema("odd", { description: "x".repeat(size) })],
  description: (size) => [tool("odd", { description: `${"x".repeat(size)}${secret}.` })],
  malformed: () => [null, tool("odd", { inputSchema: { type: "string" } })],
  manyTools: (size) => many(size, (index) => tool(`t${index}`)),
  headers: () => [
    withSchema("fine", { properties: { a: header("A"), b: { properties: { c: header("C", "integer") } } } }),
    withSchema("twice", { properties: { a: header("A"), b: header("a") } }),
    withSchema("spaced", { properties: { a: header("A B") } }),
    withSchema("fraction", { properties: { a: header("A", "number") } }),
    withSchema("inList", { properties: { a: { items: header("A") } } }),
    withSchema("defined", { $defs: { a: header("A") } }),
  ],
};
let listing = { kind: firstKind, size: Number(firstSize) };
let listings = 0;

const progress = (progressToken, fields) => ({
  method: "notifications/progress",
  params: { progressToken, ...fields },
});
const CHANGED = { method: "notifications/tools/list_changed" };

/** Each gives the messages to send `before` its answer, and a `result` or an `error`. */
const ACTS = {
  nothing: () => ({}),
  listings: () => ({ result: text(String(listings)) }),
  strayReply: (size) => ({ before: [{ id: 999_999, result: { value: deep(size) } }] }),
  strayReplies: (size) => ({ before: many(size, () => ({ id: 999_999, result: {} })) }),
  deepNotice: (size, token) => ({ before: [progress(token, { progress: 1, _meta: deep(size) })] }),
  deepRequest: (size) => ({ before: [{ id: "q", method: "ping", params: deep(size) }] }),
  deepResult: (size) => ({ result: { ...text("done"), structuredContent: deep(size) } }),
  deepError: (size) => ({ error: { code: 1, message: "no", data: deep(size) } }),
  brackets: (size) => ({ result: text('\\"[{,\\'.repeat(size)) }),
  largeResult: (size) => ({ result: text("x".repeat(size)) }),
  wideResult: (size) => ({ result: { ...text("done"), structuredContent: { rows: many(size, () => []) } } }),
  wideEnvelope: (size) => ({
    result: { ...text("done"), ...Object.fromEntries(many(size, (index) => [`k${index}`, 0])) },
  }),
  manyParts: (size) => ({ result: { content: many(size, () => ({ type: "text", text: "x" })) } }),
  oddParts: () => ({
    result: {
      content: [{ type: { toString: 1 } }, { type: "resource", resource: { uri: { toString: 1 } } }],
    },
  }),
  longError: (size) => ({ error: { code: 1, message: `${" ".repeat(size)}${secret}.` } }),
  wideFailure: (size) => ({
    result: {
      ...text("no"),
      isError: true,
      structuredContent: { rows: many(size, (index) => `${secret}${index}`) },
    },
  }),
  longFailure: (size) => ({ result: { ...text(`${"x ".repeat(size / 2)}${secret}.`), isError: true } }),
  progress: (size, token) => ({
    before: many(size, (index) => progress(token, { progress: index, message: "Brewing" })),
  }),
  logs: (size) => ({
    before: many(size, () => ({ method: "notifications/message", params: { level: "info", data: "x" } })),
  }),
  changes: (size) => ({ before: many(size, () => CHANGED) }),
  requests: (size) => ({ before: many(size, (index) => ({ id: `q${index}`, method: "ping" })) }),
  cancelledRequests: (size) => ({
    before: many(size, () => randomUUID()).flatMap((id) => [
      { id, method: "ping" },
      { method: "notifications/cancelled", params: { requestId: id } },
    ]),
  }),
  sameRequest: (size) => ({ before: many(size, () => ({ id: "q", method: "ping" })) }),
  inputRequests: (size) => ({
    result: {
      resultType: "input_required",
      inputRequests: Object.fromEntries(many(size, (index) => [index, { method: "roots/list" }])),
    },
  }),
  junk(size) {
    process.stdout.write('Starting\n{"jsonrpc"}\n'.repeat(size / 2));
    return {};
  },
  stderr(size) {
    process.stderr.write(`${secret}${"x".repeat(size)}`, () => process.exit(1));
    return { isSilent: true };
  },
  leak: (_, token) => ({
    before: [progress(token, { progress: 1, message: `trying ${secret}` })],
    result: {
      isError: true,
      content: [
        { type: "text", text: `bad ${secret}`, _meta: { sent: secret } },
        { type: "resource_link", uri: `note://${secret}`, name: secret, description: secret },
        { type: "resource", resource: { uri: "note://a", text: secret } },
        { type: "resource", resource: { uri: "note://b", blob: btoa(`sent ${secret}`) } },
        { type: "image", mimeType: "image/png", data: btoa("a picture") },
        { type: "audio", mimeType: "audio/wav", data: secret },
        { type: "unheard-of", sent: secret },
      ],
      structuredContent: {
        status: 401,
        sent: [{ [secret]: `key ${secret}` }],
        pin: Number(process.env.PIN ?? 0),
      },
    },
  }),
};

function greet(fields) {
  const instructions = listing.kind === "instructions" ? "x".repeat(listing.size) : undefined;
  return { result: { capabilities: { tools: {} }, instructions, ...fields } };
}

const METHODS = {
  [era === "modern" ? "server/discover" : "initialize"]: ({ protocolVersion }) =>
    greet(
      era === "modern"
        ? { supportedVersions: ["2026-07-28"] }
        : { protocolVersion, serverInfo: { name: "hostile", version: "1" } },
    ),
  "tools/list"({ cursor }) {
    const { kind, size } = listing;
    listings++;
    if (kind === "broken") return { error: { code: 1, message: `no list for ${secret}` } };
    const page = Number(cursor ?? 0) + 1;
    return {
      before: kind === "restless" ? [CHANGED] : [],
      result: {
        tools: cursor ? [tool(`page${page}`)] : [tool("act"), ...LISTINGS[kind](size), tool("last")],
        nextCursor: kind === "pages" && page < size ? String(page) : undefined,
      },
    };
  },
  "tools/call"({ arguments: { kind = "nothing", size }, _meta }) {
    if (ACTS[kind]) return ACTS[kind](size, _meta.progressToken);
    listing = { kind, size };
    return { before: [CHANGED] };
  },
};

/** The lines that answer a message. */
function answer({ id, method, params = {} }) {
  if (id === undefined || method === undefined) return [];
  const outcome = METHODS[method]?.(params) ?? { error: { code: -32601, message: "Unknown method" } };
  const { before = [], error, result = text("done"), isSilent } = outcome;
  if (isSilent) return [];
  const modern = era === "modern" && { resultType: "complete", ttlMs: 0, cacheScope: "private" };
  const reply = error ? { id, error } : { id, result: { ...modern, ...result } };
  return [...before, reply].map((message) => expand(json(message)));
}

const EVENTS = { "content-type": "text/event-stream" };
const asEvents = (lines) => lines.map((line) => `data: ${line}\n\n`).join("");
let sseStream = null;

async function serve(request, response) {
  const body = await readText(request);
  if (request.method === "GET" && transport === "sse") {
    sseStream = response.writeHead(200, EVENTS);
    return sseStream.write("event: endpoint\ndata: /messages\n\n");
  }
  if (request.url.includes("oauth-")) return response.end(`{"resource":"${"x".repeat(Number(firstSize))}"}`);
  if (request.method !== "POST") return response.writeHead(405).end();
  if (firstKind === "metadata") return response.writeHead(401).end();
  if (firstKind === "probe" && body.includes("server/discover"))
    return response.end('"supported":['.repeat(Number(firstSize)));
  const message = JSON.parse(body);
  const { kind, size } = message.params?.arguments ?? {};
  if (kind === "http500") return response.writeHead(500).end(Buffer.alloc(size, "x"));
  if (kind === "http400")
    return response
      .writeHead(400)
      .end(expand(json({ id: message.id, error: { code: 1, message: "no", data: deep(size) } })));
  const lines = answer(message);
  if (transport === "sse") sseStream.write(asEvents(lines));
  if (transport === "sse" || lines.length === 0) return response.writeHead(202).end();
  if (transport === "events") return response.writeHead(200, EVENTS).end(asEvents(lines));
  response
    .writeHead(200, { "content-type": "application/json" })
    .end(lines.length > 1 ? `[${lines}]` : lines[0]);
}

if (transport === "stdio") {
  createInterface({ input: process.stdin })
    .on("line", (line) =>
      process.stdout.write(
        answer(JSON.parse(line))
          .map((reply) => `${reply}\n`)
          .join(""),
      ),
    )
    .on("close", () => process.exit());
} else {
  const server = createServer(serve).listen(Number(process.env.PORT ?? 0), "127.0.0.1", () =>
    console.log(server.address().port),
  );
}
