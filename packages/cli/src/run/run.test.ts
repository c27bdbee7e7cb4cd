import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { commandScript, realServer, saddlery, sandbox, serveHttp, skillFile } from "#testing";

const usage = { input_tokens: 1, output_tokens: 1 };

/** Each provider's answer to one step, which is a text or a tool's name and input: whole, and as events. */
const WIRE = {
  anthropic(step, id) {
    const isText = typeof step === "string";
    const block = isText
      ? { type: "text", text: step }
      : { type: "tool_use", id, name: step[0], input: step[1] };
    const message = {
      type: "message",
      id,
      role: "assistant",
      model: "m",
      content: [block],
      stop_reason: isText ? "end_turn" : "tool_use",
      usage,
    };
    const events = [
      { type: "message_start", message: { ...message, content: [], stop_reason: null } },
      {
        type: "content_block_start",
        index: 0,
        content_block: isText ? { ...block, text: "" } : { ...block, input: {} },
      },
      {
        type: "content_block_delta",
        index: 0,
        delta: isText
          ? { type: "text_delta", text: step }
          : { type: "input_json_delta", partial_json: JSON.stringify(step[1]) },
      },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: message.stop_reason }, usage },
      { type: "message_stop" },
    ];
    return [
      message,
      events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""),
    ];
  },
  openai(step, id) {
    const isText = typeof step === "string";
    const message = {
      role: "assistant",
      ...(isText
        ? { content: step }
        : {
            tool_calls: [
              {
                index: 0,
                id,
                type: "function",
                function: { name: step[0], arguments: JSON.stringify(step[1]) },
              },
            ],
          }),
    };
    const end = { index: 0, finish_reason: isText ? "stop" : "tool_calls" };
    const chunks = [
      { index: 0, delta: message },
      { ...end, delta: {} },
    ].map((choice) => JSON.stringify({ id, choices: [choice] }));
    return [
      { id, choices: [{ ...end, message }] },
      [...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`).join(""),
    ];
  },
  responses(step, id) {
    const call = { id, call_id: `call_${id}`, status: "completed" };
    const [name, input] = step;
    let item = { ...call, type: "function_call", name, arguments: JSON.stringify(input) };
    if (name === "search_tools")
      item = { ...call, type: "tool_search_call", execution: "client", arguments: input };
    if (typeof step === "string") item = { type: "message", id };
    const events = [
      { type: "response.created", response: { id, created_at: 1, model: "m" } },
      { type: "response.output_item.added", output_index: 0, item },
      ...(typeof step === "string" ? [{ type: "response.output_text.delta", item_id: id, delta: step }] : []),
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { usage } },
    ];
    return [undefined, events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("")];
  },
};

async function runWith(provider, files, args, input, script) {
  const box = sandbox(files, "repo", { [`${provider.toUpperCase()}_API_KEY`]: "key" });
  const requests = [];
  const origin = await serveHttp(({ url }, response, body) => {
    const request = JSON.parse(body);
    requests.push({
      ...request,
      url,
      body,
      tools: request.tools?.map((tool) => (tool.function ?? tool).name),
    });
    const [whole, events] = WIRE[url.endsWith("/responses") ? "responses" : provider](
      script.shift(),
      `id${requests.length}`,
    );
    response
      .writeHead(200, { "content-type": request.stream ? "text/event-stream" : "application/json" })
      .end(request.stream ? events : JSON.stringify(whole));
  });
  const child = spawn(
    process.execPath,
    [commandScript, "run", "--model", `${provider}/main`, "--base-url", `${origin}/v1`, ...args],
    { cwd: box.workspace.cwd, env: box.workspace.env },
  );
  child.stdin.end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  expect([status, script], stderr).toEqual([0, []]);
  return {
    ...box,
    requests,
    stdout,
    stderr,
    holding: (word) => requests.map(({ body }) => Number(body.includes(word))).join(""),
  };
}

describe.each(["anthropic", "openai"])("%s", (provider) => {
  const run = (...args) => runWith(provider, ...args);

  test("a body lasts for its turn and a pinned skill for all; rules follow a read; a server answers; a denied call never runs", async () => {
    const files = {
      "repo/skills/tea/SKILL.md": skillFile("tea", "TEA-BODY"),
      "repo/skills/style/SKILL.md": skillFile("style", "PINNED-BODY"),
      "repo/api/AGENTS.md": "NESTED-RULE",
      "repo/api/a.ts": "code",
      "repo/.mcp.json": JSON.stringify({
        mcpServers: { e: { command: "node", args: [realServer("everything")] } },
      }),
    };
    const script = [
      ["skill", { name: "tea" }],
      "One.",
      ["read", { path: "api/a.ts" }],
      ["mcp__e__get-sum", { a: 20, b: 22 }],
      ["bash", { command: "echo $((6*7))x; touch made" }],
      ["bash", { command: "echo ran-$0" }],
      "Two.",
    ];
    const { holding, stdout, at, requests } = await run(
      files,
      ["--skill", "style", "--trust", "--allow", "mcp__e", "--allow", "bash(echo *)"],
      "first\nsecond\n",
      script,
    );
    expect(
      ["TEA-BODY", "PINNED-BODY", "NESTED-RULE", "is 42", "was not run", "ran-bash"].map(holding),
    ).toEqual(["0100000", "1111111", "0001111", "0000111", "0000011", "0000001"]);
    expect([stdout, existsSync(at("repo/made")), requests[0].url]).toEqual([
      "One.\nTwo.\n",
      false,
      provider === "openai" ? "/v1/chat/completions" : "/v1/messages",
    ]);
  });

  test("a fork has only its allowed tools and its own model, and the parent only its answer", async () => {
    const files = {
      "repo/skills/scout/SKILL.md": skillFile(
        "scout",
        "SCOUT-BODY",
        "context: fork\nmodel: small\nallowed-tools: read",
      ),
    };
    const { requests, holding } = await run(files, ["go"], "", [
      ["skill", { name: "scout" }],
      "FOUND",
      "Done.",
    ]);
    expect([
      requests.map(({ model }) => model),
      requests[1].tools,
      holding("SCOUT-BODY"),
      holding("FOUND"),
    ]).toEqual([["main", "small", "main"], ["read"], "010", "001"]);
  });

  test("automatic selection is corrected twice, then falls back", async () => {
    const files = {
      "repo/skills/tea/SKILL.md": skillFile("tea"),
      "repo/.claude/agents/cook.md": "ROLE-PROMPT",
      "repo/.saddlery/settings.json": '{"automation":{"skills":"auto"}}',
    };
    const { requests, stderr, holding } = await run(files, ["--role", "cook", "go"], "", [
      "Hm.",
      "Hm.",
      "Hm.",
      "Done.",
    ]);
    expect([holding("Reply again"), requests[3].tools, stderr]).toEqual([
      "0110",
      ["read", "bash"],
      expect.stringContaining("selection-fell-back"),
    ]);
  });

  test("with no key it says which variable to set", async () => {
    expect(await saddlery(sandbox().workspace, "run", "--model", `${provider}/m`, "hi")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`Set ${provider.toUpperCase()}_API_KEY`),
    });
  });
});

test.each([
  ["openai", "call", "Best match first"],
  ["anthropic", "call", "Best match first"],
  ["anthropic", "anthropic", '{"type":"tool_reference","tool_name":"mcp__e__get-sum"}'],
  ["openai", "openai", '"type":"tool_search_output"'],
])("with %s and --tool-search %s, each request begins with the one before", async (provider, mode, found) => {
  const files = {
    "repo/skills/tea/SKILL.md": skillFile("tea", "TEA-BODY"),
    "repo/.mcp.json": JSON.stringify({
      mcpServers: { e: { command: "node", args: [realServer("everything")] } },
    }),
  };
  const sum = (a) =>
    mode === "call"
      ? ["call_tool", { name: "mcp__e__get-sum", input: { a, b: 2 } }]
      : ["mcp__e__get-sum", { a, b: 2 }];
  const script = [
    ["skill", { name: "tea" }],
    ["search_tools", { query: "sum" }],
    sum(40),
    "One.",
    sum(50),
    "Two.",
  ];
  const args = ["--tool-search", mode, "--trust", "--allow", "mcp__e"];
  const { requests, holding, stdout, stderr } = await runWith(
    provider,
    files,
    args,
    "first\nsecond\n",
    script,
  );
  expect(["TEA-BODY", found, "is 42", "is 52"].map(holding)).toEqual([
    "011111",
    "001111",
    "000111",
    "000001",
  ]);
  expect(stdout).toBe("One.\nTwo.\n");
  expect(stderr).toContain("> mcp__e__get-sum");
  const prefixes = requests.map(({ body }) => {
    const { tools, system, messages, input } = JSON.parse(body);
    return [tools, system, ...(messages ?? input)].map((part) => JSON.stringify(part)).join();
  });
  for (const [at, prefix] of prefixes.slice(0, -1).entries())
    expect(prefixes[at + 1].slice(0, prefix.length)).toBe(prefix);
  expect(holding('"cache_control"')).toBe(provider === "anthropic" ? "111111" : "000000");
});

test("a provider's own search is refused with another provider's model", async () => {
  const args = ["run", "--model", "openai/m", "--tool-search", "anthropic", "hi"];
  expect(await saddlery(sandbox().workspace, ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Use --tool-search call"),
  });
});
