// Conversations in a tenant's store. One request at a time may work on each, in whatever process.
import { errorResult, type Json, type Store } from "@saddlery/contracts";
import type { SessionState } from "@saddlery/host";
import { type Call, type Progress, settle } from "./agent.js";

/** After this long, a request that has not finished is taken to have died. */
const LEASE_MS = 10 * 60_000;

export interface Conversation extends Progress {
  state?: SessionState;
  /** While a request has it: when that request's lease ends. */
  busyUntil?: number;
}

/** A request that does not fit the conversation. `approvalNeeded` is the call that waits, if one does. */
export class Conflict extends Error {
  constructor(
    message: string,
    readonly approvalNeeded?: Call,
  ) {
    super(message);
  }
}

const keyOf = (id: string): string => `conversations/${id}`;
const asJson = (conversation: Conversation): Json => JSON.parse(JSON.stringify(conversation));

/**
 * Takes a conversation for one request. `approvalId` names the waiting call that the request decides, if it decides one.
 * That call is stored as interrupted before it runs, so that neither a second click nor a crash can run it twice.
 */
export async function claim(store: Store, id: string, approvalId: string | undefined): Promise<Conversation> {
  let claimed: Conversation = { messages: [], waiting: [] };
  await store.update(keyOf(id), async (current) => {
    const { busyUntil = 0, ...conversation } = (current ?? claimed) as Conversation;
    if (busyUntil > Date.now()) throw new Conflict("Another request is working on this conversation.");
    const [call] = conversation.waiting;
    if (approvalId !== call?.approvalId)
      throw new Conflict(call ? "Another call is waiting for a decision." : "No call is waiting.", call);
    claimed = { ...structuredClone(conversation), busyUntil: Date.now() + LEASE_MS };
    while (conversation.waiting.length > 0)
      settle(conversation, errorResult("This call was interrupted. It may or may not have run."));
    return asJson({ ...conversation, busyUntil: claimed.busyUntil });
  });
  return claimed;
}

/** Stores a conversation, and lets the next request have it. Fails if another has taken it since the lease ended. */
export function release(
  store: Store,
  id: string,
  { busyUntil, ...conversation }: Conversation,
): Promise<void> {
  return store.update(keyOf(id), async (current) => {
    if ((current as Conversation | undefined)?.busyUntil !== busyUntil)
      throw new Conflict("This request took too long, and another has taken over.");
    return asJson(conversation);
  });
}
