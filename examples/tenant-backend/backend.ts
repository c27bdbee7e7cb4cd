// POST /ID with { text } says something in a conversation. POST /ID with { approvalId, approved } decides a call.
// Nothing stays in memory between requests, so any process can take any of them.
import { createServer, type IncomingMessage, type Server } from "node:http";
import { json } from "node:stream/consumers";
import { errorMessage, isRecord, SaddleryError } from "@saddlery/contracts";
import type { LanguageModel } from "ai";
import { advance, decide, type Outcome } from "./agent.js";
import { Conflict, type Conversation, claim, release } from "./conversations.js";
import { type Database, findTenant, type Tenant } from "./tenants.js";

type Body = { text: string; approvalId?: undefined } | { approvalId: string; approved: boolean };
type Reply = [status: number, body: unknown];

function isBody(body: unknown): body is Body {
  if (!isRecord(body)) return false;
  if (body.approvalId === undefined) return typeof body.text === "string";
  return typeof body.approvalId === "string" && typeof body.approved === "boolean";
}

function failure(error: unknown): Reply {
  if (error instanceof Conflict) return [409, { error: error.message, approvalNeeded: error.approvalNeeded }];
  const code = error instanceof SaddleryError ? error.code : undefined;
  if (code === "skill-not-found") return [400, { error: errorMessage(error) }];
  if (code === "server-failed") return [503, { error: errorMessage(error) }];
  console.error(error);
  return [500, { error: "The request failed. Any call that it made may have run. Send a message to go on." }];
}

async function converse(
  model: LanguageModel,
  tenant: Tenant,
  conversation: Conversation,
  body: Body,
): Promise<Outcome> {
  const host = await tenant.openHost();
  try {
    const session = await host.createSession({ state: conversation.state });
    if (body.approvalId !== undefined) await decide(session, conversation, body.approved);
    else conversation.messages.push({ role: "user", content: (await session.beginTurn(body.text)).text });
    return await advance(model, session, conversation).finally(() => {
      conversation.state = session.saveState();
    });
  } finally {
    await host.close();
  }
}

export function createBackend(db: Database, model: LanguageModel, crmUrl: string): Server {
  async function answer(request: IncomingMessage): Promise<Reply> {
    const tenant = await findTenant(db, request.headers.authorization?.replace(/^Bearer /, "") ?? "", crmUrl);
    if (!tenant) return [401, { error: "This API key is not known." }];
    const id = request.url?.slice(1) ?? "";
    const body = await json(request).catch(() => undefined);
    if (!isBody(body)) return [400, { error: "Send { text }, or { approvalId, approved }, as JSON." }];
    const conversation = await claim(tenant.store, id, body.approvalId);
    try {
      return [200, await converse(model, tenant, conversation, body)];
    } finally {
      await release(tenant.store, id, conversation);
    }
  }

  return createServer(async (request, response) => {
    const [status, body] = await answer(request).catch(failure);
    response.writeHead(status, { "content-type": "application/json" });
    response.end(JSON.stringify(body));
  });
}
