// Hostile inputs, each at its usual size and at ten times that. LIMITS_ONLY picks cases by part of their name.
import { execFileSync } from "node:child_process";
import { type Bench, type Figures, figure, measure, worker } from "./harness.js";
import type { LimitCases } from "./workers/limits/limit-case.js";

const RUNS = 3;
const MAX_CPU_MS = 1000;
const MAX_PEAK_MB = 1024;
/** Ten times the input may cost ten times the work, and half as much again for the garbage collector and noise. */
const MAX_GROWTH = 15;

export function run(bench: Bench): void {
  const script = worker("limits");
  const cases: LimitCases = JSON.parse(execFileSync(process.execPath, [script], { encoding: "utf8" }));
  const table: Record<string, Figures> = {};
  for (const [name, { baseline }] of Object.entries(cases)) {
    if (!name.includes(process.env.LIMITS_ONLY ?? "")) continue;
    const runs = measure(bench, RUNS, {
      usual: [script, name, "1"],
      tenfold: [script, name, "10"],
      ...(baseline && { baseline: [script, name, "1", "baseline"] }),
    } as Record<string, string[]>);
    const cpuMs = figure(runs.usual, "cpuMs");
    const tenfoldCpuMs = figure(runs.tenfold, "cpuMs");
    const peakMb = Math.max(figure(runs.usual, "peakMb"), figure(runs.tenfold, "peakMb"));
    table[name] = { cpuMs, tenfoldCpuMs, peakMb };
    if (baseline) {
      const ratio = cpuMs / figure(runs.baseline, "cpuMs");
      bench.target(`${name}, against ${baseline.label}`, ratio, { atMost: baseline.atMost });
    } else bench.target(`${name}, ms of CPU`, cpuMs, { atMost: MAX_CPU_MS });
    bench.target(`${name}, growth at ten times the size`, tenfoldCpuMs / cpuMs, { atMost: MAX_GROWTH });
    bench.target(`${name}, peak MB`, peakMb, { atMost: MAX_PEAK_MB });
  }
  console.table(table);
}
