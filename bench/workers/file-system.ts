import { equal } from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { assemblePrompt } from "@saddlery/agents-md";
import type { FileSystem } from "@saddlery/contracts";
import { createCatalog } from "@saddlery/skills-core";
import { conventionSources } from "@saddlery/skills-fs";
import { type FileTree, memoryFileSystem } from "@saddlery/workspace/testing";

const LATENCY_MS = 20;
const CWD = "/repo/a/b/c/d/e";

const tree: FileTree = { "/repo/.git/": "", "/home/me/.claude/CLAUDE.md": "Mine" };
for (let index = 0; index < 1000; index++) {
  // One in ten has no description, and so needs a second read.
  const description = index % 10 === 0 ? "" : "Brews";
  const body = "Brew. ".repeat(200 + (index % 10) * 200);
  tree[`/repo/.claude/skills/s${index}/SKILL.md`] =
    `---\nname: s${index}\ndescription: ${description}\n---\n${body}`;
}
for (let folder = CWD; folder !== ""; folder = folder.slice(0, folder.lastIndexOf("/"))) {
  tree[`${folder}/AGENTS.md`] = "Rules, and @docs/style.md";
  tree[`${folder}/docs/style.md`] = "Style";
  tree[`${folder}/.claude/rules/tests.md`] = "Tests";
}

const memory = memoryFileSystem(tree);
let requests = 0;
function slow<T>(method: (path: string, options?: object) => Promise<T>): typeof method {
  return async (path, options) => {
    requests++;
    await setTimeout(LATENCY_MS);
    return method(path, options);
  };
}
const fs: FileSystem = {
  name: "slow",
  stat: slow(memory.stat),
  list: slow(memory.list),
  read: slow(memory.read),
};
if (process.argv[2] === "links") fs.realPath = slow(memory.realPath);
const workspace = { cwd: CWD, home: "/home/me", env: {}, fs };

const start = performance.now();
const catalog = await createCatalog({ sources: await conventionSources("all", workspace) });
const loaded = performance.now();
const skillRequests = requests;
const prompt = await assemblePrompt({ workspace });
const assembled = performance.now();
equal(catalog.list().length, 1000);
equal(prompt.files.filter(({ status }) => status === "loaded").length, 19);
console.log(
  JSON.stringify({
    skillTrips: (loaded - start) / LATENCY_MS,
    skillRequests,
    promptTrips: (assembled - loaded) / LATENCY_MS,
    promptRequests: requests - skillRequests,
  }),
);
