import { expect, test } from "vitest";
import { escapeAttribute, SaddleryError } from "./index.js";
import { redactServer, redactText, redactValue, serverSecrets } from "./redact.js";

test("an error from another copy of the package is still a SaddleryError", async () => {
  const copy = await import("./error.js?copy");
  expect(copy.SaddleryError).not.toBe(SaddleryError);
  expect(new copy.SaddleryError("a", "b")).toBeInstanceOf(SaddleryError);
  expect(new Error("b")).not.toBeInstanceOf(SaddleryError);
});

test("an attribute cannot end its tag or its line", () => {
  expect(escapeAttribute('a">\n<b')).toBe("a&#34;&#62;&#10;&#60;b");
});

const config = {
  command: "serve",
  args: [
    "--key",
    "canary-1",
    "--token=canary 2",
    "-e",
    "A=canary-3",
    "postgres://me:canary-4@db/x",
    "./docs",
  ],
  env: { POT: "canary-5", KEPT: "${TEA}", FALLBACK: "${TEA:-canary-6}" },
  url: "https://example.test/mcp?pot=canary-7",
  headers: { "X-Pot": "Bearer canary-8", Authorization: "Bearer ${TOKEN}" },
};

test("a config hides secrets wherever they stand, and keeps references and plain arguments", () => {
  const shown = redactServer(config);
  expect(JSON.stringify(shown)).not.toContain("canary");
  expect(shown.args).toEqual([
    "--key",
    "[redacted]",
    "--token=[redacted]",
    "-e",
    "A=[redacted]",
    "postgres://me:[redacted]@db/x",
    "./docs",
  ]);
  expect([shown.env.KEPT, shown.headers.Authorization]).toEqual(["${TEA}", "Bearer ${TOKEN}"]);
});

test("a config's secrets are hidden in a log, encoded or not", () => {
  const log = "canary-1 canary%202 canary-4 canary-5 canary-7 canary-8 end";
  expect(redactText(log, serverSecrets(config))).toBe(`${"[redacted] ".repeat(6)}end`);
});

test("a value hides fields by name and text by shape", () => {
  expect(redactValue({ apiKey: "a", rows: [{ note: "use ghp_abcdefghijklmnop" }], n: 1 })).toEqual({
    apiKey: "[redacted]",
    rows: [{ note: "use [redacted]" }],
    n: 1,
  });
});
