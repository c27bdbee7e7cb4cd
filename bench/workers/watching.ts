import { equal } from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { createHost } from "@saddlery/host";

const project = resolve("project");
mkdirSync(join(project, ".git"), { recursive: true });
for (let index = 0; index < 100; index++) {
  for (let inner = 0; inner < 99; inner++)
    mkdirSync(join(project, `p${index}`, `f${inner}`), { recursive: true });
  if (index % 10 > 0) continue;
  const skill = join(project, `p${index}`, ".claude", "skills", `s${index}`);
  mkdirSync(skill, { recursive: true });
  writeFileSync(join(skill, "SKILL.md"), "---\ndescription: Brews\n---\nBrew.");
}

/** Linux lists each watch in the description of its inotify descriptor. */
function countWatches(): number {
  const descriptions = readdirSync("/proc/self/fdinfo").map((descriptor) => {
    try {
      return readFileSync(`/proc/self/fdinfo/${descriptor}`, "utf8");
    } catch {
      // The descriptor of the listing itself is closed by now.
      return "";
    }
  });
  return descriptions.join("").split("inotify wd:").length - 1;
}

const host = await createHost({ workspace: { cwd: project, home: resolve("home"), env: {} } });
equal(host.catalog.list().length, 10);
let reloads = 0;
host.catalog.subscribe(() => reloads++);
for (let index = 0; index < 100; index++) {
  const file = join(project, `p${index}`, "index.ts");
  writeFileSync(`${file}~`, "export {};");
  renameSync(`${file}~`, file);
}
await setTimeout(1000);
console.log(JSON.stringify({ watches: countWatches(), reloads }));
await host.close();
