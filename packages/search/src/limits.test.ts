import { expect, test, vi } from "vitest";
import { createIndex, embeddingRanker } from "./index.js";

const documents = ["kettle", "samovar", "teapot"].map((name) => ({ id: name, name, description: "Brews" }));
const numbered = (count, write) => Array.from({ length: count }, (_, at) => write(at)).join(" ");

test("a ranker is called for the whole request and for at most eight parts", async () => {
  const rank = vi.fn(async () => []);
  const index = createIndex(documents, { ranker: { name: "spy", rank } });
  await index.search(numbered(100, (at) => `Fill kettle${at}.`));
  expect(rank).toHaveBeenCalledTimes(9);
});

test("only the first 256 different words of a query count", async () => {
  const index = createIndex(documents);
  const after = (count) => index.search(`${numbered(count, (at) => `x${at}`)} samovar`);
  expect(await after(255)).toMatchObject([{ id: "samovar" }]);
  expect(await after(256)).toEqual([]);
});

test("an embedding service that is down is called once, however many batches wait", async () => {
  const embed = vi.fn(() => Promise.reject(new Error("503")));
  const ranker = embeddingRanker({ embed, batchSize: 1 });
  await expect(ranker.rank("tea", documents, { limit: 1 })).rejects.toThrow("503");
  await new Promise((resume) => setTimeout(resume, 0));
  expect(embed).toHaveBeenCalledOnce();
});

test("vectors of another size than in an earlier call are refused", async () => {
  let size = 2;
  const ranker = embeddingRanker({ embed: async (texts) => texts.map(() => Array(size).fill(1)) });
  await ranker.rank("tea", documents, { limit: 1 });
  size = 3;
  await expect(ranker.rank("jam", documents, { limit: 1 })).rejects.toThrow("3 dimensions after one of 2");
});
