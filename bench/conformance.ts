// npm run conformance -- [stable|alpha] [SCENARIO...]. Exits 1 if a scenario of the stable suite fails.
import { execFileSync, execSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { repositoryRoot } from "../tools/packages.js";
import { worker } from "./harness.js";

const folder = join(repositoryRoot, "bench", "conformance");
const node = process.env.CONFORMANCE_NODE ?? process.execPath;
if (Number(execFileSync(node, ["-p", "parseInt(process.versions.node)"], { encoding: "utf8" })) < 22) {
  console.error(
    "The conformance suite needs Node 22 or later. Run this with one, or name one in CONFORMANCE_NODE.",
  );
  process.exit(1);
}
if (!existsSync(join(folder, "node_modules")))
  execSync("npm install --ignore-scripts --no-package-lock", { cwd: folder, stdio: "inherit" });

const [only, ...chosen] = process.argv.slice(2);
const command = `${process.execPath} ${worker("conformance-client")}`;
for (const suite of only ? [only] : ["stable", "alpha"]) {
  const run = (...args: string[]) =>
    spawnSync(
      node,
      [
        "--require",
        join(repositoryRoot, "tools", "testing", "loopback.cjs"),
        join(folder, "node_modules", suite, "dist", "index.js"),
        ...args,
      ],
      { cwd: folder, encoding: "utf8" },
    );
  const scenarios =
    chosen.length > 0 ? chosen : (run("list", "--client").stdout.match(/(?<=^ +- )\S+/gm) ?? []);
  const failed = scenarios.filter((scenario) => {
    const { status, stdout, stderr } = run(
      "client",
      "--command",
      command,
      "--scenario",
      scenario,
      "--timeout",
      "20000",
    );
    console.log(`${status === 0 ? "pass" : "FAIL"} ${scenario}`);
    if (chosen.length > 0) console.log(stdout + stderr);
    return status !== 0;
  });
  console.log(`${suite}: ${scenarios.length - failed.length} of ${scenarios.length} scenarios pass\n`);
  if (suite === "stable" && (failed.length > 0 || scenarios.length === 0)) process.exitCode = 1;
}
