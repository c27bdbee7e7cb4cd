import { equal, match } from "node:assert/strict";
import { type JsonSchema, textResult } from "@saddlery/contracts";
import { createPolicy, createRegistry, type PolicyOptions } from "@saddlery/tool-registry";
import { type LimitCase, type LimitCases, workspaceIn } from "./limit-case.js";

const STOPPED = /limit of \d+ ms \(maxValidationMs\)/;

/** One call of a tool whose input has the field `value`. */
const validating = (input: (scale: number) => [JsonSchema, unknown], outcome: RegExp): LimitCase => ({
  async prepare(scale) {
    const [schema, value] = input(scale);
    const inputSchema = { type: "object", properties: { value: schema }, $defs: schema.$defs };
    const call = async () => textResult("ran");
    const registry = createRegistry({ tools: [{ name: "tea", description: "", inputSchema, call }] });
    return async () => {
      const { content } = await registry.call("tea", { value });
      match(JSON.stringify([content, registry.diagnostics()]), outcome);
    };
  },
});

/** Each level refers twice to the next. */
function doubling(depth: number): JsonSchema {
  const level = (index: number): JsonSchema => ({ $ref: `#/$defs/d${index}` });
  const levels = Array.from({ length: depth }, (_, index) => [
    `d${index}`,
    { allOf: [level(index + 1), level(index + 1)] },
  ]);
  return { ...level(0), $defs: { ...Object.fromEntries(levels), [`d${depth}`]: {} } };
}

/** Making a policy, and its first check. */
const checking = (
  input: (scale: number) => [PolicyOptions, string, object],
  decision: string,
): LimitCase => ({
  async prepare(scale, scratch) {
    const [rules, tool, fields] = input(scale);
    const workspace = workspaceIn(scratch);
    return async () =>
      equal((await createPolicy({ ...rules, workspace }).check(tool, fields)).decision, decision);
  },
});

export const policyCases: LimitCases = {
  "validating a URL with a long host name": validating(
    (scale) => [
      { type: "string", format: "url" },
      `http://${"internalbuildserverproductioneuwest1".repeat(scale)}:8080/x`,
    ],
    /"ran"/,
  ),
  "validating a sentence with a pattern that backtracks": validating(
    (scale) => [
      { type: "string", pattern: "^(\\w+\\s?)*$" },
      `${"This is quite an ordinary sentence of some length ".repeat(scale)}.`,
    ],
    STOPPED,
  ),
  // At 300 levels the schema cannot be compiled, which is reported.
  "validating with allOf 30 deep": validating(
    (scale) => [doubling(30 * scale), 1],
    /maxValidationMs|schema-invalid/,
  ),
  "a check against 2,000 path rules": checking(
    (scale) => [
      { deny: Array.from({ length: 2000 * scale }, (_, index) => `Read(part${index}/**/*.key)`) },
      "Read",
      { file_path: "part1999/a/b.key" },
    ],
    "deny",
  ),
  "a check against a 54-byte glob": checking(
    (scale) => [
      { allow: ["Read"], deny: [`Read(${"*?".repeat(26 * scale)}!!)`] },
      "Read",
      { file_path: `!!${"a".repeat(100)}` },
    ],
    "allow",
  ),
  "a check of 1,000 joined commands": checking(
    (scale) => [
      { allow: ["Bash(echo *)"], deny: ["Bash(rm *)"] },
      "Bash",
      { command: `${"echo a; ".repeat(1000 * scale)}rm a` },
    ],
    "deny",
  ),
};
