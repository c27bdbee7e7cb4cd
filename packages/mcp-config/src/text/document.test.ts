import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { openDocument } from "./document.js";

async function edit(path, text, change) {
  const { data, render } = await openDocument(path, text);
  const next = structuredClone(data);
  change(next);
  return render(next);
}

const ENTRY = { command: 'q"\\\n', args: ["a", "b"], env: { "K.é": "v" } };
const EDITS = {
  add: (servers) => Object.assign(servers, { added: ENTRY }),
  remove: (servers, name) => delete servers[name],
  set: (servers, name) =>
    servers[name] && Object.assign(servers[name], { command: "new", enabled: false, args: ["x"] }),
  move: (servers, name) =>
    servers[name] && Object.assign(servers, { [name]: { url: "u", headers: { A: "b" } } }),
  nest: (servers, name) =>
    servers[name] && Object.assign(servers[name], { env: { ...servers[name].env, NEW: "1" } }),
};
const edits = fc.array(
  fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.constantFrom("a", "b", "c", "added")),
  { minLength: 1, maxLength: 4 },
);
const names = fc.subarray(["a", "b", "c"]);
const eol = fc.constantFrom("\n", "\r\n");

/** Numbers the comments, so that each can be looked for. Those marked KEEP stand outside every entry. */
const numbered = (text, end) =>
  text
    .split("KEEP")
    .reduce((all, piece, index) => `${all}keep-${index}.${piece}`)
    .replaceAll("\n", end);

const gap = (mark) =>
  fc.constantFrom(
    "",
    "",
    " ",
    "\n",
    "\n  ",
    "\n\t",
    "  \n\n    ",
    ` // ${mark}, }\n`,
    `/* ${mark} */`,
    `\n  /* ${mark}\n */ `,
  );
const object = (members, mark) =>
  fc
    .tuple(
      fc.tuple(...members.map((member) => fc.tuple(gap(mark), member, gap(mark)))),
      fc.boolean(),
      gap(mark),
    )
    .map(
      ([parts, trailing, end]) =>
        `{${parts.map((part) => part.join("")).join(",")}${trailing && parts.length > 0 ? "," : ""}${end}}`,
    );
const jsonEntry = (name) =>
  object([fc.constant('"command": "x"'), fc.constant('"args": [1.0, "//"]')], "inner").map(
    (text) => `"${name}": ${text}`,
  );
const jsonFile = names.chain((list) =>
  object(
    [
      fc.constant('"keys": {}'),
      object(list.map(jsonEntry), "KEEP").map((text) => `"servers": ${text}`),
      fc.constant('"n": 1.50'),
    ],
    "KEEP",
  ),
);

const tomlEntry = (name) =>
  fc.constantFrom(
    `[servers.${name}]\ncommand = "x" # inner\nargs = [\n  "1", # inner\n]`,
    `  [ servers."${name}" ] # inner\n  command = '''\n[servers.fake]'''\n\n[servers.${name}.env]\nK = "v"`,
    `[servers.${name}]\nenv = { K = "v", L = "w" }\ncommand = "x"`,
    `[servers.${name}]\ncommand = "x"\nenv.K = "v"`,
  );
const tomlFile = names.chain((list) =>
  fc
    .tuple(
      fc.oneof(
        fc.tuple(...list.map(tomlEntry)),
        fc.constant([`servers = { ${list.map((name) => `${name} = { command = "x" }`).join(", ")} } # KEEP`]),
        fc.constant(["[servers] # KEEP", ...list.map((name) => `${name} = { command = "x" }`)]),
        fc.constant(list.map((name) => `servers.${name}.command = "x"\nservers.${name}.args = []`)),
      ),
      fc.constantFrom("\n", "\n\n", "\n# KEEP\n", "\n\n# KEEP\n\n\n"),
      fc.constantFrom([], ["[other]\nwait = 5.0 # KEEP"]),
      fc.constantFrom("", "\n", "\n\n", "\n# KEEP"),
    )
    .map(([parts, between, other, end]) => ["n = 0x10 # KEEP", ...parts, ...other].join(between) + end),
);

// Each result is read by a parser that the editor does not use.
describe.each([
  ["a.json", jsonFile, (text) => ts.parseConfigFileTextToJson("a.json", text).config],
  ["a.toml", tomlFile, (text) => JSON.parse(JSON.stringify(parseToml(text)))],
])("%s", (path, file, parse) => {
  const files = fc.tuple(file, eol).map(([text, end]) => numbered(text, end));

  test("any edits give the expected value, and keep every comment outside the entry and the kind of line end", async () => {
    await fc.assert(
      fc.asyncProperty(files, edits, async (original, steps) => {
        const expected = { servers: {}, ...parse(original) };
        let text = original;
        for (const [kind, name] of steps) {
          EDITS[kind](expected.servers, name);
          expected.servers = structuredClone(expected.servers);
          text = await edit(path, text, (data) =>
            EDITS[kind](Object.assign(data, { servers: data.servers ?? {} }).servers, name),
          );
        }
        expect({ servers: {}, ...parse(text) }).toEqual(expected);
        expect(text.match(/keep-\d+/g)).toEqual(original.match(/keep-\d+/g));
        if (original.includes("\r\n")) expect(text).not.toMatch(/(?<!\r)\n/);
      }),
      { numRuns: 1000 },
    );
  });

  test("adding and then removing restores the bytes", async () => {
    await fc.assert(
      fc.asyncProperty(files, async (original) => {
        const added = await edit(path, original, (data) =>
          Object.assign(data, { servers: { ...data.servers, added: ENTRY } }),
        );
        expect(await edit(path, added, (data) => delete data.servers.added)).toBe(original);
      }),
      { numRuns: 1000 },
    );
  });
});

test.each([
  ['{"keys":{},"s":{"a":{"args":[]},"b":{"command":"b"}}}', '{"keys":{},"s":{"a":{"args":[]}}}'],
  ['{"s": {"b": 1,}}', '{"s": {}}'],
  ['{"s": {\n  "b": 1,\n  // about a\n  "a": 2,\n  "b": 3\n}}', '{"s": {\n  // about a\n  "a": 2\n}}'],
])("removing b from %j leaves %j", async (text, expected) => {
  expect(await edit("a.json", text, (data) => delete data.s.b)).toBe(expected);
});

test("an addition follows the file's indentation, and leaves a comment with its line", async () => {
  expect(
    await edit("a.json", '{\r\n\t"s": {\r\n\t\t"a": 1 // one\r\n\t}\r\n}', (data) =>
      Object.assign(data.s, { b: { c: 2 } }),
    ),
  ).toBe('{\r\n\t"s": {\r\n\t\t"a": 1, // one\r\n\t\t"b": {\r\n\t\t\t"c": 2\r\n\t\t}\r\n\t}\r\n}');
});
