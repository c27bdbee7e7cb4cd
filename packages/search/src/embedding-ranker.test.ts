import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { createIndex, embeddingRanker } from "./index.js";

const CONCEPTS = [/smog|pollution/i, /release|ship/i, /brew|tea/i];
const vectorOf = (text) => CONCEPTS.map((concept) => 3 * Number(concept.test(text)));
const model = () => vi.fn(async (texts) => texts.map(vectorOf));
const documentsOf = (descriptions) =>
  Object.entries(descriptions).map(([name, description]) => ({ id: name, name, description }));
const DESCRIPTIONS = { air: "Pollution outdoors", deploy: "Ship the service", kettle: "Makes tea" };
const search = async (ranker, query, descriptions = DESCRIPTIONS, options = {}) =>
  (await createIndex(documentsOf(descriptions), { ranker }).search(query, options)).map(({ id }) => id);
const sent = (embed) => embed.mock.calls.flatMap(([texts]) => texts);

test("finds what shares no word with the query, from arrays or typed arrays", async () => {
  const typed = async (texts) => texts.map((text) => Float32Array.from(vectorOf(text)));
  for (const embed of [model(), typed])
    expect(await search(embeddingRanker({ embed }), "smog")).toEqual(["air"]);
});

test("texts go in batches, and only a changed document is embedded again", async () => {
  const embed = model();
  const ranker = embeddingRanker({ embed, batchSize: 2 });
  await Promise.all([search(ranker, "smog"), search(ranker, "smog")]);
  expect(embed.mock.calls.map(([texts]) => texts.length)).toEqual([2, 2]);
  embed.mockClear();
  expect(
    await search(ranker, "smog", { ...DESCRIPTIONS, air: "Wind", deploy: "Ship pollution data" }),
  ).toEqual(["deploy"]);
  expect(sent(embed)).toEqual(["air: Wind", "deploy: Ship pollution data"]);
});

test("the least recently used vectors leave a full cache, and a living index keeps its own", async () => {
  const embed = model();
  const ranker = embeddingRanker({ embed, maxCacheEntries: 2 });
  const index = createIndex(documentsOf(DESCRIPTIONS), { ranker });
  await index.search("smog");
  embed.mockClear();
  await index.search("smog");
  expect(sent(embed)).toEqual([]);
  await search(ranker, "smog");
  expect(sent(embed)).toEqual(["air: Pollution outdoors"]);
});

test("a body is never sent, and a long text is cut between characters", async () => {
  const embed = model();
  const document = { id: "a", name: "a", description: "😀".repeat(3000), body: "private" };
  await embeddingRanker({ embed }).rank("tea", [document], { limit: 1 });
  expect(sent(embed)).toEqual([`a: ${"😀".repeat(998)}`, "tea"]);
});

test.each([
  ["rejects", () => Promise.reject(new Error("503")), "503"],
  ["gives too few", async () => [[1]], "gave 1 vectors for 4 texts"],
  ["gives an object", async () => ({ embeddings: [] }), "must resolve with an array"],
  ["gives NaN", async (texts) => texts.map(() => [Number.NaN]), "must hold finite numbers"],
  [
    "mixes sizes",
    async (texts) => texts.map((_, at) => Array(at + 1).fill(1)),
    "2 dimensions after one of 1",
  ],
  ["never answers", () => new Promise(() => {}), "took over 20 ms"],
])("when embed %s, keywords answer with a warning, and the next search tries again", async (_, fail, why) => {
  const ranker = embeddingRanker({ embed: model().mockImplementationOnce(fail), timeoutMs: 20 });
  const onDiagnostic = vi.fn();
  const index = createIndex(documentsOf(DESCRIPTIONS), { ranker, onDiagnostic });
  expect(await index.search("outdoors")).toMatchObject([{ id: "air" }]);
  expect(onDiagnostic.mock.calls).toMatchObject([
    [{ code: "ranker-failed", message: expect.stringContaining(why) }],
  ]);
  expect(await index.search("brew")).toMatchObject([{ id: "kettle" }]);
});

test("one search's abort does not fail another that waits for the same vectors", async () => {
  const controller = new AbortController();
  const embed = async (texts) => {
    controller.abort(new Error("stop"));
    return texts.map(vectorOf);
  };
  const ranker = embeddingRanker({ embed });
  const outcomes = await Promise.allSettled([
    search(ranker, "smog", DESCRIPTIONS, { signal: controller.signal }),
    search(ranker, "smog"),
  ]);
  expect(outcomes).toMatchObject([{ reason: { message: "stop" } }, { value: ["air"] }]);
});

test.each([{ embed: undefined }, { batchSize: 0 }, { timeoutMs: Number.NaN }])("%o is refused", (options) => {
  expect(() => embeddingRanker({ embed: model(), ...options })).toThrow(Object.keys(options)[0]);
});

test.each([Number.POSITIVE_INFINITY, Number.MAX_SAFE_INTEGER])(
  "a timeoutMs of %d waits for a slow model",
  async (timeoutMs) => {
    const embed = (texts) => sleep(20, texts.map(vectorOf));
    expect(await search(embeddingRanker({ embed, timeoutMs }), "smog")).toEqual(["air"]);
  },
);
