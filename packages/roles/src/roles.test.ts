import { createCatalog } from "@saddlery/skills-core";
import { expect, test, vi } from "vitest";
import { codes, isInMemory, sandbox } from "#testing";
import { fileSelectionStore, loadRoles, searchSelector, selectForRole } from "./index.js";

// The default store of selections is a local file.
const onDisk = test.skipIf(isInMemory);

test("personas, agent files and skills become one kind of role", async () => {
  const { workspace } = sandbox({
    "repo/.mew/personas/all/PERSONA.md":
      "---\nmew:\n  skills: null\n  template: true\n  tools_deny: [bash]\n---\nHi",
    "repo/.mew/personas/none/PERSONA.md": "---\nname: none\nmew:\n  skills: []\n  tools: []\n---\n",
    "repo/.claude/agents/c.md":
      "---\nname: claude\ntools: Read, Bash(git log:*)\nskills: [a]\nmodel: inherit\nmaxTurns: 4\n---\nGo",
    "home/.claude/agents/c.md": "---\nname: claude\ntools: Read\n---\n",
    "repo/w/a3s.yaml":
      "kind: reviewer\nprompt: Look\nmodel: {provider: p, model: m}\npermissions:\n  allow: ['*']\n  deny: [write]",
    "repo/.claude/agents/out.md": { link: "../../../home/.claude/agents/c.md" },
  });
  const catalog = await createCatalog({ sources: [] });
  catalog.addSkill({ name: "s", agent: "skilled", effort: "low", content: "Body" });
  const { roles, diagnostics } = await loadRoles({ workspace, agentDirs: ["w"], catalog });
  expect(roles).toMatchObject([
    {
      name: "a3s",
      prompt: "Look",
      model: "p/m",
      maxTurns: 25,
      allowedTools: undefined,
      disallowedTools: ["write"],
    },
    { name: "all", skills: undefined, template: true, disallowedTools: ["bash"] },
    {
      name: "claude",
      allowedTools: ["Read", "Bash(git log:*)"],
      skills: ["a"],
      model: undefined,
      maxTurns: 4,
      limitedBy: [{ allowedTools: ["Read"] }],
    },
    { name: "none", skills: [], allowedTools: [] },
    { name: "skilled", prompt: "Body", maxTurns: 20, allowedTools: [] },
  ]);
  expect(codes(diagnostics)).toEqual(["link-outside", "role-shadowed"]);
});

const named = (...names) => names.map((name) => ({ name, description: `About ${name}` }));
const setUp = (rest) => ({
  role: { name: "r", description: "Brews tea" },
  flow: "f",
  store: fileSelectionStore(sandbox().workspace),
  candidates: { models: named("m"), skills: named("tea", "jam"), servers: named("git") },
  ...rest,
});

onDisk(
  "each dimension has its own mode, a bad reply is corrected, and the record lasts for its flow",
  async () => {
    const replies = [
      "Let me think {about} it",
      'Sure!\n```json\n{"skills": ["tea", "unknown"]}\n```\nDone {}',
    ];
    const options = setUp({
      modes: { skills: "auto", servers: "manual" },
      selector: { select: vi.fn(async () => replies.shift()) },
      ask: vi.fn(() => ({ servers: ["git"] })),
    });
    for (const _ of [1, 2])
      expect(await selectForRole(options)).toEqual({
        selection: { skills: ["tea"], servers: ["git"] },
        diagnostics: [],
      });
    expect(options.selector.select.mock.calls.map(([, { correction }]) => correction?.reply)).toEqual([
      undefined,
      "Let me think {about} it",
    ]);
    expect(options.ask.mock.calls.map(([{ candidates }]) => Object.keys(candidates))).toEqual([["servers"]]);
    expect(await selectForRole({ ...options, candidates: { skills: named("tea") } })).toMatchObject({
      selection: { servers: [] },
      diagnostics: [{ code: "selection-stale" }],
    });
    expect(await options.store.get("other", "r")).toEqual({});
  },
);

onDisk(
  "after three useless replies it falls back to manual, and with nobody to ask the role has nothing",
  async () => {
    const options = setUp({ modes: { skills: "auto" }, selector: { select: vi.fn(async () => "no") } });
    const { selection, diagnostics } = await selectForRole(options);
    expect([selection, codes(diagnostics), options.selector.select.mock.calls.length]).toEqual([
      { skills: [] },
      ["selection-fell-back", "selection-pending"],
      3,
    ]);
  },
);

onDisk("the search selector needs no model", async () => {
  expect(
    (
      await selectForRole(
        setUp({ modes: { models: "auto", skills: "auto", servers: "auto" }, selector: searchSelector() }),
      )
    ).selection,
  ).toEqual({ models: ["m"], skills: ["tea"], servers: [] });
});

test("a folder or a skill that cannot be read is reported, and costs no other role", async () => {
  const { workspace } = sandbox({ "repo/.claude/agents": { link: "agents" } });
  const skills = [
    { name: "bad", description: "Bad", agent: "lost", body: () => Promise.reject(new Error("It is gone.")) },
    { name: "good", description: "Good", agent: "kept", body: async () => "Body" },
  ];
  const catalog = await createCatalog({ sources: [{ name: "own", load: async () => ({ skills }) }] });
  const { roles, diagnostics } = await loadRoles({ workspace, catalog });
  expect(roles.map(({ name }) => name)).toEqual(["kept"]);
  expect(diagnostics).toMatchObject([
    { code: "folder-unreadable" },
    { message: expect.stringContaining("It is gone.") },
  ]);
});
