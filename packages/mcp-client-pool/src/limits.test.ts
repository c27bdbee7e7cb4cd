import { modelText } from "@saddlery/contracts";
import { describe, expect, test, vi } from "vitest";
import { answerMcp, codes, hostile, openPool, serveHttp } from "#testing";

const ROUTES = [
  ["stdio", "legacy"],
  ["stdio", "modern"],
  ["json", "legacy"],
  ["json", "modern"],
  ["events", "legacy"],
  ["events", "modern"],
  ["sse", "legacy"],
];

/** A pool of one hostile server, `s`. */
async function open(args, options = {}) {
  const opened = openPool({ s: await hostile(args) }, options);
  await opened.pool.settled();
  return {
    ...opened,
    act: (kind, size, context) => opened.call("s__act", { kind, size }, context),
    tool: async (name) => (await opened.pool.tools()).find(({ origin }) => origin.tool === name),
  };
}

const warning = (code, text) => ({ code, severity: "warning", message: expect.stringContaining(text) });

describe.each(ROUTES)("over %s, in the %s protocol", (transport, era) => {
  const route = `${transport} ${era}`;

  test("a deep, oversized or malformed tool is skipped or cut by name, and costs no other", async () => {
    const { pool, act, names, tool } = await open(`${route} deepSchema 5000`);
    expect(pool.status()).toMatchObject([{ state: "ready", protocol: era }]);
    expect(pool.diagnostics()).toEqual([warning("tool-too-large", "(maxMessageDepth)")]);
    for (const [kind, size, expected] of [
      [
        "largeSchema",
        5e6,
        warning("tool-too-large", '"odd" is over the limit of 262144 bytes (maxToolBytes)'),
      ],
      [
        "deepSchema",
        5000,
        warning("tool-too-large", '"odd" is over the limit of 256 levels (maxMessageDepth)'),
      ],
      ["malformed", 0, warning("tool-list-irregular", '"odd" is malformed')],
    ]) {
      await act(kind, size);
      await expect.poll(pool.diagnostics).toContainEqual(expected);
      expect(await names()).toEqual(["s__act", "s__last"]);
    }
    await act("description", 5e6);
    await expect.poll(pool.diagnostics).toEqual([warning("description-cut", "(maxDescriptionBytes)")]);
    expect((await tool("odd")).description).toMatch(/^x{65536} \[Cut at .*maxDescriptionBytes\)\.\]$/);
  });

  test("long instructions are cut, and say so", async () => {
    const { pool } = await open(`${route} instructions 5000000`);
    expect(pool.instructions()[0].text).toMatch(/^x{65536} \[Cut at .*maxInstructionsBytes\)\.\]$/);
    expect(pool.diagnostics()).toEqual([warning("instructions-cut", "(maxInstructionsBytes)")]);
  });

  test("a deep message is dropped and reported, and the connection goes on", async () => {
    const { pool, act } = await open(route);
    for (const kind of ["strayReply", "deepNotice", "deepRequest"])
      expect(await act(kind, 9000)).toBe("done");
    for (const kind of ["deepResult", "deepError"])
      expect(await act(kind, 9000)).toMatch(/^Outcome unknown.*256 levels \(maxMessageDepth\)/);
    expect(pool.diagnostics()).toEqual([warning("message-refused", "(maxMessageDepth)")]);
    expect(await act("listings")).toBe("1");
  });

  test("too many bytes, values or requests end the call by name, and the next call works", async () => {
    const { act } = await open(route, {
      maxMessageBytes: 100_000,
      maxMessageValues: 1000,
      maxServerRequests: 20,
    });
    for (const [kind, size, limit] of [
      ["largeResult", 100_000, "maxMessageBytes"],
      ["wideResult", 1000, "maxMessageValues"],
      ["requests", 100, "maxServerRequests"],
      ["inputRequests", 21, "maxServerRequests"],
    ]) {
      expect(await act(kind, size)).toContain(`(${limit})`);
      expect(await act("nothing")).toBe("done");
    }
    // Brackets and commas in a string are neither levels nor values.
    expect(await act("brackets", 2000)).toBe('\\"[{,\\'.repeat(2000));
  });

  test("40,000 progress notices all arrive, in order and before the result", async () => {
    const { act } = await open(route);
    const steps = [];
    expect(await act("progress", 40_000, { onProgress: ({ progress }) => steps.push(progress) })).toBe(
      "done",
    );
    expect(steps).toEqual(Array.from({ length: 40_000 }, (_, index) => index));
  });

  test("a long error is cut, and odd parts of a result become text", async () => {
    const { act, tool } = await open(route);
    const error = await act("longError", 5e6);
    expect(error).toContain("(maxErrorBytes)");
    expect(error.length).toBeLessThan(5000);
    expect(modelText(await (await tool("act")).call({ kind: "oddParts" }))).toBe(
      '{"type":{"toString":1}}\n{"type":"resource","resource":{"uri":{"toString":1}}}',
    );
  });
});

