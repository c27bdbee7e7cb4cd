import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Bench, type Figures, figure, measure, worker } from "./harness.js";
import { prose, randomNumbers } from "./synthetic.js";

const PEERS = ["deepagents", "pi", "gemini"];

/** Sized like real skills: descriptions of about 200 characters, bodies of about 6 KB, nested metadata in one of five. */
function writeSkills(root: string, count: number): string {
  const random = randomNumbers(1);
  const text = prose(random, 20_000);
  for (let index = 0; index < count; index++) {
    const name = `skill-${index}`;
    const metadata = index % 5 === 0 ? 'metadata:\n  author: someone\n  version: "1.0"\n' : "";
    const header = `name: ${name}\ndescription: ${prose(random, 80 + random() * 240)}\nlicense: MIT\n${metadata}`;
    mkdirSync(join(root, name), { recursive: true });
    writeFileSync(
      join(root, name, "SKILL.md"),
      `---\n${header}---\n\n${text.slice(0, 1500 + random() * 9300)}\n`,
    );
  }
  return root;
}

export function run(bench: Bench): void {
  const [ours, peers] = [worker("discovery"), worker("discovery", "peers")];
  const at = (count: number, names: string[], runs: number): Record<string, Figures> => {
    const root = writeSkills(join(bench.scratch, String(count)), count);
    const results = measure(
      bench,
      runs,
      Object.fromEntries(names.map((name) => [name, [PEERS.includes(name) ? peers : ours, name, root]])),
    );
    console.table(results);
    for (const name of names)
      if (figure(results[name], "skills") !== count)
        throw new Error(`${name} did not load all ${count} skills.`);
    return results;
  };
  const everyone = ["floor", "saddlery", ...PEERS];
  const [small, large, huge] = [
    at(100, everyone, 3),
    at(10_000, everyone, 9),
    at(100_000, ["floor", "saddlery"], 3),
  ];
  const fastestPeer = (results: Record<string, Figures>, key: string): number =>
    Math.min(...PEERS.map((name) => figure(results[name], key)));
  const loadMs = figure(large.saddlery, "loadMs");

  bench.target("10,000 skills, times faster than the fastest peer", fastestPeer(large, "loadMs") / loadMs, {
    atLeast: 6,
  });
  bench.target("10,000 skills, times the floor", loadMs / figure(large.floor, "loadMs"), { atMost: 4 });
  bench.target("10,000 skills, peak MB", figure(large.saddlery, "peakMb"), { atMost: 150 });
  bench.target("time a skill at 100,000 over that at 10,000", figure(huge.saddlery, "loadMs") / loadMs / 10, {
    atMost: 1.2,
  });
  bench.target(
    "import and 100 skills, times faster than the fastest peer",
    fastestPeer(small, "totalMs") / figure(small.saddlery, "totalMs"),
    { atLeast: 10 },
  );
}
