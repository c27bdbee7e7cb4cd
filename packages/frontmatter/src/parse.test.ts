import fc from "fast-check";
import matter from "gray-matter";
import { describe, expect, test } from "vitest";
import { codes } from "#testing";
import { asList, parseFrontmatter } from "./index.js";
import { parseSimpleYaml } from "./simple-yaml.js";
import { parseStrictYaml } from "./strict-yaml.js";

const options = { path: "SKILL.md", textFields: ["name", "description", "argument-hint"] };
const read = (header) => parseFrontmatter(`---\n${header}\n---\nGo`, options);

describe("valid YAML", () => {
  test.each([
    "007",
    "1e3",
    "1.10",
    "2026-01-02",
    "12:30",
    "no",
    "[city]",
    "{{name}}",
    "! Careful",
    "&co and more",
  ])("%s stays the author's text", async (value) =>
    expect(await read(`name: ${value}`)).toMatchObject({
      header: { name: value },
      body: "Go",
      bodyLine: 4,
      diagnostics: [],
    }),
  );

  test.each([">-\n  Brew\n  tea", "\n  Brew\n  tea", '"Brew\n  tea"'])(
    "a wrapped value %j is joined",
    async (value) => {
      expect(await read(`description: ${value}`)).toMatchObject({
        header: { description: "Brew tea" },
        diagnostics: [],
      });
    },
  );

  test("an indented sentence with a colon is text, not a map", async () => {
    expect((await read("description:\n  Use when: asked")).header).toEqual({
      description: "Use when: asked",
    });
  });

  test("--- inside a value does not end the header", async () => {
    expect((await read("a: x --- y\nb: |\n  ---\nc: z")).header).toEqual({
      a: "x --- y",
      b: "---\n",
      c: "z",
    });
  });

  test("a comment keeps its meaning, and the lost tail is quoted", async () => {
    const { header, diagnostics } = await read("name: a\ndescription: Water bed #4 when dry");
    expect(header.description).toBe("Water bed");
    expect(diagnostics).toMatchObject([
      { code: "header-comment", line: 3, message: expect.stringContaining("#4 when dry") },
    ]);
  });
});

describe("mistakes in a value", () => {
  test.each([
    ["description: Brew tea: green or black", "Brew tea: green or black"],
    ["description: Brew\ntea", "Brew tea"],
    ["description: Brew: it\n  and pour", "Brew: it and pour"],
    ["description: `brew` makes tea", "`brew` makes tea"],
    ["description: *Really* good: #1", "*Really* good: #1"],
    ["description: @tea helps", "@tea helps"],
    ['description: "Say "tea" twice"', 'Say "tea" twice'],
    ["description: 'It's tea'", "It's tea"],
    ['description: "Fast" mode', '"Fast" mode'],
    ['description: "Never closed', "Never closed"],
    ['description: "Reads C:\\dir\\pot"', "Reads C:\\dir\\pot"],
    ['description: "Say "a".\nNote: b"', 'Say "a". Note: b'],
    ["description: |\nBrew\ntea", "Brew\ntea"],
    ["description: > Brew tea", "Brew tea"],
    ["description:Brew", "Brew"],
    ["description：Brew", "Brew"],
    ["description: [city] [days]", "[city] [days]"],
    ["description: old\ndescription: new", "new"],
  ])("%j is mended and its neighbours survive", async (source, description) => {
    const { header, diagnostics } = await read(`name: tea\n${source}\nallowed-tools: [Read]`);
    expect(header).toEqual({ name: "tea", description, "allowed-tools": ["Read"] });
    expect(diagnostics).toMatchObject([
      {
        code: "header-repaired",
        severity: "warning",
        path: "SKILL.md",
        line: source.includes("old") ? 4 : 3,
      },
    ]);
  });

  test("nested maps and lists are mended in place", async () => {
    const { header } = await read(
      "meta:\n\tnote: a: b\n\tn: 1\npaths:\n  - **/*.ts\n  - src\nglobs: [*.md, *.txt]",
    );
    expect(header).toEqual({
      meta: { note: "a: b", n: "1" },
      paths: ["**/*.ts", "src"],
      globs: ["*.md", "*.txt"],
    });
  });
});

