import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { bundledProgram, codes, faulty, linesOf, openPool, processesWith, sandbox, textOf } from "#testing";

/** A pool of one server, `s`, whose log and processes can be seen. */
function single(faults, config = {}, options = {}) {
  const box = sandbox();
  const server = { ...faulty(faults, { LOG: box.at("log") }), ...config };
  return {
    ...openPool({ s: server }, options, box),
    server,
    log: () => linesOf(box.at("log")),
    alive: () => processesWith(box.at("log")),
  };
}
const isRunning = (pid) => processesWith("faulty.mjs").includes(Number(pid));

describe("starting", () => {
  test("healthy tools are usable while one server hangs and another is missing, and a late one announces itself", async () => {
    const { pool, call, names } = openPool(
      {
        late: faulty("late", { TOOLS: "a" }),
        silent: faulty("silent"),
        gone: { command: "no-such-command" },
        bad: {},
        ok: faulty("junk", { TOOLS: "echo" }),
      },
      { graceMs: 0 },
    );
    const changed = vi.fn();
    pool.view(["late"]).subscribe(changed);
    await expect.poll(names).toEqual(["late__a", "ok__echo"]);
    expect([await call("ok__echo", { message: "hi" }), changed.mock.calls.length]).toEqual(["hi", 1]);
    expect(pool.status()).toMatchObject([
      { state: "ready" },
      { state: "starting" },
      { state: "failed", error: 'the command "no-such-command" was not found.' },
      { state: "failed", error: 'it needs a "command" or a "url".' },
      { state: "ready" },
    ]);
  });

  test("a required server's failure is an error, with its status and stderr", async () => {
    await expect(single("dies", { required: true }, { graceMs: 0 }).pool.tools()).rejects.toMatchObject({
      code: "server-required",
      message: expect.stringMatching(/status 3.*\ncannot log in/),
    });
  });

  test("progress cannot extend the deadline, and each stuck child is gone before the next starts", async () => {
    const { pool, server, alive, log } = single("stuck stubborn", { startupTimeoutMs: 200 });
    let most = 0;
    const watch = setInterval(() => {
      most = Math.max(most, alive().length);
    }, 100);
    await pool.settled();
    for (let attempt = 1; attempt < 5; attempt++) await pool.reload({ s: server });
    expect(pool.status()[0].error).toContain("200 ms");
    await pool.close();
    clearInterval(watch);
    expect([most, alive(), log().length > 1]).toEqual([1, [], true]);
  });

  test.each(["touchy", "chatty", "junk"])("a %s server works, and is started once", async (fault) => {
    const { call, log } = single(fault);
    expect([
      await call("s__chatter"),
      await call("s__count"),
      log().filter((line) => line.startsWith("start")).length,
    ]).toEqual(["done", "1", 1]);
  });

  test("a lazy pool starts only what a view asks for, and views share one process", async () => {
    const { pool } = openPool({ a: faulty(), b: faulty() }, { lazy: true });
    const pidIn = async (view) =>
      textOf(await (await view.tools()).find(({ origin }) => origin.tool === "pid").call({}));
    expect(await pidIn(pool.view(["a"]))).toBe(await pidIn(pool.view(["a", "gone"])));
    expect(pool.status().map(({ state }) => state)).toEqual(["ready", "idle"]);
    expect((await pool.view(["a"]).tools()).every(({ origin }) => origin.server === "a")).toBe(true);
  });

  test("a view takes `allow`, where none means every server and an empty list none", () => {
    const { pool } = openPool({ a: faulty(), b: faulty() }, { lazy: true });
    const namesIn = (options) =>
      pool
        .view(options)
        .status()
        .map(({ name }) => name);
    expect(namesIn({ allow: ["b"] })).toEqual(["b"]);
    expect(namesIn({ allow: [] })).toEqual([]);
    expect(namesIn()).toEqual(["a", "b"]);
  });

  test.each([[{ deny: ["a"] }], [{ servers: ["a"] }], [{ allow: "ab" }], [new Set(["a"])], ["a"], [null]])(
    "a view refuses %o, and does not take it for every server",
    (selection) => {
      const { pool } = openPool({ a: faulty(), b: faulty() }, { lazy: true });
      expect(() => pool.view(selection)).toThrow(expect.objectContaining({ code: "option-invalid" }));
    },
  );

  test.each([Number.POSITIVE_INFINITY, Number.MAX_SAFE_INTEGER])(
    "with an idleMs and a graceMs of %d, a server is awaited and stays",
    async (ms) => {
      const { pool } = single("", {}, { idleMs: ms, graceMs: ms });
      expect(await pool.tools()).not.toEqual([]);
      await sleep(20);
      expect(pool.status()[0].state).toBe("ready");
    },
  );

  test("an idle server stops, and ten calls at once start one process", async () => {
    const { pool, call, alive } = single("", {}, { idleMs: 50 });
    await expect.poll(() => [pool.status()[0].state, alive()]).toEqual(["idle", []]);
    expect(await Promise.all(Array.from({ length: 10 }, () => call("s__count")))).toEqual([
      "1",
      "2",
      "3",
      "4",
      "5",
      "6",
      "7",
      "8",
      "9",
      "10",
    ]);
  });
});

