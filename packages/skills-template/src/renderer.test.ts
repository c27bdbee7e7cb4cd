import { expect, onTestFinished, test, vi } from "vitest";
import { createRenderer } from "./index.js";

function open(options) {
  const renderer = createRenderer(options);
  onTestFinished(renderer.close);
  return renderer;
}

test("every variable and function is there, and the WebAssembly stays out of this process", async () => {
  const compile = vi.spyOn(WebAssembly, "Module");
  onTestFinished(() => compile.mockRestore());
  const renderer = open({ resources: { "prompts/base": "Base for {{ model_id }}" } });
  const context = {
    ...{
      supportsVision: true,
      personaName: "p",
      subagentName: "a",
      skillName: "s",
      modelId: "m",
      providerId: "DeepSeek",
      modelVariant: "high",
      sessionId: "1",
      cwd: "/c",
    },
    ...{
      tools: ["read", "bash"],
      deniedTools: ["z", "y"],
      skills: ["tea"],
      mcpServers: ["git"],
      availableSubagents: [{ name: "n", description: "d" }],
      projectVars: { k: "<v>" },
      variables: { mine: [7] },
    },
  };
  const cases = {
    "{{ supports_vision }} {{ persona_name }}{{ subagent_name }}{{ skill_name }}{{ model_id }}{{ model_variant }}{{ session_id }}{{ cwd }}\n":
      "true pasmhigh1/c\n",
    "{{ tools|join }} {{ denied_tools|join }} {{ available_subagents[0].name }} {{ project_vars.k }} {{ mine[0] }}{{ unknown }}":
      "bashread yz n <v> 7",
    '{{ has_tool("bash") }} {{ has_tool("x") }} {{ has_skill("tea") }} {{ has_mcp("git") }} {{ has_mcp() }}':
      "true false true true false",
    '{{ is_model_variant("OpenAI") }} {{ is_model_variant("deepseek") }} {{ is_model_variant("anthropic") }}':
      "true true false",
    '{{ transclude("mew://prompts/base") }}|{{ transclude("prompts/base") }}|{{ transclude("constructor") }}':
      "Base for m|Base for m|",
    "{{ current_date }}": expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
  };
  const results = await Promise.all(Object.keys(cases).map((template) => renderer.render(template, context)));
  expect(results).toEqual(Object.values(cases).map((text) => ({ text, diagnostics: [] })));
  expect(compile).not.toHaveBeenCalled();
});

test("an error gives the raw template, and its line", async () => {
  expect(await open().render("ok\n${{ secrets.TOKEN }}", {}, { path: "S.md" })).toMatchObject({
    text: "ok\n${{ secrets.TOKEN }}",
    diagnostics: [{ code: "template-failed", path: "S.md", line: 2 }],
  });
});

test.each([
  [
    "{% for a in range(9999) %}{% for b in range(9999) %}{% for c in range(9999) %}{% endfor %}{% endfor %}{% endfor %}",
    /2000 ms/,
  ],
  ['{% set n = namespace(s="a") %}{% for i in range(40) %}{% set n.s = n.s ~ n.s %}{% endfor %}', /memory/],
  ['{{ "a" * 10**8 }}', /memory/],
  ['{{ "a" * 2000000 }}', /output/],
  ['{{ transclude("self") }}', /5 deep/],
])("%s ends within the limits, and the next render works", async (template, cause) => {
  const renderer = open({ resources: { self: '{{ transclude("self") }}' } });
  expect(await renderer.render(template, {})).toMatchObject({
    text: template,
    diagnostics: [{ message: expect.stringMatching(cause) }],
  });
  expect((await renderer.render("{{ 1 + 1 }}", {})).text).toBe("2");
});

test("a render can be cancelled", async () => {
  await expect(
    open().render("{{ ([1] * 10**9)|sum }}", {}, { signal: AbortSignal.timeout(20) }),
  ).rejects.toMatchObject({ name: "TimeoutError" });
});

test.each([
  [1000, "limit of 1000 bytes of memory"],
  [8_000_000, "limit of 8000000 bytes of memory"],
  [64_000_000, undefined],
  [Number.POSITIVE_INFINITY, undefined],
])("a memory limit of %d bytes decides whether a 10 MB string fits", async (maxMemoryBytes, cause) => {
  const { diagnostics } = await open({ maxMemoryBytes }).render('{{ ("a" * 10**7)|length }}', {});
  expect(diagnostics).toMatchObject(cause ? [{ message: expect.stringContaining(cause) }] : []);
});

test.each([Number.POSITIVE_INFINITY, Number.MAX_SAFE_INTEGER, 20_000.25])(
  "a timeoutMs of %d is a usable limit",
  async (timeoutMs) => {
    expect(await open({ timeoutMs }).render("{{ 1 + 1 }}", {})).toMatchObject({ text: "2" });
  },
);
