import { createRequire } from "node:module";
import { join } from "node:path";
import { repositoryRoot } from "../tools/packages.js";
import { type Bench, figure, measure, peersFolder, worker } from "./harness.js";

const PEERS = ["ai-sdk", "mcporter", "langchain", "mastra"];

export const SMALL_SERVER: string = join(repositoryRoot, "tools", "testing", "servers", "faulty.mjs");

export function run(bench: Bench): void {
  const real = (name: string): string =>
    createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`);
  const kinds = [
    [real("everything")],
    [real("filesystem"), bench.scratch],
    [real("memory")],
    [SMALL_SERVER],
    [SMALL_SERVER],
  ];
  const servers = JSON.stringify(
    Object.fromEntries(
      [...kinds, ...kinds].map((args, index) => [`s${index}`, { command: process.execPath, args }]),
    ),
  );
  const [ours, peers] = [worker("pool-start"), worker("pool-start", peersFolder())];
  const start = (name: string): string[] => [
    PEERS.includes(name) ? peers : ours,
    name,
    servers,
    join(bench.scratch, "cache"),
  ];

  measure(bench, 1, { warm: start("cached") });
  const starts = measure(
    bench,
    5,
    Object.fromEntries(["sdk", "saddlery", "cached", ...PEERS].map((name) => [name, start(name)])),
  );
  console.table(starts);
  const totalMs = (name: string): number => figure(starts[name], "totalMs");
  bench.target("cold start of 10 servers, times the raw SDK's", totalMs("saddlery") / totalMs("sdk"), {
    atMost: 1.1,
  });
  bench.target(
    "cached start, times faster than the fastest peer",
    Math.min(...PEERS.map(totalMs)) / totalMs("cached"),
    { atLeast: 50 },
  );

  const { calls } = measure(bench, 3, { calls: [worker("pool-calls"), real("everything"), SMALL_SERVER] });
  console.table(calls);
  bench.target("a call, times the raw SDK's", figure(calls, "poolUs") / figure(calls, "sdkUs"), {
    atMost: 1.2,
  });
  bench.target("time a MB at 32 MB over that at 4 MB", figure(calls, "ms32Mb") / figure(calls, "ms4Mb") / 8, {
    atMost: 1.5,
  });
}
