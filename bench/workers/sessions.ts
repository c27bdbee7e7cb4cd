// What a host's sessions cost with so many skills. Arguments: the number of skills, of sessions, and "rules" or "plain".
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createHost, type Session } from "@saddlery/host";
import { projectFiles, prose, randomNumbers } from "../synthetic.js";
import { kilobytesInUse, millisecondsOf } from "./usage.js";

const CALLS = 2000;
const [skillCount, sessionCount] = process.argv.slice(2, 4).map(Number) as [number, number];
const hasRules = process.argv[4] === "rules";

const query = prose(randomNumbers(2), 40);
const project = mkdtempSync(join(process.cwd(), "project-"));
for (const [path, text] of Object.entries(projectFiles(skillCount))) {
  mkdirSync(dirname(join(project, path)), { recursive: true });
  writeFileSync(join(project, path), text);
}

const host = await createHost({
  workspace: { cwd: project, home: join(project, "home"), env: {} },
  watch: false,
  permissions: { allow: ["own"], deny: hasRules ? ["Skill(skill-1)"] : [] },
  tools: [{ name: "own", description: "", inputSchema: {}, call: async () => ({ content: [] }) }],
});

async function open(): Promise<Session> {
  const session = await host.createSession();
  await session.systemPrompt();
  await session.tools();
  return session;
}
const search = (session: Session): Promise<unknown> => session.tool("search_skills", { query });

// The first session pays for loading code, and for whatever the others share with it.
const first = await open();
if (first.skillNames().length !== skillCount) throw new Error("Some skills did not load.");
const firstSearchMs = await millisecondsOf(() => search(first));
const callOwnTool = async (): Promise<void> => {
  for (let call = 0; call < CALLS; call++) await first.tool("own", {});
};
await callOwnTool();
const callUs = (1000 * (await millisecondsOf(callOwnTool))) / CALLS;
const refreshAloneMs = await millisecondsOf(host.refresh);
await search(first);

const sessions: Session[] = [];
const atStart = await kilobytesInUse();
const openMs = await millisecondsOf(async () => {
  while (sessions.length < sessionCount) sessions.push(await open());
});
const whenOpen = await kilobytesInUse();
const searching = sessions.slice(0, 100);
const searchMs = await millisecondsOf(async () => {
  for (const session of searching) await search(session);
});
const afterSearch = await kilobytesInUse();
const refreshMs = await millisecondsOf(host.refresh);
await host.close();

console.log(
  JSON.stringify({
    openMs: openMs / sessionCount,
    openKB: (whenOpen - atStart) / sessionCount,
    firstSearchMs,
    searchMs: searchMs / searching.length,
    searchKB: (afterSearch - whenOpen) / searching.length,
    refreshAloneMs,
    refreshMs,
    callUs,
  }),
);
