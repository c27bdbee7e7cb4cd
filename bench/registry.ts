import { createRequire } from "node:module";
import { type Bench, figure, measure, worker } from "./harness.js";

export function run(bench: Bench): void {
  const everything = createRequire(import.meta.url).resolve(
    "@modelcontextprotocol/server-everything/dist/index.js",
  );
  const { calls } = measure(bench, 5, { calls: [worker("registry-calls"), everything] });
  console.table(calls);
  bench.target(
    "% added to a stdio call, with 2,000 tools and a policy",
    100 * (figure(calls, "registryUs") / figure(calls, "poolUs") - 1),
    { atMost: 10 },
  );
}
