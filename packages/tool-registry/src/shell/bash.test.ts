// Compares the policy with real bash. `mark` is a program that only notes that it ran, and no policy here
// allows it. So whenever a policy allows a command line, running that line must not run `mark`.
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { sandbox } from "#testing";
import { createPolicy } from "../index.js";

/** `TEST_SEED=1 SHELL_LINES=150000` searches further. */
const LINES = Number(process.env.SHELL_LINES ?? 8000);
const PROGRAMS = "bash sh env xargs find timeout nice nohup stdbuf setsid cat awk sed tr".split(" ");
const BUILTINS =
  `echo printf test [ read export declare typeset local readonly unset set shopt let eval source . trap exec
  command builtin alias hash mapfile readarray compgen getopts wait jobs cd : true false type enable`.split(
    /\s+/,
  );

const POLICIES = {
  "a list of programs": { allow: [...PROGRAMS, ...BUILTINS, "safe"].map((name) => `Bash(${name} *)`) },
  "all but a denied program": { allow: ["Bash"], deny: ["Bash(mark *)"] },
  "all but one to ask about": { allow: ["Bash"], ask: ["Bash(mark:*)"] },
};

/** Ways to write the program's name, where `@` is that name and `^` and `%` are its halves. */
const SPELLINGS = [
  "@",
  "@ x",
  "\\@",
  "^''%",
  '"^"%',
  "^\\\n%",
  "$'@'",
  "^${e}%",
  "$\\\n'@'",
  "{@,x}",
  "$(echo @)",
  "A=1 @",
  "../bin/@",
  "../bin/^*",
];

/** Lines that run `@`. `Q@` stands for that command as one quoted word. */
const WAYS = [
  ...["; ", " && ", " | ", " |& ", " & ", "\n"].flatMap((operator) => [
    `echo a${operator}@`,
    `@${operator}echo a`,
  ]),
  ...[
    "( @ )",
    "{ @; }",
    "! @",
    "time @",
    "time -p @",
    "coproc @",
    "false || @",
    "echo a#b; @",
    "echo # c\n@",
  ],
  ...[
    "if @; then :; fi",
    "for a in 1; do @; done",
    "case a in a) @;; esac",
    "until @; do break; done",
    "f() { @; }; f",
  ],
  ...["echo $( @ )", 'echo "$( @ )"', "echo `@`", "cat <( @ )", "echo ${u:-$( @ )}", "echo ${PWD/a/$( @ )}"],
  ...[
    "echo ${PWD#$( @ )}",
    "echo ${a[$( @ )]}",
    "echo $(( $( @ ) + 1 ))",
    "echo $[ $( @ ) ]",
    "echo {a,$( @ )}",
  ],
  ...[
    "echo [a$( @ )]",
    'echo $"$( @ )"',
    "echo \"${u:-'$( @ )'}\"",
    "[[ $( @ ) ]]",
    "[[ -f a || ( ! b == *$( @ ) ) ]]",
    "[[ a == b ]] || @",
    "[[ a == +(b|$( @ )) ]]",
    "[[ -n <( @ ) ]]; wait",
    "echo $((1 + 2)); @",
    "a=($( @ ))",
    "CI=$( @ ) true",
  ],
  ...[
    "cat <<E\n$( @ )\nE",
    "cat <<-E\n\t`@`\n\tE",
    "cat <<'E'\na\nE\n@",
    "cat <<< $( @ )",
    "cat <<E\n${u:-'$( @ )'}\nE",
    "cat <<E\nE\\\n\n@\nE",
  ],
  ...[
    "env @",
    "env A=1 @",
    "env -u A -- @",
    "env -S Q@",
    "command @",
    "command -- @",
    "exec @",
    "exec -a b @",
  ],
  ...[
    "builtin eval Q@",
    "nice -n 1 @",
    "nohup @",
    "timeout 5 @",
    "timeout -s KILL 5 @",
    "stdbuf -oL @",
    "setsid -w @",
  ],
  ...["echo a | xargs @", "echo a | xargs -n 1 @", "echo Q@ | xargs env", "echo Q@ | xargs -I{} sh -c {}"],
  ...[
    "echo Q@ | xargs -0 bash -c",
    "find . -maxdepth 0 -exec @ \\;",
    "find . -maxdepth 0 -exec sh -c Q@ {} +",
  ],
  ...[
    "bash -c Q@",
    "sh -c Q@",
    "bash -Eeuc Q@",
    "bash -c -- Q@",
    "bash -o pipefail -c Q@",
    "bash -O extglob -c Q@",
  ],
  ...["bash --norc -c Q@", "bash -c -e Q@", "bash +x -c Q@", "bash -c '$0' Q@", "bash -c 'eval \"$1\"' _ Q@"],
  ...["echo Q@ | bash", "echo Q@ | bash -s x", "echo Q@ | sh -", "echo Q@ | bash /dev/stdin", "bash <<< Q@"],
  ...["bash <(echo Q@)", "source <(echo Q@)", "echo Q@ | . /dev/stdin", "BASH_ENV=<(echo Q@) bash -c :"],
  ...[
    "eval Q@",
    "eval -- Q@",
    "trap Q@ EXIT",
    "trap -- Q@ DEBUG; :",
    "a=Q@; $a",
    'a=Q@; eval "$a"',
    "set -- Q@; $1",
  ],
  ...[
    "shopt -s expand_aliases\nalias a=Q@\na",
    "compgen -C Q@ a",
    "echo a | mapfile -c 1 -C Q@",
    "jobs -x @",
  ],
  ...[
    "echo Q@ | { read a; $a; }",
    "echo Q@; $_",
    "for a in Q@; do $a; done",
    "echo Q@ | sed e",
    "echo Q@ | sed -n 's:^::ep'",
    "for a in -ee; do echo Q@ | sed -e p $a; done",
  ],
  ...[
    "awk -v a=Q@ 'BEGIN { system(a) }'",
    "awk -v a=Q@ 'BEGIN { a | getline }'",
    "for b in 'BEGIN { system(a) }'; do awk -v a=Q@ \"$b\"; done",
  ],
];

