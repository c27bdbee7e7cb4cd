import { closeSync, openSync, readdirSync, readSync } from "node:fs";

type Loader = (root: string) => Promise<number> | number;

/** The peers are not installed when the sources are type-checked. */
const peer = (name: string) => import(name);

const LOADERS: Record<string, () => Promise<Loader>> = {
  floor: async () => (root) => {
    const buffer = Buffer.allocUnsafe(4096);
    const names = readdirSync(root);
    for (const name of names) {
      const descriptor = openSync(`${root}/${name}/SKILL.md`, "r");
      readSync(descriptor, buffer, 0, buffer.length, 0);
      closeSync(descriptor);
    }
    return names.length;
  },
  async saddlery() {
    const [{ createCatalog }, { conventionSources }] = await Promise.all([
      import("@saddlery/skills-core"),
      import("@saddlery/skills-fs"),
    ]);
    // The peers are told the folder. The default convention has to find it, among all the others.
    return async (root) => {
      const workspace = { cwd: `${root}/../..`, home: `${process.env.HOME}/home`, env: {} };
      return (await createCatalog({ sources: await conventionSources("all", workspace) })).list().length;
    };
  },
  async deepagents() {
    const { listSkills } = await peer("deepagents");
    return async (root) => (await listSkills({ projectSkillsDir: root })).length;
  },
  async pi() {
    const { loadSkills } = await peer("@earendil-works/pi-coding-agent");
    return (root) =>
      loadSkills({ cwd: root, agentDir: root, skillPaths: [root], includeDefaults: false }).skills.length;
  },
  async gemini() {
    const { loadSkillsFromDir } = await peer("@google/gemini-cli-core");
    return async (root) => (await loadSkillsFromDir(root)).length;
  },
};

const [name = "", root = ""] = process.argv.slice(2);
const start = performance.now();
const load = await LOADERS[name]?.();
const imported = performance.now();
const skills = await load?.(root);
const end = performance.now();
console.log(
  JSON.stringify({
    skills,
    importMs: imported - start,
    loadMs: end - imported,
    totalMs: end - start,
    peakMb: process.resourceUsage().maxRSS / 1024,
  }),
);
process.exit();
