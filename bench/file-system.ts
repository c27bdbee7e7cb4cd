// Loading over a file system that takes 20 ms for each request, and watching a large local project.
import { type Bench, figure, measure, worker } from "./harness.js";

export function run(bench: Bench): void {
  const script = worker("file-system");
  const results = measure(bench, 3, {
    "with realPath": [script, "links"],
    "three methods": [script, "plain"],
  });
  console.table(results);
  for (const [name, figures] of Object.entries(results)) {
    bench.target(`1,000 skills in round trips, ${name}`, figure(figures, "skillTrips"), { atMost: 100 });
    bench.target(`a prompt five folders deep in round trips, ${name}`, figure(figures, "promptTrips"), {
      atMost: 15,
    });
  }
  if (process.platform !== "linux") return;
  const { watching } = measure(bench, 1, { watching: [worker("watching")] });
  console.table(watching);
  bench.target("watches for a host in 10,000 folders", figure(watching, "watches"), { atMost: 200 });
  bench.target("reloads after saving 100 source files", figure(watching, "reloads"), { atMost: 0 });
}
