// What so many tenants cost at once, each with a host, 20 skills of its own and an open session.
import { setImmediate } from "node:timers/promises";
import { createHost, type Host } from "@saddlery/host";
import { memoryFileSystem, memoryStore } from "@saddlery/workspace/testing";
import { projectFiles } from "../synthetic.js";
import { kilobytesInUse, millisecondsOf } from "./usage.js";

const SKILLS = 20;
const count = Number(process.argv[2]);

async function openTenant(seed: number): Promise<Host> {
  // In a backend, each tenant comes with a request of its own.
  await setImmediate();
  const files = Object.entries(projectFiles(SKILLS, seed)).map(([path, text]) => [`/repo/${path}`, text]);
  const fs = memoryFileSystem(Object.fromEntries(files));
  const workspace = { cwd: "/repo", home: "/home", env: {}, fs, store: memoryStore() };
  const host = await createHost({ workspace, watch: false });
  const session = await host.createSession();
  await session.systemPrompt();
  await session.tools();
  if (session.skillNames().length !== SKILLS) throw new Error("Some skills did not load.");
  return host;
}

// These pay for loading and compiling code.
for (let seed = 1; seed <= 50; seed++) await (await openTenant(seed)).close();

const hosts: Host[] = [];
const atStart = await kilobytesInUse();
const totalMs = await millisecondsOf(async () => {
  while (hosts.length < count) hosts.push(await openTenant(hosts.length + 1));
});
const totalKB = (await kilobytesInUse()) - atStart;
for (const host of hosts) await host.close();
console.log(JSON.stringify({ totalMs, totalKB }));
