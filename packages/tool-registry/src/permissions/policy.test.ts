import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { codes, sandbox } from "#testing";
import { createPolicy } from "../index.js";

const shell = async (rules, command) => (await createPolicy(rules).check("bash", { command })).decision;
const cases = (table) =>
  Object.entries(table).flatMap(([decision, inputs]) => inputs.map((input) => [input, decision]));

describe("commands", () => {
  const rules = {
    allow: [
      "Bash(ls *)",
      "Bash(wc *)",
      "Bash(make *)",
      "bash(cargo test*)",
      "Bash(git log:*)",
      "Bash(sh *)",
      "Bash(xargs *)",
    ],
    ask: ["Bash(make deploy:*)"],
    deny: ["Bash(touch *)", "Bash(make clean)"],
  };

  test.each(
    cases({
      allow: [
        "ls a | wc -l",
        "ls 'a;b'",
        "ls",
        "ls 2>&1 >/dev/null",
        "ls $(wc a) *.txt",
        "CI=1 make test",
        "cargo test a/b",
        "git log",
        "git  log -1",
        "for f in a b; do wc $f; done",
        "wc <<'E'\n$(touch b)\nE",
        "sh -c 'ls a'",
      ],
      ask: [
        ...[
          "ls a && mkdir b",
          "ls a > out",
          "ls >& out",
          "wc < a",
          "lsblk",
          "git logs",
          "./ls",
          "PATH=./x make test",
          "PATH=./x; make test",
          "for PATH in x; do ls; done",
          "make deploy now",
          "make $T",
          "make c{lean,}",
        ],
        ...[
          "ls 'a",
          "$X a",
          "ls() { wc a; }",
          "ls $((x))",
          "ls ${x@P}",
          "ls ${PATH:=x}",
          "",
          "# ls",
          "ls a\r",
          'sh -c "$X"',
          "ls | sh",
          "sh -c 'mkdir b'",
          "cargo test && rm x",
          "'ls ../x'",
        ],
      ],
      deny: [
        "ls $(touch b)",
        "CI=1 make clean",
        "X=1 make clean",
        "sh -c 'make clean'",
        "/usr/bin/touch b",
        "t'ouc'h b",
        "\\touch b",
        "sudo -u x touch b",
        "ls | xargs touch",
        "env bash -lc 'eval touch b'",
        'make "clean"',
        "$'\\x74ouch' b",
      ],
    }),
  )("%j: %s", async (command, decision) => expect(await shell(rules, command)).toBe(decision));

  test.each(
    cases({
      allow: [
        "sed -n '1,5p' a",
        "sed -i.bak -E 's/[a-z]+/the &/g; /^x/d' *.txt",
        "awk -F: '{ print $1 }' a",
        "printf '%s' a",
      ],
      ask: [
        "sed 1e a",
        "sed 's/a/b/e' a",
        "sed 's/[/]/x/;e;s/a/b/'",
        "sed -f script",
        'sed "$S"',
        "awk -f script",
        'awk "$P"',
      ],
    }),
  )("a filter that may run a command is not a filter. %j: %s", async (command, decision) => {
    expect(await shell({ allow: ["Bash(sed *)", "Bash(awk *)", "Bash(printf *)"] }, command)).toBe(decision);
  });

  test("a decision names its rule", async () => {
    const policy = createPolicy(rules);
    expect(await policy.check("Bash", { command: "ls; touch b" })).toMatchObject({ rule: "Bash(touch *)" });
    expect(await policy.check("Bash", { command: ["ls", "a; b"] })).toMatchObject({
      decision: "allow",
      rule: "Bash(ls *)",
    });
    expect(await policy.check("Bash", { command: "ls; mkdir b" })).toEqual({
      decision: "ask",
      reason: 'no rule allows "mkdir b"',
      command: "ls; mkdir b",
    });
  });

  test("a blanket allow covers what cannot be read only while nothing is restricted", async () => {
    expect([
      await shell({ allow: ["Bash"] }, "$X > y"),
      await shell({ allow: ["bash(*)"], deny: ["Bash(rm *)"] }, "$X y"),
    ]).toEqual(["allow", "ask"]);
  });

  test("no way of joining an allowed and a forbidden command is allowed", async () => {
    const joins = [
      ..."; && || | |& & \n".split(" ").flatMap((operator) => [`ls a ${operator} @`, `@ ${operator} ls a`]),
      ...[
        "ls $(@)",
        'ls "$(@)"',
        "ls `@`",
        "ls <(@)",
        "ls >(@)",
        "ls ${a:-$(@)}",
        "ls ${a/b/$(@)}",
        "ls ${a[$(@)]}",
        "ls $((1 + $(@)))",
        "ls $[$(@)]",
        "ls {a,$(@)}",
        "ls [a$(@)]",
        "ls a#b; @",
        "ls # c\n@",
        "ls \\\n; @",
      ],
      ...[
        "ls <<E\n$(@)\nE\n",
        "ls <<E\na\nE\n@",
        "ls <<<$(@)",
        "ls 2>$(@)",
        "CI=$(@) ls",
        "a=($(@)); ls",
        "( @ )",
        "{ @\n}",
        "! @",
        "time @",
        "coproc @",
        'ls $"$(@)"',
        "ls @(a|$(@))".replace("@(", "+("),
      ],
      ...[
        "if ls; then @\nfi",
        "if @\nthen ls; fi",
        "while ls; do @\ndone",
        "until @\ndo ls; done",
        "for a in $(@); do ls; done",
        "case a in a) @\n;; esac",
        "case $(@) in a) ls;; esac",
        "f() { @\n}; ls",
        "[[ $(@) ]] && ls",
        "(( $(@) )); ls",
      ],
    ];
    const lineOf = (inner, nesting) => nesting.reduce((line, join) => join.replace("@", () => line), inner);
    for (const join of joins)
      expect([
        join,
        await shell({ allow: ["Bash(ls *)"], deny: ["Bash(rm *)"] }, lineOf("rm x", [join])),
      ]).toEqual([join, "deny"]);
    const policies = [
      { allow: ["Bash(ls *)"] },
      { allow: ["Bash(ls *)"], deny: ["Bash(rm *)"] },
      { allow: ["Bash"], deny: ["Bash(rm *)"] },
    ].map((rules) => ({ policy: createPolicy(rules), allowsAll: rules.allow[0] === "Bash" }));
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom("rm x", "/bin/rm x", "r''m x", "CI=1 rm x"),
        fc.array(fc.constantFrom(...joins), { minLength: 1, maxLength: 4 }),
        async (inner, nesting) => {
          for (const { policy, allowsAll } of policies) {
            // Backticks inside backticks close each other, and so do here-documents with one delimiter.
            const isNested = ["`", "<<E"].some(
              (opener) => nesting.filter((join) => join.includes(opener)).length > 1,
            );
            if (isNested && allowsAll) continue;
            const { decision } = await policy.check("bash", { command: lineOf(inner, nesting) });
            expect(decision).not.toBe("allow");
          }
        },
      ),
      { numRuns: 2000 },
    );
  });
});

