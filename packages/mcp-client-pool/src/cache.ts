import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { compareText, isRecord } from "@saddlery/contracts";
import { readText, writeAtomically } from "@saddlery/workspace";
import { parseBoundedJson } from "./bounded-json.js";
import { sha256 } from "./hash.js";
import type { Surroundings } from "./link.js";
import { isListing, type Listing } from "./listing.js";
import { loginSecrets } from "./logins.js";
import type { Login } from "./oauth-flow.js";
import { baseEnvironment, type ResolvedServer } from "./resolve.js";

const VERSION = 2;
const DAY_MS = 24 * 60 * 60 * 1000;
/** JSON never holds a raw control character, so this cannot be mistaken for content. */
const MARK = "\u0001";
/** The variables that tell a local server whose files, and so whose logins, to use. */
const USER_FOLDERS = /^(HOME|USERPROFILE|APPDATA|LOCALAPPDATA|XDG_\w+_HOME)$/i;

/** What the cache holds for one server: a listing for each login, and one for no login. */
export interface ListingCache {
  /** A file that is damaged, or passes a limit, is a miss. */
  read(login: Login | undefined): { listing: Listing; isFresh: boolean } | undefined;
  write(login: Login | undefined, listing: Listing): void;
  remove(login: Login | undefined): void;
}

/**
 * A server may echo a secret in a description. The file then holds only the secret's index in this list,
 * whose order therefore depends on nothing but the secrets.
 */
function storedForms(server: ResolvedServer, login: Login | undefined): string[] {
  return [...new Set([...server.secrets(), ...loginSecrets(login)])]
    .filter((secret) => secret.length >= 4 && !/^\d{1,5}$/.test(secret))
    .map((secret) => JSON.stringify(secret).slice(1, -1))
    .sort((a, b) => b.length - a.length || compareText(a, b));
}

/** Covers the secrets too, so that a list of others is never filled into the text. */
function checksumOf(text: string, forms: () => string[]): string {
  return sha256(text.includes(MARK) ? text + JSON.stringify(forms()) : text);
}

/** All but the login that decides what a listing holds. */
function keyOf(server: ResolvedServer, { roots, onElicit, workspace, limits }: Surroundings): string {
  const environment = server.config.transport === "stdio" ? baseEnvironment(workspace) : {};
  const folders = Object.entries(environment)
    .filter(([name]) => USER_FOLDERS.test(name))
    .sort(([a], [b]) => compareText(a, b));
  // Servers offer other tools to a client that has roots or can be asked. A relative root depends on the folder.
  const abilities = [roots && [workspace.cwd, roots], Boolean(onElicit)];
  return sha256(JSON.stringify([server.identity, folders, abilities, limits])).slice(0, 40);
}

export function listingCache(server: ResolvedServer, pool: Surroundings): ListingCache | undefined {
  const { cacheDir, cacheMaxAgeMs = DAY_MS, limits } = pool;
  if (cacheDir === undefined) return undefined;
  const key = keyOf(server, pool);
  // Escaping a listing twice makes it longer.
  const maxBytes = 2 * limits.maxToolListBytes + 4 * limits.maxInstructionsBytes;

  const pathOf = (login: Login | undefined): string => {
    const token = login?.tokens?.access_token;
    return join(cacheDir, token ? `${key}-${sha256(token).slice(0, 40)}.json` : `${key}.json`);
  };
  const parse = (text: string): unknown => {
    const parsed = parseBoundedJson(text, limits);
    return parsed.kind === "value" && !parsed.isTooDeep ? parsed.value : undefined;
  };

  /** Each renewed token leaves a file behind that nobody will ask for again. */
  const removeExpired = (): void => {
    const oldest = Date.now() - Math.max(cacheMaxAgeMs, DAY_MS);
    for (const name of readdirSync(cacheDir).filter((file) => file.startsWith(`${key}-`))) {
      const path = join(cacheDir, name);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats && stats.mtimeMs < oldest) rmSync(path, { force: true });
    }
  };

  const read: ListingCache["read"] = (login) => {
    const file = parse(readText(pathOf(login), { maxBytes }) ?? "");
    if (!isRecord(file) || file.version !== VERSION || typeof file.listing !== "string") return undefined;
    if (file.checksum !== checksumOf(file.listing, () => storedForms(server, login))) return undefined;
    const pieces = file.listing.split(MARK);
    const forms = pieces.length > 1 ? storedForms(server, login) : [];
    const listing = parse(
      pieces.map((piece, index) => (index % 2 === 0 ? piece : forms[Number(piece)])).join(""),
    );
    if (!isListing(listing, limits)) return undefined;
    return { listing, isFresh: Date.now() - Number(file.savedAt) < cacheMaxAgeMs };
  };

  return {
    read(login) {
      try {
        return read(login);
      } catch {
        return undefined;
      }
    },
    write(login, listing) {
      const forms = storedForms(server, login);
      const text = forms.reduce(
        (json, form, index) => json.replaceAll(form, `${MARK}${index}${MARK}`),
        JSON.stringify(listing),
      );
      const file = {
        version: VERSION,
        savedAt: Date.now(),
        checksum: checksumOf(text, () => forms),
        listing: text,
      };
      writeAtomically(pathOf(login), JSON.stringify(file), { mode: 0o600 });
      if (login) removeExpired();
    },
    remove: (login) => rmSync(pathOf(login), { force: true }),
  };
}
