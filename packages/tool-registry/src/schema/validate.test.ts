import { textResult } from "@saddlery/contracts";
import { expect, test, vi } from "vitest";
import { codes, textOf } from "#testing";
import { createRegistry } from "../index.js";

function open(schema, options = {}) {
  const inputSchema = { type: "object", properties: { value: schema }, $defs: schema.$defs };
  const tool = { name: "t", description: "", inputSchema, call: async () => textResult("ran") };
  const registry = createRegistry({ tools: [tool], ...options });
  return { registry, call: async (value) => textOf(await registry.call("t", { value })) };
}

test("a URL with a long host name is checked, and one that is none is refused", async () => {
  const { call } = open({ type: "string", format: "url" });
  expect(await call("http://internalbuildserverproductioneuwest1:8080/x")).toBe("ran");
  expect(await call("https://example.test/café")).toBe("ran");
  expect(await call("no address")).toContain('format "URL"');
});

test("a pattern that backtracks is stopped at the limit, and the tool stays usable", async () => {
  const { call } = open({ type: "string", pattern: "^(\\w+\\s?)*$" }, { maxValidationMs: 200 });
  expect(await call("This is quite an ordinary sentence with a full stop at its very end.")).toContain(
    "limit of 200 ms (maxValidationMs)",
  );
  expect(await call("two words")).toBe("ran");
});

test.each([Number.POSITIVE_INFINITY, Number.MAX_SAFE_INTEGER])(
  "a limit of %d ms still checks a pattern",
  async (maxValidationMs) => {
    const { call } = open({ type: "string", pattern: "^(\\w+\\s?)*$" }, { maxValidationMs });
    expect(await call("two words")).toBe("ran");
    expect(await call("!")).toContain("is invalid");
  },
);

test("references that double at each level are stopped at the limit", async () => {
  const level = (n) => ({ $ref: `#/$defs/d${n}` });
  const $defs = Object.fromEntries(
    Array.from({ length: 41 }, (_, n) => [`d${n}`, n === 40 ? {} : { allOf: [level(n + 1), level(n + 1)] }]),
  );
  expect(await open({ ...level(0), $defs }, { maxValidationMs: 100 }).call(1)).toContain("maxValidationMs");
});

test("an input that overflows the stack is refused, and a schema that does is reported", async () => {
  const lists = open({ type: "array", items: { $ref: "#/properties/value" } }, { maxValidationMs: 30_000 });
  expect(await lists.call(JSON.parse(`${"[".repeat(50_000)}1${"]".repeat(50_000)}`))).toContain(
    "limit of 100 levels",
  );
  const loop = open({ $ref: "#/properties/value" }, { maxValidationMs: 30_000 });
  expect(await loop.call(1)).toBe("ran");
  expect(codes(loop.registry.diagnostics())).toEqual(["schema-invalid"]);
});

test("a cut result cannot be read by guessing its id, or through another registry", async () => {
  const big = {
    name: "big",
    description: "",
    inputSchema: {},
    call: async () => textResult("word ".repeat(2000)),
  };
  const [first, second] = [1, 2].map(() => createRegistry({ tools: [big], maxResultTokens: 200 }));
  const idOf = async (registry) => /"id":"(\w+)"/.exec(textOf(await registry.call("big", {})))[1];
  const [id] = [await idOf(first), await idOf(second)];
  expect(textOf(await first.call("read_result", { id, offset: 0 }))).toMatch(/^word/);
  expect(textOf(await second.call("read_result", { id, offset: 0 }))).toContain("is not kept");
  expect(textOf(await first.call("read_result", { id: "r1", offset: 0 }))).toContain("is not kept");
});

test("a subscriber or a progress callback that throws costs nothing else", async () => {
  let announce = () => {};
  const call = (_, { onProgress }) =>
    new Promise((resolve) =>
      setTimeout(() => {
        onProgress({ progress: 1 });
        resolve(textResult("ran"));
      }),
    );
  const source = {
    name: "s",
    tools: async () => [{ name: "t", description: "", inputSchema: {}, call }],
    subscribe(listener) {
      announce = listener;
      return () => {};
    },
  };
  const registry = createRegistry({ sources: [source] });
  const later = vi.fn();
  registry.subscribe(() => JSON.parse("{"));
  registry.subscribe(async () => JSON.parse("{"));
  registry.subscribe(later);
  expect(textOf(await registry.call("t", {}, { onProgress: () => JSON.parse("{") }))).toBe("ran");
  announce();
  expect(later).toHaveBeenCalledOnce();
});
