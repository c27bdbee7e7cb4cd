import {
  type Diagnostic,
  errorMessage,
  isRecord,
  type JsonSchema,
  type Tool,
  type Validation,
} from "@saddlery/contracts";
import { listPhrases } from "./changes.js";
import type { SchemaCheck } from "./check.js";
import { formsOf } from "./forms.js";

/** If validation throws, as on a stack overflow, an input this deep is blamed. Otherwise the schema is. */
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

/** Validates inputs against each tool's own schema, repairing and compiling a schema at its first use. */
export function createValidation(
  maxMs: number,
  report: (diagnostic: Diagnostic) => void,
): (tool: Tool, input: unknown) => Promise<Validation> {
  const checks = new WeakMap<JsonSchema, SchemaCheck>();

  async function compile({ name, inputSchema }: Tool): Promise<SchemaCheck> {
    const forms = formsOf(inputSchema);
    // Fall back to the original schema: one that is too large to repair may still be valid.
    const { schema, losses } = "fault" in forms ? { schema: inputSchema, losses: [] } : forms.repaired;
    if (losses.length > 0)
      report({
        code: "schema-invalid",
        severity: "warning",
        message: `The input of "${name}" is checked without a part of its schema: ${listPhrases(losses)}.`,
      });
    const { schemaCheck } = await import("./check.js");
    const check = schemaCheck(schema, inputSchema?.$schema, maxMs);
    if (isRecord(inputSchema)) checks.set(inputSchema, check);
    return check;
  }

  return async (tool, input) => {
    if (tool.validateInput) return tool.validateInput(input);
    try {
      const check = checks.get(tool.inputSchema) ?? (await compile(tool));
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
