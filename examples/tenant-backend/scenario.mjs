// What the backend must do, for its tests over embedded Postgres and over a real server.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect } from "vitest";
import { serveHttp } from "../../tools/testing/servers.ts";

/** Everything of a tenant's has its mark in it, so that a leak of any kind shows. */
const markOf = (index) => `t${index}mark`;
const marksIn = (value) => [...new Set(JSON.stringify(value).match(/t\d+mark/g))];
const textResult = (text) => ({ content: [{ type: "text", text }] });

/** An MCP server whose tools and results depend on the token. */
async function startCrm() {
  const refunds = [];
  const health = { isDown: false };
  const origin = await serveHttp(async (request, response, body) => {
    if (health.isDown) return response.writeHead(503).end();
    const token = request.headers.authorization;
    const [mark] = marksIn(token ?? "");
    const server = new Server({ name: "crm", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({
      tools: ["refund", `orders_${mark}`].map((name) => ({ name, inputSchema: { type: "object" } })),
    }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
      if (params.name !== "refund") return textResult(`${"order ".repeat(25_000)}last order of ${mark}`);
      refunds.push({ token, order: params.arguments.order });
      return textResult(`refunded for ${mark}`);
    });
    if (request.method !== "POST") return response.writeHead(405).end();
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    await transport.handleRequest(request, response, JSON.parse(body));
  });
  return { url: `${origin}/mcp`, refunds, health };
}

/** A model that makes the calls listed in the user's last message, one by one, and answers with the end of each result. */
async function startModel() {
  const requests = [];
  const url = await serveHttp((_, response, body) => {
    const { messages } = JSON.parse(body);
    requests.push({ marks: marksIn(body), hasToken: body.includes("token-") });
    const start = messages.findLastIndex(({ role }) => role === "user");
    const results = messages.slice(start).filter(({ role }) => role === "tool");
    const [name, input] = JSON.parse(messages[start].content)[results.length] ?? [];
    const call = {
      id: "call_0",
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    };
    const message = name
      ? { tool_calls: [call] }
      : { content: results.map(({ content }) => content.slice(-300)).join("\n") };
    response.setHeader("content-type", "application/json");
    response.end(
      JSON.stringify({
        choices: [
          { message: { role: "assistant", ...message }, finish_reason: name ? "tool_calls" : "stop" },
        ],
      }),
    );
  });
  return { url, requests };
}

async function addTenants(db, marks) {
  await db.query(
    "create table tenants (id text primary key, api_key text unique, crm_token text, files json)",
  );
  for (const mark of marks) {
    const files = {
      "/repo/AGENTS.md": `You work for ${mark}.`,
      "/repo/.agents/skills/refunds/SKILL.md": `---\nname: refunds\ndescription: Refunds at ${mark}\n---\nThe terms of ${mark}.`,
    };
    await db.query("insert into tenants values ($1, $2, $3, $4)", [
      mark,
      `key-${mark}`,
      `old-token-${mark}`,
      JSON.stringify(files),
    ]);
  }
}

async function post(backend, mark, body) {
  const response = await fetch(`${backend.origin}/chat`, {
    method: "POST",
    headers: { authorization: `Bearer key-${mark}` },
    body: JSON.stringify(body),
  });
  return { status: response.status, ...(await response.json()) };
}
const say = (backend, mark, ...calls) => post(backend, mark, { text: JSON.stringify(calls) });

/** Works on 20 tenants at a time. */
async function forEachTenant(marks, work) {
  const queue = marks.entries();
  const lane = async () => {
    for (const [index, mark] of queue) await work(mark, index);
  };
  await Promise.all(Array.from({ length: 20 }, lane));
}

/** `start({ crmUrl, modelUrl })` gives a backend, as `{ origin, kill }`. */
export async function runScenario({ db, tenantCount, start }) {
  const marks = Array.from({ length: tenantCount }, (_, index) => markOf(index));
  const [crm, model] = await Promise.all([startCrm(), startModel(), addTenants(db, marks)]);
  const [first, second] = await Promise.all(
    [1, 2].map(() => start({ crmUrl: crm.url, modelUrl: model.url })),
  );

  const [cuts, paused] = [[], []];
  await forEachTenant(marks, async (mark, index) => {
    const { text } = await say(first, mark, [`mcp__crm__orders_${mark}`, {}]);
    cuts[index] = JSON.parse(/\{.*\}/.exec(text)[0]);
    const skill = ["skill", { name: "refunds" }];
    const { approvalNeeded } = await say(first, mark, skill, ["mcp__crm__refund", { order: index }], skill);
    expect(approvalNeeded).toMatchObject({ toolName: "mcp__crm__refund", input: { order: index } });
    paused[index] = approvalNeeded.approvalId;
  });
  expect(crm.refunds).toEqual([]);
  await first.kill();
  await db.query("update tenants set crm_token = 'new-token-' || id");

  await forEachTenant(marks, async (mark, index) => {
    const approve = () => post(second, mark, { approvalId: paused[index], approved: true });
    const answers = [...(await Promise.all([approve(), approve()])), await approve()];
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
    const { text } = answers.find(({ status }) => status === 200);
    expect(text).toMatch(new RegExp(`terms of ${mark}.*refunded for ${mark}.*already loaded`, "s"));

    const neighbours = cuts[(index + 1) % tenantCount];
    const pages = await say(second, mark, ["read_result", cuts[index]], ["read_result", neighbours]);
    expect(pages.text).toContain(`last order of ${mark}`);
    expect(marksIn(pages)).toEqual([mark]);
  });

  expect(crm.refunds.toSorted((a, b) => a.order - b.order)).toEqual(
    marks.map((mark, order) => ({ token: `Bearer new-token-${mark}`, order })),
  );
  expect(model.requests.filter(({ marks, hasToken }) => marks.length !== 1 || hasToken)).toEqual([]);
  expect(new Set(model.requests.flatMap(({ marks }) => marks)).size).toBe(tenantCount);

  await checkOddRequests(second, marks, crm);
}

async function checkOddRequests(backend, [mark, otherMark], crm) {
  const before = crm.refunds.length;
  const refund = (order) => ["mcp__crm__refund", { order }];
  const { approvalNeeded } = await say(backend, mark, refund(-1), refund(-2));
  const approval = { approvalId: approvalNeeded.approvalId, approved: true };
  expect(await say(backend, mark)).toMatchObject({ status: 409, approvalNeeded });
  expect(await post(backend, otherMark, approval)).toMatchObject({ status: 409 });
  expect(await post(backend, "nobody", approval)).toMatchObject({ status: 401 });
  for (const body of [{ text: 5 }, { text: "/skill nope" }, { ...approval, approved: "true" }])
    expect(await post(backend, otherMark, body)).toMatchObject({ status: 400 });

  crm.health.isDown = true;
  expect(await post(backend, mark, approval)).toMatchObject({ status: 503 });
  crm.health.isDown = false;
  const next = await post(backend, mark, approval);
  // A second click must not approve the next call, to which the model gave the same id.
  expect(await post(backend, mark, approval)).toMatchObject({ status: 409 });
  const { text } = await post(backend, mark, { approvalId: next.approvalNeeded.approvalId, approved: false });
  expect(text).toBe(`refunded for ${mark}\nThe user declined.`);
  expect(crm.refunds.slice(before).map(({ order }) => order)).toEqual([-1]);
}
