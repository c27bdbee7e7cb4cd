import { expect, test } from "vitest";
import { saddlery, sandbox } from "#testing";

test("check prints the decision and its rule, and succeeds only for allow", async () => {
  const { workspace } = sandbox();
  const check = (...args) =>
    saddlery(workspace, "permissions", "check", "--allow", "Bash(ls *)", "--deny", "Edit(vault/**)", ...args);
  expect(await check("bash", "ls -l")).toMatchObject({
    status: 0,
    stdout: "allow: the rule Bash(ls *) allows it\n",
  });
  expect(await check("bash", '{"command":"ls > a"}')).toMatchObject({
    status: 1,
    stdout: "ask: it redirects to or from a file\n",
  });
  expect(JSON.parse((await check("edit", "a/../vault/b", "--json")).stdout)).toMatchObject({
    decision: "deny",
    rule: "Edit(vault/**)",
  });
});
