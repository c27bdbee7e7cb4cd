// Helpers for writing the cases of the conformance suite.
import assert from "node:assert/strict";
import type { Ability } from "./driver.js";
import type { ModelRequest, SentResult } from "./model-requests.js";
import { callOf, type Scene, type SceneOptions } from "./scene.js";
import type { Step } from "./scripted-model.js";

export interface Case extends SceneOptions {
  ability: Ability;
  name: string;
  check(scene: Scene): Promise<void>;
}

export const calling =
  (name: string, input: unknown): Step =>
  (request) =>
    callOf(request, name, input);

/** A call of one of the MCP server's tools. */
export const callingShop = (tool: string, text = "it"): Step => calling(`mcp__shop__${tool}`, { text });

export function assertHas({ text }: ModelRequest | SentResult, expected: string, what: string): void {
  assert.ok(
    text.includes(expected),
    `${what}: "${expected}" is not in ${JSON.stringify(text.slice(0, 500))}`,
  );
}

export const countIn = (request: ModelRequest | undefined, text: string): number =>
  (request?.text ?? "").split(text).length - 1;

export function assertFailed(result: SentResult): void {
  assert.ok(
    result.isError || /^\W*error\b/i.test(result.text),
    `A failure must have the API's flag, or start with "Error". The model got: ${result.text}`,
  );
}

/** Fails with what was compared, and both values. */
export function assertSame(actual: unknown, expected: unknown, what: string): void {
  assert.deepEqual(
    actual,
    expected,
    `${what}: expected ${JSON.stringify(expected)}, and got ${JSON.stringify(actual)}`,
  );
}
