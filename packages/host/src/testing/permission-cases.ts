// Permission cases: an "ask" decision must use the harness's own approval flow, both for Saddlery's tools and for the
// harness's.
import assert from "node:assert/strict";
import { assertHas, assertSame, type Case, calling, callingShop, countIn } from "./cases.js";
import { callOf, OWN_TOOL } from "./scene.js";

const NO_PAUSE = "pause() must give the saved run. If the harness saves none, say so in `cannot`.";

const approvalCases: Case[] = [
  {
    ability: "approval",
    name: "an approved call runs once, and a refused one never",
    steps: [callingShop("refund", "yes"), callingShop("refund", "no")],
    async check({ send, result, shop, asked }) {
      await send();
      assertSame(asked, ['{"text":"yes"}', '{"text":"no"}'], "The calls put to the user");
      assertSame(shop.calls, ["refund yes"], "The calls that reached the server");
      assertHas(result(1), "refund got yes", "The approved call");
      assert.notEqual(result(2).text, "", "The model must be told of the refusal.");
    },
  },
  {
    ability: "approval",
    name: "of several calls at once, each gets its own answer",
    steps: [
      (request) => [
        callOf(request, "mcp__shop__refund", { text: "no" }),
        callOf(request, "mcp__shop__echo", { text: "free" }),
        callOf(request, "mcp__shop__refund", { text: "yes" }),
      ],
    ],
    async check({ send, result, shop, asked }) {
      await send();
      assertSame(asked.toSorted(), ['{"text":"no"}', '{"text":"yes"}'], "The calls put to the user");
      assertSame(shop.calls.toSorted(), ["echo free", "refund yes"], "The calls that reached the server");
      assertHas(result(3), "refund got yes", "The approved call");
    },
  },
  {
    ability: "approval",
    name: "a call through call_tool is asked about too",
    toolSearch: "call",
    rules: { ask: ["mcp__shop__forecast"] },
    steps: ["no", "yes"].map((text) =>
      calling("call_tool", { name: "mcp__shop__forecast", input: { text } }),
    ),
    async check({ send, shop, asked }) {
      await send();
      assertSame(
        { asked: asked.length, calls: shop.calls },
        { asked: 2, calls: ["forecast yes"] },
        "The calls put to the user, and those that reached the server",
      );
    },
  },
  {
    ability: "approval",
    name: "a denied call is never put to the user",
    rules: { deny: ["mcp__shop__refund"] },
    steps: [callingShop("refund", "yes")],
    async check({ send, result, shop, asked }) {
      await send();
      assertSame(
        { asked, calls: shop.calls },
        { asked: [], calls: [] },
        "The calls put to the user, and those that reached the server",
      );
      assertHas(result(1), "the rule mcp__shop__refund denies it", "The refusal");
    },
  },
];

function restartCase(approved: boolean): Case {
  return {
    ability: "restart",
    name: `a call that waits for approval is ${approved ? "run once" : "refused"} after a restart`,
    toolSearch: "list",
    rules: { ask: ["mcp__shop__forecast"] },
    steps: [calling("search_tools", { query: "weather" }), callingShop("forecast"), callingShop("echo")],
    async check({ agent, restart, shop, result }) {
      const saved = await agent().pause?.("Go.");
      assert.ok(typeof saved === "string", NO_PAUSE);
      assertSame(shop.calls, [], "The calls that reached the server");
      await restart();
      await agent().resume?.(saved, approved);
      assertSame(
        shop.calls,
        approved ? ["forecast it", "echo it"] : ["echo it"],
        "The calls that reached the server",
      );
      assert.equal(result(2).text.includes("forecast got it"), approved);
    },
  };
}

const keptAcrossRestart: Case = {
  ability: "restart",
  name: "an invoked skill and nested instructions are still there after an approval and a restart",
  steps: [calling(OWN_TOOL, { path: "api/routes.txt" }), callingShop("refund")],
  async check({ agent, restart, requests, result }) {
    const saved = await agent().pause?.("/tea three");
    assert.ok(typeof saved === "string", NO_PAUSE);
    await restart();
    await agent().resume?.(saved, true);
    assertHas(result(2), "refund got it", "The approved call");
    for (const text of ["TEA-BODY for three", "API-RULES"])
      assert.equal(countIn(requests.at(-1), text), 1, `The last request must have ${text} once.`);
  },
};

/** `ownName` is the name by which rules know the harness's own tool. */
function ownToolCases(ownName: string): Case[] {
  const opening = (path: string): Case["steps"][number] => calling(OWN_TOOL, { path });
  return [
    {
      ability: "own-tools",
      name: "the harness's own tool lives beside ours, unchanged",
      rules: { deny: [ownName] },
      steps: [opening("a.txt"), callingShop("echo")],
      async check({ send, result, requests, asked, shop }) {
        await send();
        assert.equal(countIn(requests.at(-1), "OWN-DESCRIPTION"), 1, "Its description must arrive.");
        assertSame(
          result(1),
          { callId: "call_1", text: "opened a.txt", isError: false },
          "The result that the model got",
        );
        assertSame(
          { asked, calls: shop.calls },
          { asked: [], calls: ["echo it"] },
          "The calls put to the user, and those that reached the server",
        );
      },
    },
    {
      ability: "own-tools",
      name: "the harness's own tool can be put under the policy",
      guard: true,
      rules: { allow: [`${ownName}(*.md)`], deny: ["Read(vault/**)"] },
      steps: [opening("a.md"), opening("yes.txt"), opening("api/no.txt"), opening("vault/yes.txt")],
      async check({ send, result, requests, asked, opened }) {
        await send();
        assertSame(asked, ['{"path":"yes.txt"}', '{"path":"api/no.txt"}'], "The calls put to the user");
        assertSame(opened, ["a.md", "yes.txt"], "The calls that reached the harness's own tool");
        assertHas(result(4), "the rule Read(vault/**) denies it", "The refusal");
        for (const text of ["API-RULES", "VAULT-RULES"])
          assert.equal(
            countIn(requests.at(-1), text),
            0,
            "A call that did not run must bring no instructions.",
          );
      },
    },
  ];
}

export const permissionCases = (ownName: string): Case[] => [
  ...approvalCases,
  restartCase(true),
  restartCase(false),
  keptAcrossRestart,
  ...ownToolCases(ownName),
];
