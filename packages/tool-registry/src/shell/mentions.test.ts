import { expect, test } from "vitest";
import { createPolicy } from "../index.js";

const policy = createPolicy({ allow: ["*"], deny: ["Bash(rm *)", "Bash(git\u00a0push:*)"] });
const decide = async (command, tool = "Bash", subject = undefined) =>
  (await policy.check(tool, { command }, undefined, subject)).decision;

test.each([
  "git clone -u rm . y",
  "git clone -urm . y",
  "git ls-remote --u=rm .",
  "git rebase --exe rm HEAD~1",
  "git rebase -ix rm HEAD~1",
  "man -P rm ls",
  "apt-get -o APT::Update::Pre-Invoke::=rm update",
  "npm test --script-shell rm",
  "rg --pre rm x",
  "make -f - <<< 'a:;rm x'",
  "printf 'a:\\n\\trm x' | make -f -",
])("%j may run a denied program, so it is asked about", async (command) => {
  expect(await decide(command)).toBe("ask");
});

test.each([
  "git rm a",
  "docker rm -f a",
  "git commit -am 'rm old files'",
  "gh pr create --title 'rm a'",
  "man rm",
  "rg -n 'rm -rf'",
])("%j only names it", async (command) => expect(await decide(command)).toBe("allow"));

test("a rule against a command holds for a shell tool of any name, and for no other tool", async () => {
  expect(await decide("git push", "run_shell")).toBe("deny");
  expect(await decide("git push", "host", { command: "command" })).toBe("deny");
  expect(await decide("echo x | bash", "run_shell")).toBe("ask");
  expect(await decide("git log", "run_shell")).toBe("allow");
  expect(await decide("rm key", "redis")).toBe("allow");
});
