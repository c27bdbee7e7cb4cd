// Many requests at once, over one slow file system that the worker's module holds.
import { setTimeout } from "node:timers/promises";
import type { FileSystem } from "@saddlery/contracts";
import { createCatalog } from "@saddlery/skills-core";
import { conventionSources } from "@saddlery/skills-fs";
import { memoryFileSystem } from "@saddlery/workspace/testing";

const memory = memoryFileSystem({ "/repo/.claude/skills/tea/SKILL.md": "---\ndescription: Tea\n---\nBrew." });
const fs: FileSystem = {
  ...memory,
  maxConcurrency: 4,
  async list(path) {
    await setTimeout(5);
    return memory.list(path);
  },
};

export default {
  async fetch(): Promise<Response> {
    const sources = await conventionSources("all", { cwd: "/repo", home: "/home", env: {}, fs });
    return new Response((await createCatalog({ sources })).skillNames().join());
  },
  async test(_controller: unknown, env: { SELF: { fetch(url: string): Promise<Response> } }): Promise<void> {
    const ask = async (): Promise<string> => (await env.SELF.fetch("http://self/")).text();
    console.log((await Promise.all(Array.from({ length: 12 }, ask))).join());
  },
};
