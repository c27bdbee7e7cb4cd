import { describe, expect, test } from "vitest";
import { createIndex } from "./index.js";

const documentsOf = (descriptions, more = {}) =>
  Object.entries(descriptions).map(([name, description]) => ({ id: name, name, description, ...more[name] }));
const ids = async (index, query, limit) => (await index.search(query, { limit })).map(({ id }) => id);

describe("a prefix", () => {
  const index = createIndex(
    documentsOf({
      "docker-build": "Makes images",
      kubernetes: "Runs pods",
      doc: "Prints help",
      git: "Commits",
    }),
  );

  test.each([
    ["dock", "docker-build"],
    ["ku", "kubernetes"],
    ["kub", "kubernetes"],
    ["bui", "docker-build"],
  ])("%s finds %s", async (query, id) => {
    expect(await ids(index, query, 1)).toEqual([id]);
  });

  test("comes after the word itself", async () => {
    expect(await ids(index, "the doc")).toEqual(["doc", "docker-build"]);
  });
});

describe("a request for several things", () => {
  const verbs = ["open", "close", "label", "assign", "lock", "pin", "list"];
  const index = createIndex(
    documentsOf({
      ...Object.fromEntries(verbs.map((verb) => [`${verb}_tracker_issue`, "Acts on a tracker's bug issue"])),
      post: "Sends a chat message to one person or to a whole channel, now or at a later time",
      forecast: "Gives the weather for a city, by the hour or by the day, for the coming week",
    }),
  );

  test.each([
    "Open a bug issue in the tracker. Send a note. Check the weather.",
    "open a bug issue in the tracker, then send a note, and finally check the weather",
    "open a bug issue in the tracker, send a note and check the weather",
    "- open a bug issue in the tracker\n- send a note\n- check the weather",
  ])("finds each of them: %j", async (query) => {
    const hits = await index.search(query, { limit: 3 });
    expect(hits.map(({ id }) => id).sort()).toEqual(["forecast", "open_tracker_issue", "post"]);
    expect(hits).toEqual(hits.toSorted((a, b) => b.score - a.score));
  });

  test("keeps the best match when there is room for only one", async () => {
    expect(await ids(index, "Check the weather. Open a bug issue in the tracker.", 1)).toEqual([
      "open_tracker_issue",
    ]);
  });

  test("hears its end, however many sentences come before", async () => {
    const steps = Array.from({ length: 30 }, (_, step) => `Lock tracker issue number ${step}.`);
    expect(await ids(index, `${steps.join(" ")} Give the city's weather.`)).toContain("forecast");
  });
});

test("a word in a body finds its document, after those that have it in their summaries", async () => {
  const index = createIndex(
    documentsOf(
      { a: "Handles files", b: "Handles invoices", c: "Handles mail" },
      { a: { body: "Splits an invoice. Each invoice is checked, invoice by invoice." } },
    ),
  );
  expect(await ids(index, "invoice")).toEqual(["b", "a"]);
});

test("the tool that a query names comes first, though its description is long", async () => {
  const long = Array.from({ length: 80 }, (_, index) => `detail${index}`).join(" ");
  const index = createIndex(
    documentsOf({
      library_search_papers: long,
      library_read_paper: "Shows one",
      web_search: "Searches",
    }),
  );
  expect(await ids(index, "search the library for papers", 1)).toEqual(["library_search_papers"]);
});

test("the words of politeness count less than the topic, and still find a tool of their name", async () => {
  const index = createIndex(documentsOf({ help: "Gives help", timer: "Counts down the minutes" }));
  expect(await ids(index, "can you help with a timer")).toEqual(["timer", "help"]);
});

test("tools come first by their short names, and by several names in one query", async () => {
  const index = createIndex(
    documentsOf({
      mcp__a__list_files: "Shows what a presentation, a folder of slides or an archive has inside",
      mcp__b__list_all_files: "Lists files, lists files",
      mcp__c__x: "Other",
    }),
  );
  expect(await ids(index, "list_files", 1)).toEqual(["mcp__a__list_files"]);
  expect(await ids(index, "mcp__c__x, mcp__a__list_files", 2)).toEqual(["mcp__c__x", "mcp__a__list_files"]);
});

describe("with a ranker", () => {
  const filler = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`other${index}`, "Unrelated"]));
  const documents = documentsOf({
    get_battery_level: "Gets the battery level",
    meals: "Suggests recipes",
    notes: "Keeps lists of ideas, links, quotes, drafts and things for tonight or later",
    ...filler,
  });
  const ranking = (order, scoreAt) => ({
    name: "fixed",
    rank: async () => order.map((id, at) => ({ id, score: scoreAt(at) })),
  });
  const SCALES = [
    ["cosines", (at) => 0.6 / (at + 1)],
    ["large scores", (at) => 1e6 / (at + 1)],
    ["negative distances", (at) => -at],
    ["no scores but an order", () => 1],
  ];

  test.each(SCALES)("a query that spells a tool out beats a ranker's guess, in %s", async (_, scoreAt) => {
    const index = createIndex(documents, { ranker: ranking(Object.keys(filler), scoreAt) });
    expect(await ids(index, "get my battery level", 1)).toEqual(["get_battery_level"]);
  });

  test.each(SCALES)("a ranker's best match beats a stray keyword, in %s", async (_, scoreAt) => {
    const order = ["meals", ...Object.keys(filler).slice(0, 15), "notes"];
    const index = createIndex(documents, { ranker: ranking(order, scoreAt) });
    expect(await ids(index, "what to cook for the family dinner tonight", 1)).toEqual(["meals"]);
  });

  test("evenly spread scores that ignore the keywords' matches do not displace them", async () => {
    const index = createIndex(documents, { ranker: ranking(Object.keys(filler), (at) => -at) });
    expect(await ids(index, "what to cook for the family dinner tonight", 1)).toEqual(["notes"]);
  });

  test("an abort ends a search whose ranker never answers", async () => {
    const controller = new AbortController();
    const rank = () => new Promise(() => controller.abort(new Error("stop")));
    const index = createIndex(documents, { ranker: { name: "stuck", rank } });
    await expect(index.search("battery", { signal: controller.signal })).rejects.toThrow("stop");
  });
});