describe.each(ROUTES.filter(([transport]) => transport === "json" || transport === "sse"))(
  "an HTTP error, over %s in the %s protocol",
  (transport, era) => {
    test("is bounded like a message", async () => {
      const { act } = await open(`${transport} ${era}`);
      expect(await act("http500", 150 * 2 ** 20)).toMatch(/^Outcome unknown.*\(maxMessageBytes\)/);
      expect(await act("http500", 2 ** 20)).toMatch(/^Outcome unknown.{4000,4500}\(maxErrorBytes\)/);
      expect(await act("http400", 9000)).toContain("(maxMessageDepth)");
    });
  },
);

describe("lists", () => {
  test.each([
    ["manyTools 20000", {}, 10_000, "too-many-tools", "(maxTools)"],
    ["manyTools 100", { maxToolListBytes: 500 }, 11, "too-many-tools", "(maxToolListBytes)"],
    ["pages 5000", {}, 1001, "tool-list-irregular", "(maxToolPages)"],
  ])(
    "%s with %j keeps the first tools, and names the limit",
    async (listing, options, count, code, limit) => {
      const { pool, names } = await open(`stdio legacy ${listing}`, options);
      expect(await names()).toHaveLength(count);
      expect(pool.diagnostics()).toEqual([warning(code, limit)]);
    },
  );

  test.each([
    ["deepSchema 300", { maxMessageDepth: 305 }],
    ["largeSchema 300000", { maxToolBytes: 400_000 }],
    ["description 100000", { maxDescriptionBytes: 200_000 }],
    ["instructions 100000", { maxInstructionsBytes: Number.POSITIVE_INFINITY }],
    ["manyTools 10000", { maxTools: 10_002 }],
    ["pages 1001", { maxToolPages: 1001 }],
  ])("%s is whole with %j", async (listing, options) => {
    const { pool } = await open(`stdio legacy ${listing}`, options);
    expect(pool.status()[0].state).toBe("ready");
    expect(pool.diagnostics()).toEqual([]);
  });

  test("a schema one level too deep is skipped, and never offered with a part missing", async () => {
    const { names } = await open("stdio legacy deepSchema 300", { maxMessageDepth: 304 });
    expect(await names()).toEqual(["s__act", "s__last"]);
  });

  test("a limit that is not a number is the default", async () => {
    const { pool } = await open("stdio legacy largeSchema 300000", { maxToolBytes: Number.NaN });
    expect(codes(pool.diagnostics())).toEqual(["tool-too-large"]);
  });

  test("a tool with a forbidden x-mcp-header is skipped only where headers are sent", async () => {
    expect(await (await open("json modern headers")).names()).toEqual(["s__act", "s__fine", "s__last"]);
    expect(await (await open("stdio modern headers")).names()).toHaveLength(8);
    expect(await (await open("json legacy headers")).names()).toHaveLength(8);
  });

  test("when a changed list cannot be read, the last one stands, with a warning until it can", async () => {
    const { pool, act, names } = await open("stdio legacy");
    await act("broken");
    await expect.poll(pool.diagnostics).toEqual([warning("tool-list-stale", "no list")]);
    expect(await names()).toEqual(["s__act", "s__last"]);
    await act("plain");
    await expect.poll(pool.diagnostics).toEqual([]);
  });

  test("a server that announces a change with every list is not listed without a pause", async () => {
    const { act } = await open("stdio legacy restless");
    const start = Date.now();
    await expect.poll(async () => Number(await act("listings"))).toBeGreaterThan(4);
    const listings = Number(await act("listings"));
    // A slower machine only makes this easier to meet.
    expect(listings).toBeLessThanOrEqual(4 + (Date.now() - start) / 200);
  });
});

