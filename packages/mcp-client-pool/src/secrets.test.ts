import { expect, test } from "vitest";
import { hostile, openPool } from "#testing";

const SECRET = "canary-of-the-tea-pot";

async function open(route, options = {}) {
  const server = await hostile(route, { POT: SECRET, PIN: "48151623" });
  // A header's value is a secret too. These are also the protocol's own words, which must survive.
  const headers = { A: SECRET, B: "48151623", C: "text", D: "resource" };
  const { pool, call } = openPool({ s: { ...server, headers } }, options);
  const tools = await pool.tools();
  return { pool, tools, act: (kind, size) => call("s__act", { kind, size }) };
}

test.each(["stdio legacy", "events modern"])(
  "over %s, no part of a failed result or its progress holds a secret",
  async (route) => {
    const { tools } = await open(route);
    const messages = [];
    const result = await tools[0].call(
      { kind: "leak" },
      { onProgress: ({ message }) => messages.push(message) },
    );
    expect(messages).toEqual(["trying [redacted]"]);
    expect(result).toEqual({
      isError: true,
      content: [
        { type: "text", text: "bad [redacted]", _meta: { sent: "[redacted]" } },
        { type: "resource_link", uri: "note://[redacted]", name: "[redacted]", description: "[redacted]" },
        { type: "resource", resource: { uri: "note://a", text: "[redacted]" } },
        { type: "text", text: "[resource: not shown, because it holds a secret]" },
        { type: "image", mimeType: "image/png", data: btoa("a picture") },
        { type: "text", text: "[audio: not shown, because it holds a secret]" },
        { type: "text", text: '{"type":"unheard-of","sent":"[redacted]"}' },
      ],
      structuredContent: { status: 401, sent: [{ "[redacted]": "key [redacted]" }], pin: "[redacted]" },
    });
  },
);

test("a cut never leaves the start of a secret", async () => {
  const { act } = await open("stdio legacy", { maxErrorBytes: 200, maxFailedResultBytes: 456 });
  for (let size = 150; size <= 210; size += 2) {
    expect(await act("longError", size)).not.toContain("can");
    expect(await act("longFailure", size)).not.toContain("can");
  }
});

test("nor does the cut of a description, which would reach the cache", async () => {
  const { tools } = await open("stdio legacy description 190", { maxDescriptionBytes: 200 });
  expect(tools[1].description).toMatch(/^x{190} \[Cut/);
});

test("the cut of stderr never leaves the end of a secret", async () => {
  const { pool, act } = await open("stdio legacy", { maxErrorBytes: 200 });
  await act("stderr", 190);
  expect(pool.status()[0].stderr).toMatch(/\] \[redacted\]x{190}$/);
});

test("the cause of a failed listing holds no secret", async () => {
  const { pool, act } = await open("stdio legacy");
  await act("broken");
  await expect.poll(() => pool.diagnostics()[0]?.message).toContain("no list for [redacted]");
});
