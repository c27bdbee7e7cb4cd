// Holds a schema check to a limit on time, by the best means that the runtime has.

import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { createContext, Script } from "node:vm";
import type { Schema } from "@cfworker/json-schema";
import { capDelay } from "@saddlery/contracts/internal";
import type { SchemaCheck } from "./check.js";
import { patternSteps } from "./pattern-steps.js";
import { applications, patternTests, type ResolvedSchema } from "./walk.js";

/** A step is about one character compared. */
const STEPS_PER_MS = 200_000;
const STEPS_PER_SUBSCHEMA = 2000;
const STEPS_PER_COMPARISON = 10;

const TRIAL_SCRIPT = `
const tests = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
for (const { pattern, text } of tests) new RegExp(pattern, "u").test(text);
`;

const overLimit = (maxMs: number): string[] => [
  `input: Checking it against the tool's schema took over the limit of ${maxMs} ms (maxValidationMs).`,
];

/** Whether `vm` works. workerd has the module, but it throws when asked to run anything. */
function canRunScripts(): boolean {
  try {
    new Script("").runInContext(createContext({}));
    return true;
  } catch {
    return false;
  }
}

/** Runs a check under a `vm` timeout, which is the only way to stop a running regular expression. */
function withInterrupt(check: SchemaCheck, maxMs: number): SchemaCheck {
  const script = new Script("work()");
  const context = createContext({});
  return (input) => {
    context.work = (): string[] => check(input);
    try {
      return script.runInContext(context, { timeout: Math.ceil(capDelay(maxMs)) });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      return overLimit(maxMs);
    } finally {
      context.work = undefined;
    }
  };
}

/** Tries patterns that may be slow in a killable child process first, since Bun's `vm` cannot interrupt a match. */
function withPatternTrial(check: SchemaCheck, resolve: () => ResolvedSchema, maxMs: number): SchemaCheck {
  return (input) => {
    const slowTests: { pattern: string; text: string }[] = [];
    for (const [schema, value] of applications(resolve(), input)) {
      for (const test of patternTests(schema, value))
        if (patternSteps(test.pattern, test.text.length) > STEPS_PER_MS) slowTests.push(test);
    }
    if (slowTests.length === 0) return check(input);
    // An invalid pattern is the schema's fault, and throws here as it would in the check.
    for (const { pattern } of slowTests) new RegExp(pattern, "u");
    const { status, signal } = spawnSync(
      process.execPath,
      ["--no-install", "--no-env-file", "--no-orphans", "-e", TRIAL_SCRIPT],
      {
        input: JSON.stringify(slowTests),
        timeout: Math.ceil(capDelay(maxMs)),
        killSignal: "SIGKILL",
        // Bun runs what a bunfig.toml in its working folder names, so that folder must not be the project.
        cwd: dirname(process.execPath),
        env: { BUN_BE_BUN: "1", DO_NOT_TRACK: "1" },
        windowsHide: true,
      },
    );
    if (status === 0) return check(input);
    if (signal === "SIGKILL") return overLimit(maxMs);
    return ["input: It could not be checked, since the process that tries the schema's patterns failed."];
  };
}

/** An upper bound on the steps that a schema's own keywords take on a value. */
function stepsOf(schema: Schema, value: unknown): number {
  const valueSize = JSON.stringify(value)?.length ?? 0;
  const listed = [schema.enum, schema.const, schema.required, schema.dependentRequired];
  const passes = schema.uniqueItems && Array.isArray(value) ? value.length : 1;
  const comparisons = JSON.stringify(listed).length + valueSize * passes;
  return patternTests(schema, value).reduce(
    (sum, { pattern, text }) => sum + patternSteps(pattern, text.length),
    STEPS_PER_SUBSCHEMA + comparisons * STEPS_PER_COMPARISON,
  );
}

/** For runtimes that cannot interrupt a check: runs it only if its estimated worst case fits the limit. */
function withEstimate(check: SchemaCheck, resolve: () => ResolvedSchema, maxMs: number): SchemaCheck {
  return (input) => {
    let stepsLeft = maxMs * STEPS_PER_MS;
    for (const [schema, value] of applications(resolve(), input)) {
      stepsLeft -= stepsOf(schema, value);
      if (stepsLeft >= 0) continue;
      return [
        `input: Checking it against the tool's schema could take over the limit of ${maxMs} ms (maxValidationMs), and this runtime cannot stop a check that has begun.`,
      ];
    }
    return check(input);
  };
}

/**
 * Wraps a check so that it returns an issue if it takes too long. `resolve` returns the schema that `check` applies.
 */
export function withTimeLimit(check: SchemaCheck, resolve: () => ResolvedSchema, maxMs: number): SchemaCheck {
  if (!canRunScripts()) return withEstimate(check, resolve, maxMs);
  return withInterrupt(process.versions.bun ? withPatternTrial(check, resolve, maxMs) : check, maxMs);
}
