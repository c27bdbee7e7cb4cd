import { type Bench, buildCommit, type Figures, figure, measure, worker } from "./harness.js";

const FIRST_RELEASE = "7d7e1dd";

const ratio = (key: string, large: Figures, small: Figures): number =>
  figure(large, key) / figure(small, key);

function runTenants(bench: Bench): void {
  const command = ["--expose-gc", worker("tenants")];
  const results = measure(bench, 3, {
    "100 tenants": [...command, "100"],
    "1,000 tenants": [...command, "1000"],
  });
  console.table(results);
  const { "100 tenants": few, "1,000 tenants": many } = results;
  bench.target("time a tenant among 1,000, over that among 100", ratio("totalMs", many, few) / 10, {
    atMost: 1.2,
  });
  bench.target("memory a tenant among 1,000, over that among 100", ratio("totalKB", many, few) / 10, {
    atMost: 1.2,
  });
}

function runSessions(bench: Bench): void {
  const command = ["--expose-gc", worker("sessions")];
  const released = ["--expose-gc", worker("sessions", buildCommit(bench, FIRST_RELEASE))];
  const results = measure(bench, 3, {
    "first release": [...released, "1000", "1000", "plain"],
    "10 skills": [...command, "10", "1000", "plain"],
    "1,000 skills": [...command, "1000", "1000", "plain"],
    "1,000 skills, a deny rule": [...command, "1000", "1000", "rules"],
    "10,000 skills, 10 sessions": [...command, "10000", "10", "plain"],
  });
  console.table(results);
  const { "first release": before, "1,000 skills": now, "10 skills": few } = results;
  bench.target(
    "a session with its prompt and tools, times cheaper than in the first release",
    ratio("openMs", before, now),
    { atLeast: 10 },
  );
  bench.target("KB that such a session keeps", figure(now, "openKB"), { atMost: 30 });
  bench.target(
    "refresh() with 1,000 sessions, times cheaper than in the first release",
    ratio("refreshMs", before, now),
    { atLeast: 10 },
  );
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

export function run(bench: Bench): void {
  runSessions(bench);
  runTenants(bench);
}
