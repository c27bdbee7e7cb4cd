import {
  type Diagnostic,
  errorMessage,
  type JsonSchema,
  type Tool,
  type Validation,
} from "@saddlery/contracts";
import type { SchemaCheck } from "./schema-check.js";

/** A stack that overflows on an input this deep is the input's fault, and on any other the schema's. */
const MAX_INPUT_DEPTH = 100;

function isTooDeep(input: unknown): boolean {
  let level = [input];
  for (let depth = 0; depth < MAX_INPUT_DEPTH && level.length > 0; depth++) {
    const children = level.flatMap((value) =>
      typeof value === "object" && value ? Object.values(value) : [],
    );
    level = [...new Set(children)];
  }
  return level.length > 0;
}

/** Validates inputs against each tool's own schema, compiling a schema at its first use. */
export function createValidation(
  maxMs: number,
  report: (diagnostic: Diagnostic) => void,
): (tool: Tool, input: unknown) => Promise<Validation> {
  const checks = new WeakMap<JsonSchema, SchemaCheck>();
  return async (tool, input) => {
    if (tool.validateInput) return tool.validateInput(input);
    try {
      const check =
        checks.get(tool.inputSchema) ??
        (await import("./schema-check.js")).schemaCheck(tool.inputSchema, maxMs);
      checks.set(tool.inputSchema, check);
      const issues = check(input);
      return issues.length > 0 ? { issues } : { value: input };
    } catch (error) {
      if (isTooDeep(input))
        return { issues: [`input: It nests deeper than the limit of ${MAX_INPUT_DEPTH} levels.`] };
      report({
        code: "schema-invalid",
        severity: "warning",
        message: `The schema of "${tool.name}" cannot be applied, so its input goes unchecked: ${errorMessage(error).split("\n")[0]}`,
      });
      return { value: input };
    }
  };
}
