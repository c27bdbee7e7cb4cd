import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createIndex } from "@saddlery/search";
import { type Bench, median, round } from "./harness.js";
import { prose, randomNumbers } from "./synthetic.js";

/** Reads ToolE from the data folder: `toole-tools.json` (name to description) and `toole-queries.json` (pairs). */
async function quality(data: string, target: Bench["target"]): Promise<void> {
  const read = <T>(file: string): T => JSON.parse(readFileSync(join(data, file), "utf8"));
  const tools = Object.entries(read<Record<string, string>>("toole-tools.json"));
  const index = createIndex(tools.map(([name, description]) => ({ id: name, name, description })));
  const gains: number[] = [];
  for (const [query, answer] of read<[string, string][]>("toole-queries.json")) {
    const rank = (await index.search(query, { limit: 5 })).findIndex(({ id }) => id === answer);
    gains.push(rank < 0 ? 0 : 1 / Math.log2(rank + 2));
  }
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  const half = (parity: number): number => round(mean(gains.filter((_, at) => at % 2 === parity)));
  console.log(`Even queries, on which the constants were chosen: ${half(0)}. Odd queries: ${half(1)}.`);
  target(`nDCG@5 over ${gains.length} ToolE queries`, mean(gains), { atLeast: 0.53 });
}

export async function run({ data, target }: Bench): Promise<void> {
  if (data) await quality(data, target);
  else console.log("Quality is skipped: it needs --data.");
  const random = randomNumbers(2);
  const index = createIndex(
    Array.from({ length: 10_000 }, (_, id) => ({
      id: String(id),
      name: prose(random, 14).replaceAll(" ", "-"),
      description: prose(random, 200),
    })),
  );
  const times: number[] = [];
  for (let count = 0; count <= 300; count++) {
    const query = prose(random, 50);
    const start = performance.now();
    await index.search(query);
    times.push(performance.now() - start);
  }
  console.log(`The first query builds the index: ${round(times.shift() ?? 0)} ms.`);
  target("median ms a query over 10,000 skills", median(times), { atMost: 10 });
}
