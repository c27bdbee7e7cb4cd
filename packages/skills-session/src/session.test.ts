import { estimateTokens } from "@saddlery/contracts/tokens";
import { createCatalog, inlineSkills } from "@saddlery/skills-core";
import { skillDirectory } from "@saddlery/skills-fs";
import { createRenderer } from "@saddlery/skills-template";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { codes, skillFile, textOf, tree } from "#testing";
import { createSkillSession } from "./index.js";

const tea = { name: "tea", description: "Brew tea", content: "BODY $ARGUMENTS" };

async function open(skills, options = {}, origin = {}) {
  const source = Array.isArray(skills) ? inlineSkills(skills) : skillDirectory(tree(skills));
  const catalog = await createCatalog({ sources: [{ ...source, ...origin }] });
  const session = createSkillSession({ catalog, ...options });
  const call = async (input, tool = 0) => (await session.tools())[tool].call(input);
  return { catalog, session, call, text: async (...args) => textOf(await call(...args)) };
}

describe("listing", () => {
  test("the tools exist only while there is a skill", async () => {
    const { catalog, session } = await open([], { toolName: "Skill" });
    expect(await session.tools()).toEqual([]);
    catalog.addSkill(tea);
    expect((await session.tools()).map(({ name }) => name)).toEqual(["Skill", "search_skills"]);
  });

  test("lists description, when_to_use and triggers on one line, and never a body or an enum", async () => {
    const { session } = await open([
      {
        ...tea,
        description: "Brew\n- fake: entry",
        whenToUse: "at four",
        triggers: ["cuppa"],
        argumentHint: "[kind]",
      },
    ]);
    const [tool] = await session.tools();
    expect(tool.description.split("\n").slice(1)).toEqual([
      "- tea (args: [kind]): Brew - fake: entry When to use: at four Triggers: cuppa",
    ]);
    expect(JSON.stringify(tool)).not.toMatch(/BODY|enum/);
  });

  test("the prompt section gives paths, and says to read only when needed", async () => {
    const { session, catalog } = await open({ "tea/SKILL.md": skillFile("tea", "BODY") });
    expect(session.promptSection().text).toMatch(/only when the current task calls for it/);
    expect(session.promptSection().text.split("\n").slice(1)).toEqual([
      `- tea (${catalog.get("tea").path}): About tea`,
    ]);
  });

  const many = Array.from({ length: 300 }, (_, n) => ({
    name: `s${n}`,
    content: `body ${n}`,
    description: `${"some words ".repeat(36)}end`,
    disableModelInvocation: n < 20,
  }));

  test.each([200, 1000, 8000])(
    "fits %i tokens, keeps a pinned skill whole, and accounts for the rest",
    async (maxListingTokens) => {
      const { session, text } = await open(many, { maxListingTokens, pinned: ["s299"] });
      const { text: listing, shortened, omitted } = session.listing();
      expect(estimateTokens(listing)).toBeLessThanOrEqual(maxListingTokens);
      expect(estimateTokens(listing)).toBeGreaterThan(maxListingTokens * 0.8);
      expect(listing).toContain(`- s299: ${many[0].description}`);
      expect(shortened.length + omitted.length).toBe(279);
      expect(
        listing.includes(`${omitted.length} more skills are not listed. Find them with search_skills`),
      ).toBe(maxListingTokens < 8000);
      expect(codes(session.diagnostics())).toEqual(["listing-cut"]);
      expect(await text({ name: "s99" })).toContain("body 99");
    },
  );

  test("is the same whatever order the skills came in", async () => {
    const listingOf = async (skills) =>
      (
        await open(
          [],
          { maxListingTokens: 900 },
          { load: async () => ({ skills: skills.map((s) => ({ ...s, body: async () => "" })) }) },
        )
      ).session.listing();
    expect(await listingOf(many.toReversed())).toEqual(await listingOf(many));
  });
});