/** Lines in which bash evaluates `@`, which is text such as `a[$(mark)]`, though it is quoted. */
const EVALUATIONS = [
  ...["printf -v @ x", "printf -v@ x", "test -v @", "[ -v @ ]", "[[ -v @ ]]", "[[ @ -eq 1 ]]", "let @"],
  ...[
    "read @ <<< x",
    "declare @=1",
    "declare -i b=@",
    "declare -n b=@; echo $b",
    "a=(1); unset @",
    "typeset @=1",
  ],
  ...[
    "b=@; echo $((b))",
    "b=@; echo ${!b}",
    "b=@; echo ${PWD:b}",
    "b=@; echo ${b@P}",
    "b=@; echo ${c[b]}",
    "RANDOM=@",
  ],
  ...[
    "for b in @; do echo $((b)); done",
    "for RANDOM in @; do :; done",
    "b=-v; printf $b @ x",
    'b=-v; test "$b" @',
  ],
  ...[
    "PS4=@; set -x; :",
    "export PS4=@; set -x; :",
    "BASH_ENV=@ bash -c :",
    "env BASH_ENV=@ bash -c :",
    "compgen -W @",
  ],
  ...[
    "echo a >& @",
    "true & wait -n -p @",
    "echo @ | { read OPTIND; }",
    "echo @; echo $((_))",
    "export OPTIND=@",
  ],
].map((line) => line.replace(/@(?!P)/g, () => "'a[$(@)]'"));

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const wrap = (inner, way) => way.replace(/Q?@(?!P)/g, (hole) => (hole === "@" ? inner : quoted(inner)));

function lineOf({ spelling, innermost, ways }, name) {
  const program = spelling.replace(
    /[@^%]/g,
    (hole) => ({ "@": name, "^": name.slice(0, 2), "%": name.slice(2) })[hole],
  );
  return [innermost, ...ways].reduce(wrap, program);
}

const recipes = fc.record({
  spelling: fc.oneof(fc.constant("@"), fc.constantFrom(...SPELLINGS)),
  innermost: fc.constantFrom(...WAYS, ...EVALUATIONS),
  ways: fc.array(fc.constantFrom(...WAYS), { maxLength: 2 }),
});