describe("fences", () => {
  test.each([
    ["\uFEFF---\nname: tea\n---\nGo", "Go", 0],
    ["---\r\nname: tea\r\n---", "", 0],
    ["---\rname: tea\r---\rGo", "Go", 0],
    ["---\rname:\u00a0tea\r---\rGo\r\ron", "Go\n\non", 0],
    ["--- \nname: tea\n---\t\nGo", "Go", 0],
    ["---\nname: tea\n...\nGo", "Go", 0],
    ["\n\n---\nname: tea\n---\nGo", "Go", 1],
    ["# Tea\n\n---\nname: tea\n---\nGo", "# Tea\n\nGo", 1],
    ["<!-- generated -->\n---\nname: tea\n---\nGo", "<!-- generated -->\nGo", 1],
    ["----\nname: tea\n----\nGo", "Go", 1],
    ["---name: tea\n---\nGo", "Go", 1],
    ["name: tea\n---\nGo", "Go", 1],
    ["---\nname: tea\n---# Go", "# Go", 1],
    ["---\nname: tea---\n\nGo on", "Go on", 1],
    ["---\nname: tea\n\nGo on", "Go on", 1],
    ["---\nname: tea\n\n# Tea\n\nGo on\n\n---\nMore", "# Tea\n\nGo on\n\n---\nMore", 1],
    ["````skill\n---\nname: tea\n---\nGo\n````", "Go", 1],
  ])("%j has a header", async (text, body, warnings) => {
    const result = await parseFrontmatter(text, options);
    expect([result.header, result.body, result.diagnostics.length]).toEqual([
      { name: "tea" },
      body,
      warnings,
    ]);
  });

  test("below a title, the name need not be the first field", async () => {
    expect((await parseFrontmatter("# Tea\n---\nversion: 1\nname: tea\n---\n")).header).toEqual({
      version: "1",
      name: "tea",
    });
  });

  test.each([
    "# Tea\n\n---\n\nProse\n\n---\n",
    "---\nJust prose here\n---\n",
    "# Tea\n---\nNote: hot\n---\n",
    "Like so:\n```\n---\nname: x\n---\n```",
  ])("%j has none", async (text) => {
    const { header, body, diagnostics } = await parseFrontmatter(text);
    expect([header, body, diagnostics]).toEqual([undefined, text, []]);
  });
});

