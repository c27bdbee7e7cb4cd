import { join } from "node:path";
import { isRecord, type Store, type Workspace } from "@saddlery/contracts";
import { createQueue } from "@saddlery/contracts/internal";
import { editStoredFile, readStoredFile, type StoredRecord, storedRecord } from "@saddlery/workspace";
import { tokensOfOwner } from "./tenant-tokens.js";

/** How long to wait for a login's lock. Another process may hold it through several slow requests to the issuer. */
const REFRESH_MS = 120_000;

/** A server's tokens and client registration, as JSON. It is secret, and a store need not look inside. */
export type StoredLogin = Record<string, unknown>;

/** Storage for OAuth logins, which you can implement yourself. Each key is a string of hex digits. */
export interface TokenStore {
  name: string;
  /**
   * Set this if only one tenant uses this token store, so that keys are used as they are. Otherwise a workspace that
   * has a `store` gets tenant-specific keys, and does not see the logins that were stored before it had one.
   */
  isSingleTenant?: boolean;
  get(key: string): Promise<StoredLogin | undefined>;
  /**
   * Calls `change` with the current login and stores the result. No other update of that key may run meanwhile, in any
   * process, because `change` may spend a single-use refresh token.
   */
  update(key: string, change: (current: StoredLogin | undefined) => Promise<StoredLogin>): Promise<void>;
}

const pathOf = (folder: string, key: string): string => join(folder, `${key}.json`);
const loginIn = ({ login }: Record<string, unknown>): StoredLogin | undefined =>
  isRecord(login) ? login : undefined;

/** What `fileTokenStore(folder)` holds under a key. */
export function readLoginFile(folder: string, key: string): StoredLogin | undefined {
  return loginIn(readStoredFile(pathOf(folder, key)));
}

/** Keeps each login in a file of its own, with mode 0600, and updates it under a lock. */
export function fileTokenStore(folder: string): TokenStore {
  return {
    name: "files",
    get: async (key) => readLoginFile(folder, key),
    update: (key, change) =>
      editStoredFile(pathOf(folder, key), async (data) => ({ ...data, login: await change(loginIn(data)) })),
  };
}

/** Keeps logins for as long as the pool lasts. */
function memoryTokenStore(): TokenStore {
  const logins = new Map<string, StoredLogin>();
  const queue = createQueue();
  return {
    name: "memory",
    get: async (key) => logins.get(key),
    update: (key, change) =>
      queue.run(async () => {
        const next = await change(logins.get(key));
        logins.set(key, next);
      }),
  };
}

function tokensInStore(store: Store): TokenStore {
  const recordFor = (key: string): StoredRecord<StoredLogin> =>
    storedRecord(store, `login:${key}`, { isEntry: isRecord, turnMs: REFRESH_MS });
  return {
    name: `store:${store.name}`,
    get: async (key) => (await recordFor(key).read()).login,
    update: (key, change) =>
      recordFor(key).update(async (data) => ({ ...data, login: await change(data.login) })),
  };
}

/** Chooses the token store for a pool. Undefined means the default: files in the user's state folder. */
export function tokenStoreFor(
  { fs, store }: Workspace,
  given: TokenStore | undefined,
): TokenStore | undefined {
  if (given) return store && !given.isSingleTenant ? tokensOfOwner(given, store) : given;
  if (store) return tokensInStore(store);
  // A workspace with its own `fs` keeps logins in memory. The default files are in the home folder, and logins are
  // never read from a workspace's `fs`.
  return fs && memoryTokenStore();
}
