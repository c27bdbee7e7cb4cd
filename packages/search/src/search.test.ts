import { expect, test } from "vitest";
import { createIndex, nearestNames } from "./index.js";

const documents = Object.entries({
  "db-changes": "Plan database migrations safely",
  reviewPullRequest: "Check a change on GitHub",
  deploy: "Ship the service",
  "deploy-notes": "Deploy notes: what to deploy, and how each deploy went",
  "green-tea": "绿茶的冲泡方法",
  "black-tea": "紅茶の入れ方とコーヒー",
  airquality: "Pollution outdoors",
  menu: "Write the café's card in C++",
}).map(([name, description]) => ({ id: name, name, description }));
const ids = async (index, query, limit) => (await index.search(query, { limit })).map(({ id }) => id);

test.each([
  ["migrating", "db-changes"],
  ["pull request", "reviewPullRequest"],
  ["github", "reviewPullRequest"],
  ["databse", "db-changes"],
  ["sihp", "deploy"],
  ["deploy", "deploy"],
  ["Deploy Notes", "deploy-notes"],
  ["怎么冲泡绿茶", "green-tea"],
  ["コーヒー", "black-tea"],
  ["quality", "airquality"],
  ["cafe", "menu"],
  ["c++", "menu"],
])("%s finds %s first", async (query, id) => {
  expect(await ids(createIndex(documents), query, 1)).toEqual([id]);
});

test("nothing matches nonsense, and the order of the documents never shows", async () => {
  expect([
    await ids(createIndex(documents), "zzzz the"),
    await ids(createIndex([]), "tea"),
    await ids(createIndex(documents), ""),
  ]).toEqual([[], [], []]);
  expect(await createIndex(documents.toReversed()).search("tea change")).toEqual(
    await createIndex(documents).search("tea change"),
  );
});

test("a ranker's matches are fused with the built-in ones", async () => {
  const concepts = [/smog|pollution/i, /release|ship/i];
  const embed = (text) => concepts.map((concept) => Number(concept.test(text)));
  const ranker = {
    name: "concepts",
    rank: async (query, all) => [
      { id: "not-indexed", score: 9 },
      ...all
        .map(({ id, description }) => ({
          id,
          score: embed(description).reduce((sum, x, i) => sum + x * embed(query)[i], 0),
        }))
        .filter(({ score }) => score > 0),
    ],
  };
  expect(await ids(createIndex(documents), "smog migrations")).toEqual(["db-changes"]);
  expect(await ids(createIndex(documents, { ranker }), "smog migrations")).toEqual([
    "db-changes",
    "airquality",
  ]);
  expect(await ids(createIndex(documents, { ranker }), "release deploy notes")).toEqual([
    "deploy",
    "deploy-notes",
  ]);
});

test("a ranker that fails is reported, and keywords answer", async () => {
  const seen = [];
  const index = createIndex(documents, {
    ranker: { name: "down", rank: () => Promise.reject(new Error("503")) },
    onDiagnostic: (item) => seen.push(item.code),
  });
  expect([await ids(index, "migrations"), seen]).toEqual([["db-changes"], ["ranker-failed"]]);
});

test("near names are suggested, and far ones are not", () => {
  expect(nearestNames("relase_notes", ["notes", "release-notes", "tea"])).toEqual(["release-notes", "notes"]);
  expect(nearestNames("jam", ["tea"])).toEqual([]);
});
