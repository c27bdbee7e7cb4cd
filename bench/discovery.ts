import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Bench, type Figures, figure, measure, peersFolder, worker } from "./harness.js";
import { prose, randomNumbers } from "./synthetic.js";

const PEERS = ["deepagents", "pi", "gemini"];

/** Gives a skill's name and the text of its file. */
type SkillMaker = (index: number) => { name: string; text: string };

/** Sized like real skills: descriptions of about 200 characters, bodies of about 6 KB, nested metadata in one of five. */
function syntheticSkills(): SkillMaker {
  const random = randomNumbers(1);
  const body = prose(random, 20_000);
  return (index) => {
    const name = `skill-${index}`;
    const metadata = index % 5 === 0 ? 'metadata:\n  author: someone\n  version: "1.0"\n' : "";
    const header = `name: ${name}\ndescription: ${prose(random, 80 + random() * 240)}\nlicense: MIT\n${metadata}`;
    return { name, text: `---\n${header}---\n\n${body.slice(0, 1500 + random() * 9300)}\n` };
  };
}

/** The files of the real sample, over and over. Only a number is added to each name, so that none shadows another. */
function realSkills(data: string): SkillMaker {
  const lines = readFileSync(join(data, "skill-files.jsonl"), "utf8").trim().split("\n");
  const files: { path: string; text: string }[] = lines.map((line) => JSON.parse(line));
  return (index) => {
    const { path = "", text = "" } = files[index % files.length] ?? {};
    const name = `s${index}-${basename(dirname(path))}`;
    return { name, text: text.replace(/^name: *["']?/m, `$&s${index}-`) };
  };
}

/** Makes a git project with skills in `.claude/skills`, and gives that folder. */
function writeProject(project: string, count: number, make: SkillMaker): string {
  const root = join(project, ".claude", "skills");
  mkdirSync(join(project, ".git"), { recursive: true });
  for (let index = 0; index < count; index++) {
    const { name, text } = make(index);
    mkdirSync(join(root, name), { recursive: true });
    writeFileSync(join(root, name, "SKILL.md"), text);
  }
  return root;
}

export function run(bench: Bench): void {
  const [ours, peers] = [worker("discovery"), worker("discovery", peersFolder())];
  const at = (
    count: number,
    names: string[],
    runs: number,
    make = syntheticSkills(),
  ): Record<string, Figures> => {
    const root = writeProject(mkdtempSync(join(bench.scratch, "project-")), count, make);
    const results = measure(
      bench,
      runs,
      Object.fromEntries(names.map((name) => [name, [PEERS.includes(name) ? peers : ours, name, root]])),
    );
    console.table(results);
    // The peers refuse some of the real files.
    for (const name of names)
      if (!(figure(results[name], "skills") >= (PEERS.includes(name) ? 0.9 * count : count)))
        throw new Error(`${name} loaded too few of the ${count} skills.`);
    return results;
  };
  const everyone = ["floor", "saddlery", ...PEERS];
  const [small, large, huge] = [
    at(100, everyone, 3),
    at(10_000, everyone, 5),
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

  if (!bench.data) {
    console.log("The real sample is skipped: it needs --data.");
    return;
  }
  const real = at(10_000, everyone, 7, realSkills(bench.data));
  bench.target(
    "10,000 skills of the real sample, times faster than the fastest peer",
    fastestPeer(real, "loadMs") / figure(real.saddlery, "loadMs"),
    { atLeast: 5 },
  );
}