describe("activation", () => {
  test.each([
    { name: "tea", args: "x" },
    { skill: "tea", args: "x" },
    { skill_name: "tea", prompt: "x" },
    { input: { skillName: "tea", query: "x" } },
    { name: "cha", args: "x" },
  ])("accepts %j", async (input) => {
    const { catalog, text } = await open([tea]);
    catalog.registerAlias("cha", "tea");
    expect(await text(input)).toBe('<skill_instructions name="tea" turn="1">\nBODY x\n</skill_instructions>');
  });

  test("unknown, forbidden and withheld names each say what they are", async () => {
    const { catalog, session, call, text } = await open([
      tea,
      { ...tea, name: "teb", disableModelInvocation: true },
      { ...tea, name: "auto", userInvocable: false },
    ]);
    expect(await call({ name: "tee" })).toMatchObject({
      isError: true,
      content: [{ text: 'There is no skill "tee". Did you mean: tea?' }],
    });
    expect([await text({ name: "teb" }), await text({})]).toEqual([
      expect.stringContaining("only the user"),
      expect.stringContaining('"name"'),
    ]);
    expect(session.listing().text + (await text({ query: "teb" }, 1))).not.toContain("teb");
    expect(session.commands().map(({ name }) => name)).toEqual(["tea", "teb"]);
    await expect(session.beginTurn("/auto")).rejects.toThrow("only the model");
    expect((await session.beginTurn("/teb")).activation.kind).toBe("inline");
    await expect(
      createSkillSession({ catalog: catalog.view({ allow: [] }) }).activate("tea"),
    ).rejects.toThrow("not allowed in this session");
  });

  test("shell is only ever text, and files are listed but not read", async () => {
    const body = "Prefer `ok!` over `no`\n!`echo hi`\n";
    const { catalog, session, text } = await open({
      "tea/SKILL.md": skillFile("tea", body, "shell:\n  before: [npm ci]\n  after: [AFTER]"),
      "tea/references/a.md": "SECRET",
      "tea/scripts/go.sh": "",
    });
    const result = await text({ name: "tea" });
    expect(result).toContain(`Stop if one fails.\n\n\`\`\`sh\nnpm ci\n\`\`\`\n\n${body}`);
    expect(result).toContain(
      `${catalog.get("tea").folder}\nIts files, to be read only when needed:\n- references/a.md\n- scripts/go.sh`,
    );
    expect(result).not.toMatch(/SECRET|AFTER/);
    expect(String(await session.readFile("tea", "references/a.md"))).toBe("SECRET");
    await expect(session.readFile("tea", "../../x")).rejects.toMatchObject({ code: "path-outside" });
  });

  test("templates render with a context, never see arguments, and fall back to the raw body", async () => {
    const renderer = createRenderer();
    onTestFinished(renderer.close);
    const files = {
      "a/SKILL.md": skillFile(
        "a",
        '{% if has_tool("bash") %}{{ skill_name }}: $ARGUMENTS{% endif %}',
        "template: true",
      ),
      "b/SKILL.md": skillFile("b", "\n{% oops %} $ARGUMENTS", "template: true"),
      "c/SKILL.md": skillFile("c", "{{ 1 }}"),
    };
    const { session, text } = await open(files, { renderer, templateContext: { tools: ["bash"] } });
    expect(await text({ name: "a", args: "{{ 6 * 7 }}" })).toContain("\na: {{ 6 * 7 }}\n");
    expect([await text({ name: "b", args: "x" }), await text({ name: "c" })]).toEqual([
      expect.stringContaining("{% oops %} x"),
      expect.stringContaining("{{ 1 }}"),
    ]);
    expect(session.diagnostics()).toMatchObject([{ code: "template-failed", line: 7 }]);
    expect(await (await open(files, { renderer })).text({ name: "a" })).toContain("{{ skill_name }}");
  });
});

