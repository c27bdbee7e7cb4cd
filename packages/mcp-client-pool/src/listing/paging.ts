// Walks through the pages of one of a server's lists.

import { isRefusal, type Json } from "../connection/protocol-client.js";
import { sha256 } from "../hash.js";
import { describeLimit, type Limits } from "../limits.js";

/** Tells `readPages` how to fetch a list and what to do with its entries. */
export interface PagedList {
  /** The field of a page that holds the entries, such as `tools`. */
  field: string;
  limits: Limits;
  fetchPage(params: Json): Promise<Json>;
  /** False once no more entries are wanted. */
  add(entry: unknown): boolean;
  /** Called with the reason why reading stopped early, as a clause such as "its list of tools repeats a page". */
  onIrregular(text: string): void;
}

/** The shorter of two times for which something may be cached. What is not a number sets no limit. */
export function shorterTtl(first: unknown, second: unknown): number | undefined {
  const given = [first, second].filter((ttl) => typeof ttl === "number");
  return given.length > 0 ? Math.max(0, Math.min(...given)) : undefined;
}

/** Resolves with the shortest `ttlMs` of the pages, if any had one. */
export async function readPages(list: PagedList): Promise<number | undefined> {
  const { field, limits } = list;
  const entriesOf = (page: Json): unknown[] => (Array.isArray(page[field]) ? page[field] : []);
  const first = await list.fetchPage({});

  /**
   * Fetches the page at `cursor`, or returns undefined if the list has ended. An empty string is a valid cursor, but
   * some servers send it to mean "no more pages", and then refuse it or start over.
   */
  async function pageAfter(cursor: unknown): Promise<Json | undefined> {
    if (cursor !== "") return list.fetchPage({ cursor });
    const page = await list
      .fetchPage({ cursor })
      .catch((error: unknown) => (isRefusal(error) ? undefined : Promise.reject(error)));
    const startsOver = page && JSON.stringify(entriesOf(page)) === JSON.stringify(entriesOf(first));
    return startsOver || (page?.nextCursor === "" && entriesOf(page).length === 0) ? undefined : page;
  }

  // Remember cursors by their hashes, since a cursor may be as long as a message.
  const cursors = new Set<string>();
  let ttlMs: number | undefined;
  let page: Json | undefined = first;
  while (page) {
    ttlMs = shorterTtl(ttlMs, page.ttlMs);
    const cursor: unknown = page.nextCursor;
    const wantsMore = entriesOf(page).every(list.add);
    if (!wantsMore || cursor === undefined || cursor === null || cursor === false) break;
    const hash = sha256(JSON.stringify(cursor));
    if (cursors.has(hash)) {
      list.onIrregular(`its list of ${field} repeats a page, so reading stopped there`);
      break;
    }
    cursors.add(hash);
    if (cursors.size >= limits.maxToolPages) {
      const limit = describeLimit(limits, "maxToolPages");
      list.onIrregular(`its list of ${field} is over ${limit}, so reading stopped there`);
      break;
    }
    page = await pageAfter(cursor);
  }
  return ttlMs;
}