describe("paths", () => {
  const files = {
    "repo/vault/": "",
    "repo/src/ln": { link: "../vault" },
    "repo/src/out": { link: "../../home" },
    "repo/src/new": { link: "../vault/new" },
    "repo/docs": { link: "../home" },
  };

  test.each(
    cases({
      allow: ["src/a", "./src/b/../.c", "@/repo/src/a", "~/notes/a.md", "src/a\nb"],
      ask: ["vendor/src/a", "src/out/a", "src/../../a", "src/out/../a", "~/notes/b/a.md", "docs/a", "srcs/a"],
      deny: [
        "src/../vault/a",
        "src/ln/new",
        "@/repo/vault/.a",
        "src/new",
        "vault",
        "src/deep/.env",
        "~/.ssh/id",
        "src/out/.ssh/id",
        "../home/.ssh/id",
      ],
    }),
  )("%j: %s", async (path, decision) => {
    const { workspace, root } = sandbox(files);
    const policy = createPolicy({
      workspace,
      allow: ["Edit(src/**)", "Edit(~/notes/*.md)", "Edit(docs/**)"],
      deny: ["Edit(vault/**)", "Edit(.env)", "Edit(~/.ssh/**)"],
    });
    expect((await policy.check("edit", { file_path: path.replace("@", root) })).decision).toBe(decision);
  });

  test("a host names the fields of its own tools, and a rule that cannot be applied asks", async () => {
    const { workspace, at } = sandbox(files);
    const subjects = { move: { paths: ["from", "to"] }, run: { command: "line" } };
    const policy = createPolicy({
      workspace,
      subjects,
      allow: ["move(/src/**)", `move(${at("home")}/**)`, "run(ls *)", "write"],
      deny: ["Edit(vault/**)"],
    });
    const calls = [
      ["move", { from: "src/a", to: "~/b" }],
      ["move", { from: "src/a", to: "b" }],
      ["run", { line: "ls a" }],
      ["write", { path: "vault/a" }],
      ["write", { where: "vault/a" }],
    ];
    expect(await Promise.all(calls.map(async (call) => (await policy.check(...call)).decision))).toEqual([
      "allow",
      "ask",
      "allow",
      "deny",
      "ask",
    ]);
  });
});

