import { describe, expect, test, vi } from "vitest";
import { freePort, linesOf, officialServer, openPool, realServer, runHttpServer, sandbox } from "#testing";

describe.each([
  ["legacy", "stdio", []],
  ["modern", "stdio", ["modern-only"]],
  ["modern", "http", ["modern-only"]],
  ["modern", "http", []],
])("a %s server over %s %j", (protocol, transport, flags) => {
  async function open(options, ...moreFlags) {
    const box = sandbox();
    const env = { LOG: box.at("log") };
    const args = [officialServer(), transport, ...flags, ...moreFlags];
    const port = await freePort();
    const restart = async () => transport === "http" && runHttpServer(args, port, env);
    await restart();
    const config =
      transport === "http"
        ? { url: `http://127.0.0.1:${port}/mcp` }
        : { command: process.execPath, args, env };
    return { ...openPool({ s: config }, options, box), restart, log: () => linesOf(env.LOG) };
  }

  test("starts once, and gives its tools, instructions, resources and prompts", async () => {
    const { pool, call, names, log } = await open();
    expect(await call("s__echo", { message: "hi" })).toBe("hi");
    expect([pool.status(), log()]).toMatchObject([
      [{ state: "ready", protocol, transport, toolCount: 10 }],
      ["start"],
    ]);
    expect((await names()).slice(5)).toEqual([
      "s__list_resources",
      "s__list_resource_templates",
      "s__read_resource",
      "s__list_prompts",
      "s__get_prompt",
    ]);
    expect(pool.instructions()).toEqual([{ server: "s", text: "Be gentle." }]);
    expect(JSON.parse(await call("s__list_resources")).resources).toHaveLength(50);
    expect([await call("s__list_resource_templates"), await call("s__list_prompts")]).toEqual([
      expect.stringContaining("note://any/{id}"),
      expect.stringContaining('"who"'),
    ]);
    const read = (await pool.tools()).find(({ origin }) => origin.tool === "read_resource");
    expect(await read.call({ uri: "note://any/7" })).toMatchObject({
      content: [{ resource: { text: "at note://any/7" } }],
    });
    expect(await call("s__get_prompt", { name: "greet", arguments: { who: "you" } })).toBe(
      "[user]\nHello you\n[assistant]\nHello you",
    );
    expect(await read.call({ uri: "note://none" })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("failed") }],
    });
  });

  test("passes on list changes, progress, cancellation, roots and questions", async () => {
    const onElicit = vi.fn(async () => ({ action: "accept", content: { kind: "green" } }));
    const { pool, call, names, log } = await open({ roots: ["kitchen"], onElicit });
    await pool.settled();
    const changed = new Promise((resolve) => pool.subscribe(resolve));
    await call("s__grow");
    await changed;
    expect(await names()).toContain("s__extra");

    expect(await call("s__ask")).toBe("2 green in kitchen");
    expect(onElicit.mock.calls).toMatchObject([[{ server: "s", message: "Which?" }, {}]]);

    const controller = new AbortController();
    await expect(
      call(
        "s__wait",
        {},
        { signal: controller.signal, onProgress: (progress) => controller.abort(progress) },
      ),
    ).rejects.toEqual({ progress: 1, total: 2 });
    await expect.poll(log).toContain("cancelled");
  });

  test("with skills, it is listed anew when its resources change", async () => {
    let listings = 0;
    const aroundRequest = ({ method }, send) => {
      if (method === "tools/list") listings++;
      return send();
    };
    const { call } = await open({ aroundRequest }, "skills");
    await call("s__grow");
    await expect.poll(() => listings).toBe(2);
  });

  test("a crash is an unknown outcome, never repeated, and the next call reconnects", async () => {
    const { call, log, restart } = await open();
    expect(await call("s__crash")).toMatch(/^Outcome unknown/);
    await restart();
    expect([await call("s__echo", { message: "back" }), log()]).toEqual([
      "back",
      ["start", "crash", "start"],
    ]);
  });
});

test.each([
  ["stdio", "stdio", ""],
  ["http", "streamableHttp", "/mcp"],
  ["sse", "sse", "/sse"],
])("server-everything works over %s, and after a restart", async (transport, mode, path) => {
  const args = [realServer("everything"), mode];
  const port = await freePort();
  const stop = path && (await runHttpServer(args, port));
  const { pool, call } = openPool({
    e: path
      ? { url: `http://127.0.0.1:${port}${path}`, transport: transport === "sse" ? transport : undefined }
      : { command: "node", args },
  });
  expect(await call("e__echo", { message: "hi" })).toBe("Echo: hi");
  expect(await call("e__get-tiny-image")).toContain("<image>");
  const steps = [];
  await call(
    "e__trigger-long-running-operation",
    { duration: 0.2, steps: 2 },
    { onProgress: ({ progress }) => steps.push(progress) },
  );
  expect([steps[0], pool.status()[0].transport, pool.diagnostics()]).toEqual([1, transport, []]);
  if (stop) {
    await stop();
    await runHttpServer(args, port);
  } else {
    process.kill(pool.status()[0].pid, "SIGKILL");
    await expect.poll(() => pool.status()[0].error).toContain("SIGKILL");
  }
  expect(await call("e__echo", { message: "again" })).toBe("Echo: again");
});
