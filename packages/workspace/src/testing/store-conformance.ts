import type { Json, Store } from "@saddlery/contracts";
import { check } from "./file-system-checks.js";
import type { ConformanceCase } from "./file-system-conformance.js";
import { checkEnds, checkExcludes, checkGet, checkHolds, checkRejects, put } from "./store-checks.js";

/** Connects the conformance suite to the store under test. */
export interface StoreHarness {
  /** Returns a new, empty store, which shares no value with earlier ones. */
  create(): Store | Promise<Store>;
  /** Reopens the most recently created store's data, as another process would. Enables the cross-process cases. */
  reopen?(): Store | Promise<Store>;
  /** A case that takes longer fails. Default: 20,000. */
  timeoutMs?: number;
}

type Cases = Record<string, ConformanceCase["run"]>;
type Create = () => Promise<Store>;

const PLAIN_VALUES: Json[] = [
  0,
  -1.5,
  1e21,
  2 ** 53 - 1,
  true,
  false,
  "",
  "1",
  "null",
  [],
  {},
  [[{ a: [null] }]],
];
const ODD_TEXTS = ["a\0b", "a\\u0000b", "\ud800", "\udc00", "\ufffd", "茶 😀", 'it\'s "$1"\\', "\r\n\t"];
const SIMILAR_KEYS = ["", "a", "A", "a ", "a/b", "a:b", "a%2Fb", "../a", "a_", "a%", "\u00e9", "e\u0301"];
const INHERITED_NAMES = ["__proto__", "constructor", "toString"];

/** Text that does not compress well, since some databases limit a key's size after compression. */
function noise(length: number): string {
  let state = 1;
  const next = (): string => {
    state = (state * 48_271) % 2_147_483_647;
    return (state % 36).toString(36);
  };
  return Array.from({ length }, next).join("");
}

function valueCases(create: Create): Cases {
  async function keeps(values: Json[]): Promise<void> {
    const store = await create();
    for (const value of values) {
      await put(store, "a", value);
      await checkHolds(store, "a", value);
    }
  }

  return {
    "has a name": async () => {
      const { name } = await create();
      check(typeof name === "string" && name.trim() !== "", "name must not be empty");
    },
    "gives undefined for a missing key": async () => {
      const store = await create();
      await checkHolds(store, "a", undefined);
      await checkGet(store, "a", undefined);
    },
    "replaces a value whole": () => keeps([{ a: 1, b: 2 }, { b: 3 }]),
    "keeps every kind of JSON value": () => keeps(PLAIN_VALUES),
    "keeps null as a value": () => keeps([null]),
    "keeps NUL, lone surrogates and other odd text": () =>
      keeps(ODD_TEXTS.flatMap((text) => [text, { [text]: text }])),
    "keeps a field named __proto__": () => keeps([JSON.parse('{"__proto__":{"a":1},"constructor":2}')]),
    "keeps large values": () => keeps([{ text: noise(4096).repeat(1024) }]),
    "removes a value on undefined": async () => {
      const store = await create();
      await put(store, "a", 1);
      await put(store, "b", 2);
      await put(store, "a", undefined);
      await checkHolds(store, "a", undefined);
      await checkGet(store, "b", 2);
    },
    "shares no object with its callers": async () => {
      const store = await create();
      const given = [1];
      await put(store, "a", given);
      given.push(2);
      const taken = await store.get("a");
      if (Array.isArray(taken)) taken.push(3);
      await checkGet(store, "a", [1]);
    },
  };
}

function keyCases(create: Create): Cases {
  async function tellsApart(keys: string[]): Promise<void> {
    const store = await create();
    for (const [index, key] of keys.entries()) {
      await checkGet(store, key, undefined);
      await put(store, key, index);
    }
    for (const [index, key] of keys.entries()) await checkHolds(store, key, index);
  }

  return {
    "tells similar keys apart": () => tellsApart(SIMILAR_KEYS),
    "takes keys with NUL, lone surrogates and other odd text": () => tellsApart(["a", ...ODD_TEXTS]),
    "takes keys that every object inherits": () => tellsApart(INHERITED_NAMES),
    "takes long keys": () => tellsApart(["a", "b"].map((end) => noise(10_000) + end)),
    "keeps two stores apart": async () => {
      const first = await create();
      await put(first, "a", 1);
      await checkGet(await create(), "a", undefined);
    },
  };
}

function updateCases(create: Create): Cases {
  return {
    "keeps the value when a change rejects": async () => {
      const store = await create();
      await checkRejects(store, "a");
      await checkHolds(store, "a", undefined);
      await put(store, "a", 1);
      await checkRejects(store, "a");
      await checkHolds(store, "a", 1);
    },
    "runs concurrent updates of a key one at a time": async () => {
      const store = await create();
      await put(store, "a", 5);
      await checkExcludes([store], "a", 20);
    },
    "runs concurrent updates of a missing key one at a time": async () =>
      checkExcludes([await create()], "a", 20),
    "loses no update beside one that rejects": async () => {
      const store = await create();
      await Promise.all([
        checkRejects(store, "a"),
        put(store, "a", 1),
        checkRejects(store, "b"),
        put(store, "c", 2),
      ]);
      await checkGet(store, "a", 1);
      await checkGet(store, "c", 2);
    },
    "answers get during an update": async () => {
      const store = await create();
      await put(store, "a", 1);
      await store.update("a", async () => {
        await checkGet(store, "a", 1);
        return 2;
      });
      await checkGet(store, "a", 2);
    },
    "updates other keys during an update": async () => {
      const store = await create();
      // There are more of these than a small pool has connections.
      const keys = Array.from({ length: 24 }, (_, index) => String(index));
      const updateBoth = (key: string): Promise<void> =>
        store.update(key, async () => {
          await put(store, `inner ${key}`, key);
          return key;
        });
      await Promise.all(keys.map(updateBoth));
      for (const key of keys) {
        await checkGet(store, key, key);
        await checkGet(store, `inner ${key}`, key);
      }
    },
  };
}

function sharingCases(create: Create, reopen: Create): Cases {
  return {
    "shows changes to another process": async () => {
      const first = await create();
      const second = await reopen();
      for (const value of [1, 2, undefined]) {
        await put(first, "a", value);
        await checkHolds(second, "a", value);
      }
    },
    "excludes the updates of another process": async () => {
      const stores = [await create(), await reopen()];
      // The key is missing in the first round.
      await checkExcludes(stores, "a", 1);
      await checkExcludes(stores, "a", 10);
    },
  };
}

/** The behaviour that every `Store` must have, as cases for any test runner. */
export function storeConformance(harness: StoreHarness): ConformanceCase[] {
  const { timeoutMs = 20_000 } = harness;
  const create: Create = async () => harness.create();
  const reopen = harness.reopen?.bind(harness);
  const cases: Cases = {
    ...valueCases(create),
    ...keyCases(create),
    ...updateCases(create),
    ...(reopen && sharingCases(create, async () => reopen())),
  };
  return Object.entries(cases).map(([name, run]) => ({ name, run: () => checkEnds(run(), timeoutMs) }));
}
