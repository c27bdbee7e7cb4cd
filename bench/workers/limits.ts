// Runs one case: `NAME SCALE [baseline]`. With no arguments, lists the cases.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { cloneCases } from "./limits/clone.js";
import { configCases } from "./limits/config.js";
import { policyCases } from "./limits/policy.js";
import { serverCases } from "./limits/server.js";

const cases = { ...policyCases, ...cloneCases, ...serverCases, ...configCases };
const [name, scale, part] = process.argv.slice(2);

if (name === undefined) console.log(JSON.stringify(cases));
else {
  const subject = part === "baseline" ? cases[name]?.baseline : cases[name];
  if (!subject) throw new Error(`There is no case "${name}".`);
  const scratch = realpathSync(mkdtempSync("case-"));
  try {
    const work = await subject.prepare(Number(scale), scratch);
    const before = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(before);
    console.log(
      JSON.stringify({ cpuMs: (user + system) / 1000, peakMb: process.resourceUsage().maxRSS / 1024 }),
    );
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