describe("a server's requests", () => {
  test("stop counting once they are answered", async () => {
    const { act } = await open("stdio legacy", { maxServerRequests: 20 });
    for (let round = 0; round < 5; round++) expect(await act("requests", 10)).toBe("done");
    expect(await act("listings")).toBe("1");
  });

  test("stop counting once they are cancelled", async () => {
    const { act } = await open("stdio legacy", { maxServerRequests: 20 });
    for (let round = 0; round < 5; round++) expect(await act("cancelledRequests", 10)).toBe("done");
    expect(await act("listings")).toBe("1");
  });

  test("go on counting while the server does not accept their answers", async () => {
    let stream = null;
    let callId = null;
    let pings = 0;
    const send = (message) => stream.write(`data: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`);
    const url = await serveHttp((_, response, body) => {
      const { id, method, result } = JSON.parse(body || "{}");
      if (method === "tools/call") {
        stream = response.writeHead(200, { "content-type": "text/event-stream" });
        callId = id;
      } else if (!result) return answerMcp(response, body);
      // The POST of each answer is left open, and the next ping follows it.
      pings++;
      send(pings <= 20 ? { id: `q${pings}`, method: "ping" } : { id: callId, result: { content: [] } });
    });
    const { call } = openPool({ s: { url } }, { maxServerRequests: 5 });
    expect(await call("s__go")).toContain("(maxServerRequests)");
  });

  test("cannot pass the limit by sharing one id", async () => {
    const { pool, act } = await open("json legacy");
    expect(await act("sameRequest", 5000)).toBe("done");
    expect(pool.diagnostics()).toEqual([warning("message-refused", "still open")]);
  });

  test("a batch holds no more messages than there may be requests", async () => {
    const { act } = await open("json legacy");
    expect(await act("strayReplies", 5000)).toContain("(maxServerRequests)");
  });
});

test("many values are refused in a message's envelope, and not in its payload", async () => {
  const { act } = await open("stdio modern");
  expect(await act("wideEnvelope", 60_000)).toMatch(/^Outcome unknown.*\(maxEnvelopeValues\)/);
  expect(await act("wideResult", 60_000)).toBe("done");
  expect((await act("manyParts", 60_000)).split("\n")).toHaveLength(60_000);
});

test("a probe's answer of 300,000 open lists only means that the server is an older one", async () => {
  const { pool } = await open("json legacy probe 300000");
  expect(pool.status()).toMatchObject([{ state: "ready", protocol: "legacy" }]);
});

test("a failed result is cut at its limit with a note, and a successful one is not", async () => {
  const { act, tool } = await open("stdio legacy", { maxFailedResultBytes: 10_000 });
  expect(await act("longFailure", 20_000)).toMatch(
    /^(x ){4000,5000}\n\[The rest .*maxFailedResultBytes\)\.\]$/,
  );
  const wide = await (await tool("act")).call({ kind: "wideFailure", size: 1000 });
  expect(wide.structuredContent.rows.length).toBeLessThan(200);
  expect(wide.content.at(-1).text).toContain("(maxFailedResultBytes)");
  expect(await act("largeResult", 20_000)).toHaveLength(20_000);
});

test("the end of a long stderr is quoted, with a note", async () => {
  const { pool, act } = await open("stdio legacy");
  await act("stderr", 5e6);
  expect(pool.status()[0].stderr).toMatch(/^\[Cut at .*maxErrorBytes\)\.\] x{4096}$/);
});

// Vitest fails the run on any uncaught error or unhandled rejection.
describe.each([
  [
    "throws",
    () => {
      throw new Error("The host failed.");
    },
  ],
  ["rejects", () => Promise.reject(new Error("The host failed."))],
])("a callback that %s", (_, fail) => {
  test("reaches neither the process nor the call, and is called again", async () => {
    // A mock would handle the rejections itself.
    const counts = { status: 0, change: 0, progress: 0 };
    const failing = (name) => () => {
      counts[name]++;
      return fail();
    };
    const { pool, act } = await open("stdio legacy", { onStatus: failing("status") });
    const later = vi.fn();
    pool.subscribe(failing("change"));
    pool.subscribe(later);
    expect(await act("progress", 3, { onProgress: failing("progress") })).toBe("done");
    await act("manyTools", 1);
    await expect.poll(() => later).toHaveBeenCalled();
    expect(counts).toEqual({ status: 3, change: 1, progress: 3 });
  });
});
