import fc from "fast-check";
import { expect, test } from "vitest";
import { REDACTED, redactServer, redactText, redactValue } from "./redact.js";

test("exactly the characters that belong to an occurrence of a secret are hidden", () => {
  const word = (minLength, maxLength) => fc.string({ unit: fc.constantFrom("x", "y"), minLength, maxLength });
  fc.assert(
    fc.property(word(0, 30), fc.array(word(4, 7), { maxLength: 4 }), (text, secrets) => {
      const isHidden = (at) =>
        secrets.some((secret) =>
          [...secret].some((_, back) => back <= at && text.startsWith(secret, at - back)),
        );
      const expected = [...text].map((character, at) => (isHidden(at) ? "#" : character)).join("");
      const shown = redactText(text, secrets).replaceAll(REDACTED, "#");
      expect(shown.replace(/#+/g, "#")).toBe(expected.replace(/#+/g, "#"));
    }),
    { numRuns: 500 },
  );
});

test("of two secrets that overlap, no part is left", () => {
  expect(redactText("<green-tea-pot>", ["green-tea", "tea-pot"])).toBe("<[redacted]>");
});

test("a token of many megabytes is hidden", () => {
  const long = "a".repeat(12_000_000);
  expect(redactText(`sk-${long} Bearer ${long}`)).toBe("[redacted] Bearer [redacted]");
});

test("with more secrets than can be looked for, the whole text is hidden", () => {
  const secrets = Array.from({ length: 60_000 }, (_, index) => `secret-${index}`);
  expect(redactText("it holds secret-7", secrets)).toBe(REDACTED);
});

test("only a value that is nothing but references stays", () => {
  const env = { A: "${A}${B}", B: "Basic ${A}", C: "${A}Bearer ", D: "${${A}}" };
  expect(redactServer({ env }).env).toEqual({ ...env, C: REDACTED, D: REDACTED });
});

test("what lies too deep is hidden", () => {
  const deep = JSON.parse(`${"[".repeat(20_000)}"canary"${"]".repeat(20_000)}`);
  expect(JSON.stringify(redactValue(deep))).toBe(`${"[".repeat(200)}"[redacted]"${"]".repeat(200)}`);
});
