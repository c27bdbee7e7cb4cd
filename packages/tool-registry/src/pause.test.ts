import { expect, test, vi } from "vitest";
import { sandbox, textOf } from "#testing";
import { createPolicy, createRegistry } from "./index.js";

function registryWith(rules, options = {}) {
  const ran = [];
  const toolOf = (name) => ({
    name,
    description: name,
    inputSchema: { type: "object", properties: { command: { type: "string" } } },
    subject: { command: "command" },
    async call(input, context) {
      ran.push(name);
      if (name === "outer") return registry.call("bash", input, context);
      return { content: [{ type: "text", text: "ran" }] };
    },
  });
  const policy = createPolicy({ ...rules, workspace: sandbox().workspace });
  const registry = createRegistry({ tools: ["bash", "outer"].map(toolOf), policy, ...options });
  return { registry, ran };
}
const ls = { command: "ls" };
const approved = { approved: true };

test("approval answers an ask, for that one call, and nobody else is asked", async () => {
  const asked = [];
  const consent = { name: "no", ask: ({ name }) => asked.push(name) && "deny" };
  const { registry, ran } = registryWith({}, { consent });
  expect((await registry.check("bash", ls)).decision).toBe("ask");
  expect(textOf(await registry.call("bash", ls, approved))).toBe("ran");
  expect([ran, asked, (await registry.check("bash", ls)).decision]).toEqual([["bash"], [], "ask"]);
});

test.each([
  ["a deny rule", () => registryWith({ deny: ["bash(ls)"] }), ls],
  ["a skill's grants", () => registryWith({}, { grants: () => ({ only: ["outer"] }) }), ls],
  ["invalid input", () => registryWith({}), { command: 5, more: [] }],
])("approval does not overrule %s", async (_, make, input) => {
  const { registry, ran } = make();
  expect([(await registry.call("bash", input, approved)).isError, ran]).toEqual([true, []]);
});

test("approval does not overrule a view", async () => {
  const { registry, ran } = registryWith({});
  const result = await registry.view({ allowedTools: ["bash(git *)"] }).call("bash", ls, approved);
  expect([result.isError, ran]).toEqual([true, []]);
});

test.each(["true", "false", 1, {}])("approved: %j is no approval", async (value) => {
  const { registry, ran } = registryWith({});
  await registry.call("bash", ls, { approved: value });
  expect(ran).toEqual([]);
});

test("a tool that hands its context on does not hand on the approval", async () => {
  const { registry, ran } = registryWith({});
  const result = await registry.call("outer", ls, approved);
  expect([result.isError, ran]).toEqual([true, ["outer"]]);
});

test.each([
  undefined,
  { version: 2 },
  { version: 1, found: [1], results: [], consent: [] },
  { version: 1, found: [], results: [{}], consent: [] },
])("the state %j is refused", (state) => {
  expect(() => registryWith({}).registry.restoreState(state)).toThrow(
    expect.objectContaining({ code: "state-invalid" }),
  );
});

const stateWith = (results) => ({ version: 1, found: [], results, consent: [] });

test("a state keeps the newest results that fit together", () => {
  const { registry } = registryWith({});
  const text = "x".repeat(6 * 1024 * 1024);
  registry.restoreState(stateWith(["a", "b", "c"].map((id) => ({ id, text }))));
  expect(registry.saveState().results.map(({ id }) => id)).toEqual(["b", "c"]);
});

test("subscribers hear of the tools that a state brings", () => {
  const { registry } = registryWith({}, { defer: () => true });
  const onChange = vi.fn();
  registry.subscribe(onChange);
  registry.restoreState({ ...stateWith([]), found: ["bash"] });
  expect(onChange).toHaveBeenCalled();
});
