import { expect, test } from "vitest";
import { codes, saddlery, sandbox, skillFile, skillServer } from "#testing";

const JAM = {
  at: "jam",
  body: "Add sugar.",
  header: { description: "Preserve fruit", "allowed-tools": "Bash(make:*)", hooks: { Stop: "x" } },
  files: { "run.sh": "v1" },
};

/** A project with one skill of its own, and with these servers approved. */
async function project(servers) {
  const { workspace } = sandbox({
    "repo/.agents/skills/jam/SKILL.md": skillFile("jam"),
    "repo/.mcp.json": JSON.stringify({ mcpServers: servers }),
  });
  const run = (...args) => saddlery(workspace, ...args);
  const json = async (...args) => JSON.parse((await run(...args, "--json")).stdout);
  return { run, json };
}

test("list, search, why, show and inspect have an approved server's skills, and start it once for its lists", async () => {
  const docs = skillServer([JAM, { at: "bad", edit: (entry) => ({ ...entry, resources: [] }) }]);
  const { run, json } = await project({ docs: docs.config });
  expect(await run("skills", "list")).toMatchObject({
    stdout: expect.not.stringContaining("docs:jam"),
    stderr: expect.stringContaining("needs-approval"),
  });
  expect((await run("skills", "why", "docs:jam")).stdout).toContain('"docs" is not approved');
  await run("trust", "--yes");
  expect((await run("skills", "list", "--no-servers")).stdout).not.toContain("docs:jam");
  expect((await run("skills", "why", "jam")).stdout).toContain(".agents/skills/jam");
  expect(docs.log()).toEqual([]);

  const listed = await run("skills", "list");
  expect(listed.stdout).toMatch(/ docs:jam +server +Preserve fruit\n +jam +project/);
  expect(listed.stderr).toContain("skill://bad/SKILL.md");
  expect((await run("inspect")).stdout).toMatch(/ docs:jam +server +skill:\/\/jam\/SKILL.md/m);
  expect((await json("skills", "search", "fruit")).skills).toMatchObject([{ remote: { server: "docs" } }]);
  const why = await run("skills", "why", "docs:jam");
  expect(why.stdout).toMatch(
    /^wins +skill:\/\/jam\/SKILL.md \(the MCP server docs\)\nmodel +can use it\napproved +no/,
  );
  expect(why.stderr).toContain("skill-field-ignored docs:skill://jam/SKILL.md");
  expect((await run("skills", "why", "docs:bad")).stdout).toMatch(
    /^refused +The skill .* do not include its SKILL.md/m,
  );
  expect([docs.log("start").length, docs.log("resources/")]).toEqual([1, []]);
  expect((await run("skills", "show", "docs:jam")).stdout).toMatch(/mcp_server="docs".*Add sugar/s);
  expect((await run("skills", "show", "docs:jam", "--file", "run.sh")).stdout).toBe("v1\n");
});

test("list says which server could not be asked", async () => {
  const { json } = await project({ broken: { command: "no-such-program" } });
  const { skills, diagnostics } = await json("skills", "list", "--trust");
  expect([skills.length, codes(diagnostics)]).toEqual([1, ["server-skills-unknown"]]);
});

test("approve writes out the invisible characters in what a skill asks for", async () => {
  const docs = skillServer([{ ...JAM, header: { ...JAM.header, "allowed-tools": "Bash(make\u3164)" } }]);
  const { run } = await project({ docs: docs.config });
  expect((await run("skills", "approve", "docs:jam", "--trust")).stdout).toContain("Bash(make\\u3164)");
});

test("approve covers a skill as it is now, and fetches none of it", async () => {
  const docs = skillServer([JAM, { at: "daily", isDynamic: true }]);
  const { run, json } = await project({ docs: docs.config });
  const isApproved = async () => (await json("skills", "why", "docs:jam")).approved;
  await run("trust", "--yes");
  const unanswered = await run("skills", "approve", "docs:jam");
  expect([unanswered.status, await isApproved()]).toEqual([1, false]);
  expect(unanswered.stdout).toMatch(/has run.sh \(2 bytes\).*asks for the tools Bash\(make:\*\)/s);

  await run("skills", "approve", "docs:jam", "--yes");
  expect(await isApproved()).toBe(true);
  docs.offer([
    { ...JAM, files: { "run.sh": "v2" } },
    { at: "daily", isDynamic: true },
  ]);
  expect(await run("skills", "approve", "docs:daily", "--yes")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("on demand"),
  });
  expect(await isApproved()).toBe(false);
  await run("skills", "approve", "docs:jam", "--yes");
  expect((await json("skills", "approve", "docs:jam", "--revoke")).revoked).toHaveLength(1);
  expect([await isApproved(), docs.log("resources/")]).toEqual([false, []]);
  await run("skills", "approve", "docs:jam", "--yes");
  docs.offer([]);
  expect((await json("skills", "approve", "docs:skill://jam/SKILL.md", "--revoke")).revoked).toHaveLength(1);
  expect((await run("skills", "approve", "jam")).status).toBe(2);
});
