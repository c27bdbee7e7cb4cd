import { textResult } from "@saddlery/contracts";
import { createPolicy, createRegistry } from "@saddlery/tool-registry";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { connectOverFetch, modernRequest, textOf } from "#testing";
import { createFetchHandler } from "../index.js";

const byToken = (request) => request.headers.get("authorization") ?? undefined;

function serve(options = {}, registryOptions = {}) {
  const ran = [];
  const tools = ["pay", "asked", "denied", "free"].map((name) => ({
    name,
    description: name,
    inputSchema: { type: "object" },
    async call(input) {
      ran.push([name, input]);
      return textResult("ran");
    },
  }));
  const policy = createPolicy({ allow: ["free"], ask: ["asked"], deny: ["denied"] });
  const open = () => ({ registry: createRegistry({ tools, policy, ...registryOptions }) });
  const handler = createFetchHandler(open, options);
  onTestFinished(() => handler.close());
  return { handler, ran };
}

describe.each(["legacy", "modern"])("a %s client", (era) => {
  test("is asked at each call, sees the whole input, and an approved tool runs once", async () => {
    const { handler, ran } = serve();
    const onElicit = vi.fn(() => ({ action: "accept", content: {} }));
    const { call } = await connectOverFetch(handler, era, { onElicit });
    const input = { note: `${"long ".repeat(100)}END\u202e\u3164` };
    expect(textOf(await call("pay", input))).toBe("ran");
    expect(ran).toEqual([["pay", input]]);
    expect(onElicit.mock.calls[0][0].message).toMatch(/^Run pay .*END\\u202e\\u3164/s);
    await call("pay", input);
    expect(onElicit).toHaveBeenCalledTimes(2);
  });

  test.each([
    [{ action: "decline" }, "the user declined"],
    [{ action: "accept", content: { allow: false } }, "the user declined"],
    [{ action: "cancel" }, "was cancelled. To run it unasked, the user can add the allow rule pay"],
  ])("that answers %j runs nothing", async (answer, reason) => {
    const { handler, ran } = serve();
    const { call } = await connectOverFetch(handler, era, { onElicit: () => answer });
    expect(await call("pay")).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(reason) }],
    });
    expect(ran).toEqual([]);
  });

  test("is not asked about what is denied or allowed", async () => {
    const { handler, ran } = serve();
    const onElicit = vi.fn(() => ({ action: "accept" }));
    const { call } = await connectOverFetch(handler, era, { onElicit });
    expect((await call("denied")).isError).toBe(true);
    await call("free");
    expect(ran).toEqual([["free", {}]]);
    expect(onElicit).not.toHaveBeenCalled();
  });

  test("that cannot ask is told what would let the tool run", async () => {
    const { handler, ran } = serve({ howToAllow: (tool) => `Tick ${tool} in the settings.` });
    const { call } = await connectOverFetch(handler, era);
    expect(textOf(await call("pay"))).toContain("cannot ask its user. Tick pay in the settings.");
    expect(textOf(await call("asked"))).toContain("remove the ask rule asked");
    expect(ran).toEqual([]);
  });
});

test("with askClient off, the registry's consent is asked", async () => {
  const consent = { name: "test", ask: () => "allow-once" };
  const { handler } = serve({ askClient: false }, { consent });
  const { call } = await connectOverFetch(handler, "legacy", { onElicit: () => ({ action: "decline" }) });
  expect(textOf(await call("pay"))).toBe("ran");
});

test("an approval is good once, for its own call, from its own client, and for ten minutes", async () => {
  const { handler, ran } = serve({ identify: byToken });
  const send = async (params, authorization = "ann") => {
    const request = modernRequest("tools/call", { name: "pay", ...params }, { authorization });
    return (await (await handler.fetch(request)).json()).result;
  };
  const input = { to: "bob", sum: 1 };
  const approval = async () => ({
    arguments: input,
    requestState: (await send({ arguments: input })).requestState,
    inputResponses: { approval: { action: "accept" } },
  });
  const askedAnew = { resultType: "input_required" };

  expect(await send({ ...(await approval()), requestState: undefined })).toMatchObject(askedAnew);
  expect(await send({ ...(await approval()), requestState: "made-up" })).toMatchObject(askedAnew);
  expect(await send({ ...(await approval()), arguments: { ...input, sum: 999 } })).toMatchObject(askedAnew);
  expect(await send({ ...(await approval()), name: "asked" })).toMatchObject(askedAnew);
  expect(await send({ ...(await approval()), name: "denied" })).toMatchObject({ isError: true });
  expect(await send({ ...(await approval()), inputResponses: {} })).toMatchObject({ isError: true });
  expect(await send(await approval(), "eve")).toMatchObject(askedAnew);
  const old = await approval();
  const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 11 * 60_000);
  onTestFinished(() => clock.mockRestore());
  expect(await send(old)).toMatchObject(askedAnew);
  expect(ran).toEqual([]);

  const good = { ...(await approval()), arguments: { sum: 1, to: "bob" } };
  const twice = await Promise.all([send(good), send(good)]);
  expect(twice.map(({ resultType }) => resultType).sort()).toEqual(["complete", "input_required"]);
  expect(ran).toEqual([["pay", input]]);
});
