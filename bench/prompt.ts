import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Bench, figure, measure, worker } from "./harness.js";
import { prose, randomNumbers } from "./synthetic.js";

/** Packages of 50 files, each with an AGENTS.md. Returns the first. */
function writeMonorepo(root: string, files: number): string {
  const rules = prose(randomNumbers(3), 4000);
  mkdirSync(join(root, ".git"), { recursive: true });
  writeFileSync(join(root, "AGENTS.md"), rules);
  for (let index = 0; index < files; index++) {
    const folder = join(root, "packages", `p${Math.floor(index / 50)}`);
    if (index % 50 === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, index % 50 === 0 ? "AGENTS.md" : `f${index}.ts`),
      index % 50 === 0 ? rules : "",
    );
  }
  return join(root, "packages", "p0");
}

export function run(bench: Bench): void {
  const [small = "", large = ""] = [100, 100_000].map((files) =>
    writeMonorepo(join(bench.scratch, String(files)), files),
  );
  const script = worker("prompt");
  const results = measure(bench, 21, { bare: ["-e", "0"], small: [script, small], large: [script, large] });
  console.table(results);
  bench.target(
    "assembly among 100,000 files over that among 100",
    figure(results.large, "assembleMs") / figure(results.small, "assembleMs"),
    { atMost: 1.5 },
  );
  bench.target(
    "a process that assembles a prompt, times a bare node",
    figure(results.large, "processMs") / figure(results.bare, "processMs"),
    { atMost: 3 },
  );
}