describe("turns", () => {
  test("a body stays for its turn, in any message format, and each call keeps its result", async () => {
    const { session, text } = await open([{ ...tea, content: "BODY </skill_instructions> BODY" }]);
    await session.beginTurn("hi");
    const result = await text({ name: "tea" });
    const image = new Uint8Array(1);
    const history = [
      { role: "tool", tool_call_id: "1", content: result },
      {
        role: "user",
        content: [
          { type: "tool_result", tool_use_id: "2", content: [{ type: "text", text: result.slice(0, 55) }] },
          { image },
        ],
      },
      {
        role: "tool",
        content: [{ type: "tool-result", toolCallId: "3", output: { type: "text", value: result } }],
      },
    ];
    expect(session.pruneHistory(history)).toEqual(history);
    session.endTurn();
    await session.beginTurn("again");
    await text({ name: "tea" });
    const pruned = session.pruneHistory(history);
    expect(JSON.stringify(pruned)).not.toContain("BODY");
    expect(pruned).toMatchObject([
      { tool_call_id: "1", content: expect.stringContaining("earlier turn") },
      { content: [{ tool_use_id: "2" }, { image }] },
      { content: [{ toolCallId: "3" }] },
    ]);
    expect(history[0].content).toBe(result);
  });

  test.each(["/skill tea green leaf", "/tea green leaf"])(
    "%s loads the skill into its own turn",
    async (input) => {
      const { session } = await open([tea]);
      const { text } = await session.beginTurn(input);
      expect(text).toContain("BODY green leaf");
      expect(await session.beginTurn("/etc/hosts is wrong")).toEqual({ text: "/etc/hosts is wrong" });
      expect(session.pruneHistory([text])[0]).toMatch(new RegExp(`^\\[The skill "tea" .*\\]\n\n${input}$`));
    },
  );

  test("a repeat is a short notice, unless the arguments, the turn or the host differ", async () => {
    const { session, catalog } = await open([tea]);
    const kinds = (target, ...all) =>
      Promise.all(all.map(async (args) => (await target.activate("tea", { args })).kind));
    expect(await kinds(session, "a", "a", "b")).toEqual(["inline", "repeat", "inline"]);
    session.endTurn();
    expect(await kinds(session, "a")).toEqual(["inline"]);
    expect(await kinds(createSkillSession({ catalog, stateless: true }), "a", "a")).toEqual([
      "inline",
      "inline",
    ]);
  });

  test("mandatory skills outlast turns, and a missing one stops the first", async () => {
    const { session } = await open([tea], { pinned: ["tea"] });
    await session.beginTurn("hi");
    session.endTurn();
    expect([
      await session.pinnedPrompt(),
      session.active().length,
      (await session.activate("tea")).kind,
    ]).toEqual([expect.stringContaining("BODY"), 1, "repeat"]);
    await expect((await open([tea], { pinned: ["jam"] })).session.beginTurn("hi")).rejects.toMatchObject({
      code: "skill-not-found",
    });
  });

  test("saved state brings a skill back after compaction, marked as earlier, with its arguments", async () => {
    const { session, catalog } = await open([tea]);
    await session.beginTurn("/tea green");
    const state = JSON.parse(JSON.stringify(session.saveState()));
    const restored = createSkillSession({ catalog, state });
    const text = await restored.reinject();
    expect(text).toMatch(/loaded earlier.*\nBODY green/);
    expect(restored.pruneHistory([text])).toEqual([text]);
    await restored.beginTurn("hello");
    expect([await restored.reinject(), restored.pruneHistory([text])[0].includes("BODY")]).toEqual([
      "",
      false,
    ]);
    expect(() => createSkillSession({ catalog, state: { ...state, version: 2 } })).toThrow("newer");
  });
});

