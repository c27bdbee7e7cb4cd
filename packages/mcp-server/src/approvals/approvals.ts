// Tracks the approval questions that await an answer. Each has a random, single-use ticket that is valid only for its
// own call.
import { createHash, randomUUID } from "node:crypto";
import { compareText, isRecord } from "@saddlery/contracts";

const MAX_PENDING = 1000;
const MAX_AGE_MS = 10 * 60_000;

export interface Call {
  name: string;
  input: unknown;
}

export interface Approvals {
  issue(call: Call): string;
  /** Whether the ticket was issued for this call. Either way it is used up. */
  redeem(ticket: unknown, call: Call): boolean;
}

/** Hashes a call with its keys sorted, since a client may send the same input again with the keys in another order. */
function fingerprintOf({ name, input }: Call): string {
  const sorted = (_key: string, value: unknown): unknown =>
    isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value;
  return createHash("sha256")
    .update(JSON.stringify([name, input ?? {}], sorted))
    .digest("hex");
}

export function createApprovals(): Approvals {
  /** Oldest first. */
  const pending = new Map<unknown, { fingerprint: string; expires: number }>();
  return {
    issue(call) {
      const [oldest] = pending.keys();
      if (pending.size >= MAX_PENDING) pending.delete(oldest);
      const ticket = randomUUID();
      pending.set(ticket, { fingerprint: fingerprintOf(call), expires: Date.now() + MAX_AGE_MS });
      return ticket;
    },
    redeem(ticket, call) {
      const issued = pending.get(ticket);
      pending.delete(ticket);
      return (
        issued !== undefined && Date.now() < issued.expires && issued.fingerprint === fingerprintOf(call)
      );
    },
  };
}