describe("refusals", () => {
  test.each(["js", "javascript", "JS", " js", "constructor"])(
    "a ---%s header is never run",
    async (language) => {
      const result = await parseFrontmatter(`---${language}\n{a: (globalThis.headerRan = true)}\n---\n`);
      expect([codes(result.diagnostics), globalThis.headerRan]).toEqual([["header-language"], undefined]);
    },
  );

  test("alias bombs and cycles are refused, and a modest alias is not", async () => {
    const levels = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`);
    expect(codes((await read(["k0: &k0 x", ...levels].join("\n"))).diagnostics)).toEqual([
      "header-too-complex",
    ]);
    expect(codes((await read("a: &a [*a]")).diagnostics)).toEqual(["header-too-complex"]);
    expect((await read("a: &a [x]\nb: *a")).header).toEqual({ a: ["x"], b: ["x"] });
  });

  test("an oversized header names its limit", async () => {
    expect((await read(`a: ${"茶".repeat(22_000)}`)).diagnostics[0].message).toContain("65536 bytes");
  });

  test("nothing enters gray-matter's cache, or Object's prototype", async () => {
    await read("a: [b]\n__proto__:\n  polluted: a: b");
    expect([Object.keys(matter.cache), {}.polluted]).toEqual([[], undefined]);
  });
});

describe("properties", () => {
  const pieces = [
    ..."ab1 :#-[]{}'\"\\|>&*!%@`,?\t\n茶\u00a0\u3000\u0085\u2028",
    ": ",
    " #",
    "---",
    "...",
    "😀",
  ];
  const noise = fc
    .array(
      fc.oneof(
        { weight: 3, arbitrary: fc.constantFrom("x", "y ") },
        { weight: 1, arbitrary: fc.constantFrom(...pieces) },
      ),
      { maxLength: 4 },
    )
    .map((parts) => parts.join(""));
  const lead = fc.constantFrom(
    "a: ",
    "name: ",
    "b: ",
    "c:",
    "d:",
    "  e: ",
    "  f:",
    "    g: ",
    "  - ",
    "- ",
    "  ",
    "",
  );
  const line = fc
    .tuple(lead, noise, fc.constantFrom("", "", '"', "'"))
    .map(([start, text, quote]) => (start.endsWith(":") ? start : start + quote + text + quote));
  const header = fc.array(line, { minLength: 1, maxLength: 4 }).map((lines) => lines.join("\n"));

  test("the fast path agrees with the full parser whenever it answers", () => {
    let answered = 0;
    fc.assert(
      fc.property(header, (source) => {
        const simple = parseSimpleYaml(source);
        if (!simple) return;
        answered++;
        expect(simple).toEqual(parseStrictYaml(source));
      }),
      { numRuns: 30_000 },
    );
    expect(answered).toBeGreaterThan(2000);
  });

  test("so it does on blocks of text, lists in brackets and doubled quotes", () => {
    const item = fc.oneof(
      fc.constantFrom(
        "a",
        "b c",
        "a ",
        '"a, b"',
        '""',
        "Bash(x *)",
        "'a'",
        "a -",
        "1.",
        "a>=1",
        "a@b+",
        `'a, "b"'`,
      ),
      noise,
    );
    const list = fc
      .array(item, { maxLength: 3 })
      .chain((items) => fc.constantFrom(`[${items}]`, `[ ${items.join(", ")} ] `));
    const blockLine = fc.tuple(
      fc.constantFrom("  ", "  ", "  ", "    ", " ", "", "\n  "),
      fc.oneof(fc.constantFrom("x", "k: v", "- y", "# z"), noise),
    );
    const block = fc
      .tuple(fc.constantFrom(">", "|", ">-", "|-", ">+", "> "), fc.array(blockLine, { maxLength: 3 }))
      .map(([marker, lines]) => [marker, ...lines.map((parts) => parts.join(""))].join("\n"));
    const quoted = fc
      .array(fc.oneof(fc.constant("''"), noise), { maxLength: 3 })
      .map((parts) => `'${parts.join("")}'`);
    const field = fc.tuple(
      fc.constantFrom("a: ", "b: ", "c:\n  d: ", "e:\n  - ", "  f: "),
      fc.oneof(list, block, block, quoted),
    );
    let answered = 0;
    fc.assert(
      fc.property(
        fc.array(field, { minLength: 1, maxLength: 2 }),
        fc.constantFrom("", "\n", "\nz: 1"),
        (fields, end) => {
          const source = fields.map((parts) => parts.join("")).join("\n") + end;
          const simple = parseSimpleYaml(source);
          if (!simple) return;
          answered++;
          expect(simple).toEqual(parseStrictYaml(source));
        },
      ),
      { numRuns: 20_000 },
    );
    expect(answered).toBeGreaterThan(1500);
  });

  test("parsing never throws", async () => {
    const text = fc.oneof(
      fc.string({ unit: "binary" }),
      header,
      header.map((h) => `---\n${h}`),
      header.map((h) => `---\n${h}\n---\n`),
    );
    await fc.assert(
      fc.asyncProperty(text, async (input) => {
        expect((await parseFrontmatter(input, options)).body).toBeTypeOf("string");
      }),
      { numRuns: 4000 },
    );
  });
});

test("a list is never split inside brackets, and absent differs from empty", () => {
  expect(asList("*.{ts,js}, a(b,c)")).toEqual(["*.{ts,js}", "a(b,c)"]);
  expect([asList(undefined), asList("null"), asList([])]).toEqual([undefined, undefined, []]);
});

test("a second colon is no mistake inside a map in braces", async () => {
  const { header, diagnostics } = await parseFrontmatter("---\nmetadata: {\na: b, c: d\n }\n---\n");
  expect([header, diagnostics]).toEqual([{ metadata: { a: "b", c: "d" } }, []]);
});