test.each([
  ["mcp__my.db__get*", ["my.db/get_row"]],
  ["mcp__my_db", ["my_db/get_row", "my_db/drop"]],
  ["mcp__my.db__*", ["my.db/get_row", "my.db/drop"]],
  ["mcp__my_db__x", []],
  ["mcp__my*2__drop", ["my.db2/drop"]],
  ["get_row", []],
])("%s allows %j, by the original names", async (rule, expected) => {
  const allowed = [];
  for (const server of ["my.db", "my_db", "my.db2", "my_db__x"]) {
    for (const tool of ["get_row", "drop"]) {
      const { decision } = await createPolicy({ allow: [rule] }).check(
        `mcp__${server.replace(".", "_")}__${tool}`,
        {},
        { server, tool },
      );
      if (decision === "allow") allowed.push(`${server}/${tool}`);
    }
  }
  expect(allowed).toEqual(expected);
});

test("other patterns match a name or a host", async () => {
  const policy = createPolicy({ allow: ["WebFetch(domain:*.example.test)", "Skill(tea *)"] });
  const calls = [
    ["WebFetch", { url: "https://a.example.test/x" }],
    ["WebFetch", { url: "https://a.example.test@evil.test" }],
    ["skill", { name: "tea" }],
    ["skill", { name: "teas" }],
  ];
  expect(await Promise.all(calls.map(async (call) => (await policy.check(...call)).decision))).toEqual([
    "allow",
    "ask",
    "allow",
    "ask",
  ]);
});

test("a broken rule costs no other its effect, and a broken deny fails closed", async () => {
  const lenient = createPolicy({ allow: ["Read", "Bash(echo (", "Grep"], ask: ["Edit(*/../x)"] });
  expect([
    (await lenient.check("grep", {})).decision,
    (await lenient.check("bash", { command: "echo (" })).decision,
  ]).toEqual(["allow", "ask"]);
  expect(codes(lenient.diagnostics)).toEqual(["rule-unmatchable", "rule-invalid"]);
  const closed = createPolicy({ allow: ["*"], deny: ["Bash(rm ("] });
  expect([
    (await closed.check("bash", { command: "ls" })).decision,
    (await closed.check("read", {})).decision,
  ]).toEqual(["deny", "allow"]);
  expect((await createPolicy({ allow: ["*"], deny: [7] }).check("read", {})).decision).toBe("deny");
});

test.each([
  ["git log -1", "bash(git log -1)"],
  ["while false; do echo x; done", undefined],
  ["rm *", undefined],
  ["cat <<E\na\nE", undefined],
])("the suggestion for %j is %s", async (command, rule) => {
  expect(await createPolicy().suggest("bash", { command })).toBe(rule);
});

test.each([
  ["Skill", { name: "tea" }, "Skill(tea)"],
  ["Skill", { name: "kitchen:tea" }, "Skill(kitchen:tea)"],
  ["Skill", { name: "t*" }, undefined],
  ["Skill", { name: "" }, undefined],
  ["Task", { subagent_type: "cook", prompt: "Go" }, "Task(cook)"],
  ["WebFetch", { url: "https://a.test/b" }, "WebFetch(https://a.test/b)"],
  ["mail", { to: "ann" }, "mail(ann)"],
  // A rule made from these texts would be read as a path in another call.
  ["Grep", { pattern: "/etc/" }, "Grep"],
  ["Glob", { pattern: "**/*.ts" }, "Glob"],
  ["attach", { to: "/etc/" }, "attach"],
  ["lookup", { query: "tea" }, "lookup"],
])("the suggestion for %s with %j is %s", async (name, input, rule) => {
  const subjects = { mail: { text: "to" }, attach: { text: "to", paths: ["file"] } };
  expect(await createPolicy({ subjects }).suggest(name, input)).toBe(rule);
});

test.each([
  ["ls *", "'ls x/program'", "ask"],
  ["ls *", "ls\\ x/program", "ask"],
  ["npm run test *", 'npm run "test x"', "ask"],
  ["rm -r build cache", "rm -r 'build cache'", "ask"],
  ["git commit -m fix --dry-run", "git commit -m 'fix --dry-run'", "ask"],
  ["ls *", "'ls' 'a b'", "allow"],
  ["git commit -m fix*", "git commit -m 'fix the kettle'", "allow"],
  ["cat 'a b'", "cat 'a b'", "allow"],
  ['cat "a b/*', 'cat "a b/c"', "allow"],
])(
  "a space between a rule's words is no space inside a word: %s with %s is %s",
  async (pattern, command, decision) => {
    expect(await shell({ allow: [`Bash(${pattern})`] }, command)).toBe(decision);
  },
);
