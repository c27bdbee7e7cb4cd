import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { faulty, linesOf, openPool, processesWith, sandbox, textOf } from "#testing";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");
const heapBytes = () => collectGarbage() ?? process.memoryUsage().heapUsed;

/** Decides which server gets each call, and when one is killed or reloaded. Set TEST_SEED to try another. */
const seed = Number(process.env.TEST_SEED ?? 20261225);

test(`5,000 calls over 10 servers, with kills and reloads (seed ${seed}): none hangs or repeats, and nothing is left`, {
  timeout: 240_000,
}, async () => {
  const box = sandbox();
  const versions = Array(10).fill(0);
  const servers = () =>
    Object.fromEntries(
      versions.map((version, index) => [
        `s${index}`,
        faulty(`v${version}`, { LOG: box.at("log"), TOOLS: "echo" }),
      ]),
    );
  const { pool } = openPool(servers(), {}, box);
  const tools = await pool.tools();
  const rolls = fc.sample(fc.noBias(fc.nat(999)), { seed, numRuns: 5000 });
  const answered = new Uint8Array(5000);
  const reloads = [];
  const heap = [];
  let [next, kills] = [0, 0];

  async function caller() {
    for (let id = next++; id < 5000; id = next++) {
      if (id % 1000 === 999) heap.push(heapBytes());
      const index = rolls[id] % 10;
      const result = tools[index].call({ id: `#${id}`, message: `m${id}` });
      const { pid } = pool.status()[index];
      if (rolls[id] < 10 && pid && processesWith(box.at("log")).includes(pid))
        kills += Number(process.kill(pid, "SIGKILL"));
      if (rolls[id] >= 994) reloads.push(pool.reload(++versions[index] && servers()));
      const text = textOf(await result);
      answered[id] = Number(text === `m${id}`);
      if (!answered[id]) expect(text).toMatch(/^Outcome unknown/);
    }
  }
  await Promise.all(Array.from({ length: 20 }, caller));
  await Promise.all(reloads);
  await pool.close();

  const ran = linesOf(box.at("log")).filter((line) => line.startsWith("call"));
  const distinct = new Set(ran);
  expect(ran.length).toBe(distinct.size);
  expect(answered.every((isAnswered, id) => !isAnswered || distinct.has(`call #${id}`))).toBe(true);
  expect(answered.filter(Boolean).length).toBeGreaterThan(4500);
  expect([kills > 10, reloads.length > 10, processesWith(box.at("log"))]).toEqual([true, true, []]);
  expect(heap.at(-1) - heap[1]).toBeLessThan(2_000_000);
});