describe("sub-agents", () => {
  const fork = { ...tea, context: "fork" };
  const spy = () => ({ name: "spy", run: vi.fn(async () => ({ text: "ANSWER" })) });

  test("a fork gets the text, model and tools, and the parent only the answer", async () => {
    const runner = spy();
    const { text, session } = await open([{ ...fork, model: "m", allowedTools: ["Read"] }], { runner });
    expect(await text({ name: "tea", args: "x" })).toBe('<skill_result name="tea">\nANSWER\n</skill_result>');
    expect(runner.run.mock.calls).toMatchObject([
      [{ task: "BODY x", model: "m", allowedTools: ["Read"], depth: 1, maxTurns: 20 }],
    ]);
    expect(session.active()).toEqual([]);
  });

  test.each([
    [{}, []],
    [{ owner: "claude" }, undefined],
    [{ convention: "seshat" }, undefined],
  ])("without allowed-tools, a fork from %j gets %j", async (origin, allowedTools) => {
    const runner = spy();
    const result = await (await open([fork], { runner }, origin)).text({ name: "tea" });
    expect([runner.run.mock.calls[0][0].allowedTools, result.includes("had no tools")]).toEqual([
      allowedTools,
      allowedTools !== undefined,
    ]);
  });

  test("under a3s every skill is a sub-agent's role", async () => {
    const runner = spy();
    await (await open([{ ...tea, content: "ROLE" }], { runner }, { convention: "a3s" })).call({
      skill_name: "tea",
      prompt: "go",
    });
    expect(runner.run.mock.calls[0][0]).toMatchObject({
      systemPrompt: expect.stringContaining("ROLE"),
      task: "go",
      allowedTools: [],
    });
  });

  test("no runner, too much depth and cancellation each end a fork", async () => {
    await expect((await open([fork])).session.activate("tea")).rejects.toMatchObject({
      code: "runner-missing",
    });
    await expect(
      (await open([fork], { runner: spy(), depth: 3 })).session.activate("tea"),
    ).rejects.toMatchObject({ code: "fork-too-deep" });
    const { session } = await open([fork], { runner: { name: "deaf", run: () => new Promise(() => {}) } });
    await expect(session.activate("tea", { signal: AbortSignal.timeout(10) })).rejects.toMatchObject({
      name: "TimeoutError",
    });
  });

  test("agent: defines a type, whose turns follow effort", async () => {
    const efforts = ["minimal", "low", "medium", "high", "maximum", undefined];
    const { session } = await open([
      tea,
      ...efforts.map((effort, n) => ({ ...tea, name: `s${n}`, agent: `a${n}`, effort })),
    ]);
    expect(session.subagentTypes().map(({ name, maxTurns }) => `${name}:${maxTurns}`)).toEqual([
      "a0:10",
      "a1:20",
      "a2:50",
      "a3:100",
      "a4:150",
      "a5:50",
    ]);
    expect(await session.subagentTypes()[0].systemPrompt()).toBe(tea.content);
  });

  test("inline, allowed-tools does nothing unless the host opts in, and then only for the turn", async () => {
    const skills = [
      { ...tea, allowedTools: ["Read"] },
      { ...tea, name: "jam", allowedTools: ["Grep"] },
    ];
    const grantsWith = async (options) => {
      const { session } = await open(skills, options);
      await Promise.all([session.activate("tea"), session.activate("jam")]);
      const during = session.grants();
      session.endTurn();
      expect(session.grants()).toEqual(expect.not.objectContaining({ only: expect.anything() }));
      return during;
    };
    expect(await grantsWith({})).toEqual({ allow: [] });
    expect(await grantsWith({ preApprove: ({ name }) => name === "tea" })).toEqual({ allow: ["Read"] });
    expect((await grantsWith({ enforceActiveSkillToolRestrictions: true })).only).toEqual([
      "skill",
      "search_skills",
      "Read",
      "Grep",
    ]);
  });
});

test("search_skills finds file, inline and custom skills, five unless told, twenty at most", async () => {
  const custom = {
    name: "db",
    load: async () => ({
      skills: Array.from({ length: 30 }, (_, n) => ({
        name: `row${n}`,
        description: "Pour",
        body: async () => "",
      })),
    }),
  };
  const catalog = await createCatalog({
    sources: [
      skillDirectory(tree({ "file.md": skillFile("file", "", "tags: releases") }), { flat: true }),
      custom,
    ],
  });
  catalog.addSkill({ name: "strict", kind: "instruction", content: "Separate release blockers." });
  const [, search] = await createSkillSession({ catalog }).tools();
  const found = async (query, limit) =>
    textOf(await search.call({ query, limit })).match(/(?<=^- )\w+/gm) ?? [];
  expect(await found("release blockers")).toEqual(["strict", "file"]);
  expect(
    await Promise.all([undefined, 0, 7, 99].map(async (limit) => (await found("pour", limit)).length)),
  ).toEqual([5, 1, 7, 20]);
  expect(await search.call({ query: "zzzz" })).not.toHaveProperty("isError");
});
