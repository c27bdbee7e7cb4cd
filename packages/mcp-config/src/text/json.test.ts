import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { json } from "./json.js";
import { SyntaxFault } from "./syntax.js";

const TOKENS = [
  "{",
  "}",
  "[",
  "]",
  ",",
  ":",
  '"a":',
  '"\\\\"',
  '"\\"//"',
  '"',
  "1",
  "-",
  "null",
  " ",
  "\n",
  "\r",
  "/",
  "//,",
  "/*]*/",
  "/*",
];

test("a text is read as jsonc-parser reads it, and refused where that finds a fault", () => {
  const inside = fc.string({ unit: fc.constantFrom(...TOKENS), maxLength: 6 });
  const frame = fc.constantFrom(["", ""], ["[", "]"], ["[1", "]"], ['{"b":', "}"], ['{"b":[]', "}"]);
  fc.assert(
    fc.property(frame, inside, ([open, close], middle) => {
      const text = open + middle + close;
      const errors = [];
      const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
      if (errors.length > 0) expect(() => json.parse(text, 100)).toThrow(SyntaxFault);
      else expect(json.parse(text, 100)).toEqual(value === undefined ? {} : value);
    }),
    { numRuns: 5000 },
  );
});
