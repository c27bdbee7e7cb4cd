import { type Bench, type Figures, figure, measure, worker } from "./harness.js";

const ratio = (key: string, large: Figures, small: Figures): number =>
  figure(large, key) / figure(small, key);

export function run(bench: Bench): void {
  const command = ["--expose-gc", worker("sessions")];
  const results = measure(bench, 3, {
    "10 skills": [...command, "10", "1000", "plain"],
    "1,000 skills": [...command, "1000", "1000", "plain"],
    "1,000 skills, a deny rule": [...command, "1000", "1000", "rules"],
    "10,000 skills, 10 sessions": [...command, "10000", "10", "plain"],
  });
  console.table(results);
  const few = results["10 skills"];
  for (const name of ["1,000 skills", "1,000 skills, a deny rule"] as const) {
    const many = results[name];
    bench.target(`${name}: time to open a session, over that with 10`, ratio("openMs", many, few), {
      atMost: 2,
    });
    bench.target(`${name}: memory of a session, over that with 10`, ratio("openKB", many, few), {
      atMost: 1.5,
    });
    bench.target(
      `${name}: a new session's search, over the host's first`,
      figure(many, "searchMs") / figure(many, "firstSearchMs"),
      { atMost: 0.1 },
    );
    bench.target(
      `${name}: refresh() with 1,000 sessions, over that with one`,
      figure(many, "refreshMs") / figure(many, "refreshAloneMs"),
      { atMost: 15 },
    );
  }
  bench.target(
    "a call of the host's own tool with 10,000 skills, over that with 10",
    ratio("callUs", results["10,000 skills, 10 sessions"], few),
    { atMost: 2 },
  );
}