describe("calls", () => {
  test("progress keeps a call alive, up to a total limit, and silence does not", async () => {
    const { call, log } = single("", { timeoutMs: 600, totalTimeoutMs: 2500 });
    const results = await Promise.all(
      [{ ms: 1200, every: 50 }, { ms: 9000, every: 50 }, { ms: 9000 }].map((input) => call("s__slow", input)),
    );
    expect(results).toEqual(
      [/^done/, /^Outcome unknown.*totalTimeoutMs/, /^Outcome unknown.*\(timeoutMs/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
    );
    await expect.poll(() => log().filter((line) => line === "cancelled").length).toBe(2);
  });

  test("aborting a shared signal cancels no finished call", async () => {
    const { call, log } = single("");
    const controller = new AbortController();
    for (let index = 0; index < 12; index++) await call("s__count", {}, { signal: controller.signal });
    controller.abort();
    await call("s__count");
    expect(log()).not.toContain("cancelled");
  });

  test("a message over 10 MiB arrives, and one over the limit is named", async () => {
    const { call } = single("", {}, { maxMessageBytes: 12_000_000 });
    expect((await call("s__big", { size: 11_000_000 })).length).toBe(11_000_000);
    expect(await call("s__big", { size: 12_000_000 })).toContain("maxMessageBytes");
    expect(await call("s__count")).toBe("1");
  });

  test("a server that keeps crashing is backed off", async () => {
    const { call, log } = single("");
    let last = "";
    for (let attempt = 0; attempt < 9 && !last.includes("tried again"); attempt++)
      last = await call("s__crash");
    expect([last, log().filter((line) => line.startsWith("start")).length]).toEqual([
      expect.stringMatching(/tried again in \d s/),
      7,
    ]);
  });
});

describe("reload", () => {
  test("restarts only what changed, lets a running call finish, and routes old tools to the new server", async () => {
    const { pool, call } = openPool({ a: faulty(), b: faulty(), c: faulty() });
    const [a, b, c] = await Promise.all(["a", "b", "c"].map((name) => call(`${name}__pid`)));
    const held = (await pool.tools()).filter(({ origin }) => origin.tool === "pid");
    let running = null;
    await new Promise((onProgress) => {
      running = call("b__slow", { ms: 600, every: 20 }, { onProgress });
    });
    await pool.reload({ a: faulty(), b: faulty("changed") });
    expect([await running, isRunning(c)]).toEqual([`done in ${b}`, false]);
    expect(await Promise.all(held.map(async (tool) => textOf(await tool.call({}))))).toEqual([
      a,
      String(pool.status()[1].pid),
      expect.stringContaining("no longer available"),
    ]);
    await expect.poll(() => isRunning(b)).toBe(false);
  });

  test("removing a server while it connects leaves nothing", async () => {
    const { pool, alive, log } = single("silent stubborn");
    await expect.poll(log).toHaveLength(1);
    await pool.reload({});
    expect([alive(), pool.status()]).toEqual([[], []]);
  });
});

describe("closing", () => {
  const wrapped = (LOG) => ({
    command: "sh",
    args: ["-c", `node ${faulty("stubborn daemon").args.join(" ")}; true`],
    env: { LOG },
  });

  test("ends a wrapper, its stubborn server, and what that moved to a session of its own", async () => {
    const box = sandbox();
    const listeners = process.listenerCount("exit") + process.listenerCount("SIGINT");
    const { pool, call } = openPool({ s: wrapped(box.at("log")) }, {}, box);
    await pool.settled();
    const running = call("s__slow", { ms: 60_000 });
    expect(processesWith(box.at("log"))).toHaveLength(3);
    await expect.poll(() => linesOf(box.at("log"))).toContain("call slow");
    await Promise.all([pool.close(), pool.close()]);
    expect([processesWith(box.at("log")), await pool.tools(), await running]).toEqual([
      [],
      [],
      expect.stringMatching(/^Outcome unknown/),
    ]);
    expect(process.listenerCount("exit") + process.listenerCount("SIGINT")).toBe(listeners);
  });

  test("servers that stop together are all gone, with what they started", async () => {
    const box = sandbox();
    const { pool } = openPool(
      Object.fromEntries([1, 2, 3, 4].map((n) => [`s${n}`, wrapped(box.at("log"))])),
      {},
      box,
    );
    await pool.settled();
    expect(processesWith(box.at("log"))).toHaveLength(12);
    await pool.close();
    expect(processesWith(box.at("log"))).toEqual([]);
  });

  test("closing at once starts nothing", async () => {
    const { pool, alive } = single("stubborn");
    await pool.close();
    await pool.settled();
    expect([alive(), codes(pool.diagnostics())]).toEqual([[], []]);
  });

  test.each([
    ["exit", [0, null]],
    ["throw", [1, null]],
    ["interrupt", [null, "SIGINT"]],
  ])("a host that ends by %s takes the tree with it", async (ending, outcome) => {
    const { workspace, at } = sandbox();
    const options = JSON.stringify({
      servers: { s: wrapped(at("log")) },
      handleSignals: ending === "interrupt",
    });
    const host = spawn(process.execPath, [bundledProgram("pool-host"), options, ending], {
      env: workspace.env,
      stdio: "ignore",
    });
    expect(await once(host, "exit")).toEqual(outcome);
    expect(linesOf(at("log"))).toHaveLength(1);
    await expect.poll(() => processesWith(at("log"))).toEqual([]);
  });
});