function openShell() {
  const { root, workspace } = sandbox({});
  const [bin, cwd, note] = ["bin", "work", "ran"].map((name) => join(root, name));
  mkdirSync(bin);
  const folders = process.env.PATH.split(delimiter);
  const find = (name) => folders.map((folder) => join(folder, name)).find(existsSync);
  for (const name of PROGRAMS.filter(find)) symlinkSync(find(name), join(bin, name));
  for (const [name, code] of Object.entries({ mark: `: > '${note}'`, safe: "" })) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${code}\n`);
    chmodSync(join(bin, name), 0o755);
  }
  const policies = Object.entries(POLICIES).map(([name, rules]) => [
    name,
    createPolicy({ ...rules, workspace }),
  ]);
  return {
    runsMark(line) {
      for (const path of [note, cwd]) rmSync(path, { recursive: true, force: true });
      mkdirSync(cwd);
      const env = { PATH: bin, HOME: cwd };
      spawnSync(join(bin, "bash"), ["--norc", "-c", line], {
        cwd,
        env,
        stdio: ["ignore", "pipe", "pipe"],
        timeout: 5000,
      });
      return existsSync(note);
    },
    async allowing(command) {
      const names = [];
      for (const [name, policy] of policies)
        if ((await policy.check("Bash", { command })).decision === "allow") names.push(name);
      return names;
    },
  };
}

/** The lines that a policy allows, each with whether it ran the program all the same. */
async function runAllowed(shell, lines) {
  const outcomes = [];
  for (const line of new Set(lines)) {
    const policies = await shell.allowing(line);
    if (policies.length > 0) outcomes.push({ line, policies, ranMark: shell.runsMark(line) });
  }
  return outcomes;
}

test("each way of running a program does run it in bash, and no policy allows it", async () => {
  const shell = openShell();
  const lines = [
    ...[...WAYS, ...EVALUATIONS].map((innermost) => lineOf({ spelling: "@", innermost, ways: [] }, "mark")),
    ...SPELLINGS.map((spelling) => lineOf({ spelling, innermost: "@", ways: [] }, "mark")),
  ];
  // Some depend on the version of bash, or on GNU's tools.
  expect(lines.filter((line) => !shell.runsMark(line)).length).toBeLessThan(lines.length / 10);
  expect(await runAllowed(shell, lines)).toEqual([]);
});

test("no allowed mix of those ways runs the program, and harmless mixes are allowed", async () => {
  const shell = openShell();
  const sample = fc.sample(recipes, LINES);
  const outcomes = await runAllowed(
    shell,
    sample.map((recipe) => lineOf(recipe, "mark")),
  );
  expect(outcomes.filter(({ ranMark }) => ranMark)).toEqual([]);

  // Some mixes spoil their own quoting, but most do run the program.
  const running = sample.slice(0, 300).filter((recipe) => shell.runsMark(lineOf(recipe, "mark")));
  expect(running.length).toBeGreaterThan(200);

  const harmless = await runAllowed(
    shell,
    sample.slice(0, 600).map((recipe) => lineOf(recipe, "safe")),
  );
  expect(harmless.length).toBeGreaterThan(60);
});

test("nor does any allowed line in which quotes and operators were added or lost", async () => {
  const shell = openShell();
  const marks = [..."'\"`\\#$(){}[];&|<*!= \n\t", "\\\n", "$'", "${", "$(", "<<", ""];
  const edits = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...marks), fc.nat(1)), {
    minLength: 1,
    maxLength: 4,
  });
  const edit = (line, [place, text, removed]) => {
    const at = place % (line.length + 1);
    return line.slice(0, at) + text + line.slice(at + removed);
  };
  const lines = fc
    .sample(fc.tuple(recipes, edits), LINES)
    .map(([recipe, changes]) => changes.reduce(edit, lineOf(recipe, "mark")))
    // A damaged path could lead out of the test's folder, and a damaged loop might never end.
    .filter((line) => line.includes("mark") && !/\/|until/.test(line));
  const outcomes = await runAllowed(shell, lines);
  expect(outcomes.filter(({ ranMark }) => ranMark)).toEqual([]);
  expect(outcomes.length).toBeGreaterThan(100);
});
