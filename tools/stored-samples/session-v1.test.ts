// A host's session as format version 1 saved it. It must go on in every later release: add samples, and never change this.
import { createHost } from "@saddlery/host";
import { expect, onTestFinished, test } from "vitest";
import { sandbox, textOf } from "#testing";

const STATE = {
  version: 1,
  content:
    '{"id":"one","options":{"role":{"name":"r","disallowedTools":["bash"]}},"limits":[{"disallowedTools":["bash"]}],"added":[{"name":"jam","content":"Boil"}],"skills":{"version":1,"turn":1,"active":[{"name":"tea","args":"green"}],"pinned":[]},"tools":{"version":1,"found":["long"],"results":[{"id":"ra6e6a25ec5ca8ee","text":"a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a a END"}],"consent":["f1fc1ba8816c3e4704c36e0defd462749b6c079c176aec5a54aaffe52dde2972"]},"prompt":{"version":1,"touched":["api/a"],"given":["8f9505e9374c0ba52077ff7eff1818c3"]},"fingerprints":{"listing":"265c099bd471440b57d4dbb62ec05d74","bodies":[["tea","f374dff216507187cfb1503f5c3fb039"]],"servers":[]}}',
  checksum: "483c7b2874e480512635bb2d84138bf9",
};

const tool = (name, text, subject) => ({
  name,
  description: name,
  inputSchema: {},
  subject,
  call: async () => ({ content: [{ type: "text", text }] }),
});

test("a saved session", async () => {
  const { workspace } = sandbox({
    "repo/api/AGENTS.md": "API rule",
    "repo/skills/tea/SKILL.md": "---\ndescription: Tea\n---\nBrew $ARGUMENTS",
  });
  const host = await createHost({
    workspace,
    watch: false,
    tools: [
      tool("read", "Text", { paths: ["path"] }),
      tool("long", `${"a ".repeat(150)}END`),
      tool("bash", ""),
    ],
    permissions: { allow: ["read", "search_tools"] },
    registryOptions: { maxResultTokens: 150, defer: ({ name }) => name === "long" },
  });
  onTestFinished(host.close);
  const session = await host.createSession({ state: STATE });
  expect([session.id, session.skillNames()]).toEqual(["one", ["jam", "tea"]]);
  const names = (await session.tools()).map(({ name }) => name);
  expect(names.sort()).toEqual(["long", "read", "read_result", "search_skills", "search_tools", "skill"]);
  expect(await session.reinject()).toMatch(/API rule.*Brew green/s);
  expect(textOf(await session.tool("read", { path: "api/b" }))).toBe("Text");
  expect(textOf(await session.tool("read_result", { id: "ra6e6a25ec5ca8ee", offset: 280 }))).toContain("END");
  expect((await session.registry.check("long", {})).decision).toBe("allow");
  expect(session.notices().filter(({ code }) => code.endsWith("-changed"))).toEqual([]);
});
