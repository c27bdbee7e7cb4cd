// POST /ID with { text } says something in a conversation. POST /ID with { callId, approved } decides a call.
// Nothing stays in memory between requests, so any process can take any of them.
import { createServer, type IncomingMessage, type Server } from "node:http";
import { json } from "node:stream/consumers";
import type { LanguageModel } from "ai";
import { advance, decide, type Outcome } from "./agent.js";
import { Conflict, type Conversation, claim, release } from "./conversations.js";
import { type Database, findTenant, type Tenant } from "./tenants.js";

interface Body {
  text?: string;
  callId?: string;
  approved?: boolean;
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
    if (body.callId) await decide(session, conversation, body.approved === true);
    else
      conversation.messages.push({ role: "user", content: (await session.beginTurn(body.text ?? "")).text });
    return await advance(model, session, conversation).finally(() => {
      conversation.state = session.saveState();
    });
  } finally {
    await host.close();
  }
}

export function createBackend(db: Database, model: LanguageModel, crmUrl: string): Server {
  async function answer(request: IncomingMessage): Promise<[status: number, body: unknown]> {
    const tenant = await findTenant(db, request.headers.authorization?.replace(/^Bearer /, "") ?? "", crmUrl);
    if (!tenant) return [401, { error: "This API key is not known." }];
    const id = request.url?.slice(1) ?? "";
    const body = (await json(request)) as Body;
    const conversation = await claim(tenant.store, id, body.callId);
    try {
      return [200, await converse(model, tenant, conversation, body)];
    } finally {
      await release(tenant.store, id, conversation);
    }
  }

  function failure(error: unknown): [status: number, body: unknown] {
    if (error instanceof Conflict) return [409, { error: error.message }];
    console.error(error);
    return [500, { error: "The request failed." }];
  }

  return createServer(async (request, response) => {
    const [status, body] = await answer(request).catch(failure);
    response.writeHead(status, { "content-type": "application/json" });
    response.end(JSON.stringify(body));
  });
}
