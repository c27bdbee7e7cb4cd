import type { Ranker, SearchDocument } from "@saddlery/contracts";
import { createIndex, embeddingRanker } from "@saddlery/search";
import { type Bench, median, round } from "./harness.js";
import { loadModel } from "./search-model.js";
import { realSkills, type Search, type SearchSet, sealTools, toolE } from "./search-sets.js";
import { prose, randomNumbers } from "./synthetic.js";

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Prints the figure for each half, since the constants were chosen on the even queries. Gives that of all. */
async function evaluate(label: string, { queries, measure }: SearchSet, search: Search): Promise<number> {
  const values: number[] = [];
  for (const [query, answers] of queries) values.push(measure(await search(query), answers));
  const half = (parity: number): number => round(mean(values.filter((_, at) => at % 2 === parity)));
  console.log(
    `${label}: ${round(mean(values))} of ${values.length} queries (even ${half(0)}, odd ${half(1)})`,
  );
  return mean(values);
}

const alone =
  (ranker: Ranker, documents: SearchDocument[]): Search =>
  async (query) =>
    (await ranker.rank(query, documents, { limit: 5 })).map(({ id }) => id);

async function quality(data: string, target: Bench["target"]): Promise<void> {
  const [toole, seal] = [toolE(data), sealTools(data)];
  const tooleByKeywords = await evaluate("ToolE, keywords", toole, toole.open());
  const sealByKeywords = await evaluate("Seal-Tools, keywords", seal, seal.open());
  target("ToolE nDCG@5 with keywords", tooleByKeywords, { atLeast: 0.56 });
  target("Seal-Tools Recall@5 with keywords", sealByKeywords, { atLeast: 0.88 });
  for (const indexBody of [false, true]) {
    const skills = await realSkills(data, indexBody);
    await evaluate(`Skills' Recall@5, ${indexBody ? "with" : "without"} bodies`, skills, skills.open());
  }

  const random = randomNumbers(3);
  const noise = (): number[] => Array.from({ length: 64 }, () => random() - 0.5);
  const useless = embeddingRanker({ embed: async (texts) => texts.map(noise) });
  await evaluate("ToolE, combined with random vectors", toole, toole.open(useless));

  const ranker = embeddingRanker({ embed: await loadModel() });
  await evaluate("ToolE, the model alone", toole, alone(ranker, toole.documents));
  await evaluate("Seal-Tools, the model alone", seal, alone(ranker, seal.documents));
  const tooleCombined = await evaluate("ToolE, combined", toole, toole.open(ranker));
  const sealCombined = await evaluate("Seal-Tools, combined", seal, seal.open(ranker));
  target("ToolE nDCG@5 with the model", tooleCombined, { atLeast: 0.69 });
  target("Seal-Tools Recall@5 with the model, less that of keywords", sealCombined - sealByKeywords, {
    atLeast: -0.01,
  });
}

async function speed(target: Bench["target"]): Promise<void> {
  const random = randomNumbers(2);
  const index = createIndex(
    Array.from({ length: 10_000 }, (_, id) => ({
      id: String(id),
      name: prose(random, 14).replaceAll(" ", "-"),
      description: prose(random, 200),
      body: prose(random, 2500),
    })),
  );
  const timeOf = async (query: string): Promise<number> => {
    const start = performance.now();
    await index.search(query);
    return performance.now() - start;
  };
  console.log(`The first query builds the index: ${round(await timeOf(prose(random, 50)))} ms.`);
  for (const sentences of [1, 3]) {
    const times: number[] = [];
    for (let count = 0; count < 300; count++)
      times.push(await timeOf(Array.from({ length: sentences }, () => prose(random, 50)).join(". ")));
    target(`median ms a query of ${sentences} sentence(s) over 10,000 skills`, median(times), { atMost: 10 });
  }
}

export async function run({ data, target }: Bench): Promise<void> {
  await speed(target);
  if (data) await quality(data, target);
  else console.log("Quality is skipped: it needs --data.");
}
