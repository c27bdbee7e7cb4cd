import type { OAuthDiscoveryState } from "@modelcontextprotocol/client";
import { isRecord, SaddleryError } from "@saddlery/contracts";
import { sha256 } from "../hash.js";
import type { DpopDemand } from "./dpop-choice.js";
import type { LoginLocation } from "./logins.js";
import type { Login } from "./oauth-flow.js";
import type { StoredLogin } from "./token-store.js";

const VERSION = 1;
const LIFETIME_MS = 10 * 60_000;
/** The most pending logins kept for a server, as a user may open several tabs. Beyond it, the oldest is dropped. */
const MAX_PENDING = 8;

/** All that finishing a login needs, in any process. */
export interface PendingLogin {
  /** The client and the scope. It has no tokens. */
  login: Login;
  redirectUrl: string;
  verifier?: string;
  discovery?: OAuthDiscoveryState;
  challengeDemand?: DpopDemand;
}

interface Entry extends PendingLogin {
  stateHash: string;
  expiresAt: number;
}

/** Pending logins have their own store key, so that an unfinished login never overwrites the working one. */
const pendingKey = (key: string): string => sha256(`pending ${key}`).slice(0, 40);

function liveEntries(stored: StoredLogin | undefined): Entry[] {
  if (Number(stored?.version) > VERSION)
    throw new SaddleryError("login-failed", "its pending logins were stored by a newer version of Saddlery");
  const entries: unknown[] = Array.isArray(stored?.pending) ? stored.pending : [];
  return entries.filter((entry): entry is Entry => isRecord(entry) && Number(entry.expiresAt) > Date.now());
}

export function savePendingLogin(
  { store, key }: LoginLocation,
  state: string,
  pending: PendingLogin,
): Promise<void> {
  const entry: Entry = { ...pending, stateHash: sha256(state), expiresAt: Date.now() + LIFETIME_MS };
  return store.update(pendingKey(key), async (stored) => ({
    version: VERSION,
    pending: [...liveEntries(stored), entry].slice(-MAX_PENDING),
  }));
}

/** Removes the login with this state under the store's lock, so that only one caller ever gets it. */
export async function takePendingLogin(
  { store, key }: LoginLocation,
  state: string,
): Promise<PendingLogin | undefined> {
  const stateHash = sha256(state);
  let taken: Entry | undefined;
  await store.update(pendingKey(key), async (stored) => {
    const entries = liveEntries(stored);
    taken = entries.find((entry) => entry.stateHash === stateHash);
    return { version: VERSION, pending: entries.filter((entry) => entry !== taken) };
  });
  return taken;
}
