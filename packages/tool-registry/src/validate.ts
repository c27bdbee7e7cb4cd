import type { Validator } from "@cfworker/json-schema";
import {
  type Diagnostic,
  errorMessage,
  type JsonSchema,
  type Tool,
  type Validation,
} from "@saddlery/contracts";
import { flatCheck } from "./flat-schema.js";

const MAX_ISSUES = 8;

async function compile(schema: JsonSchema): Promise<Validator> {
  const { Validator } = await import("@cfworker/json-schema");
  const draft = /draft-0([467])/.exec(String(schema.$schema))?.[1];
  // The validator writes into its schema.
  return new Validator(
    JSON.parse(JSON.stringify(schema)),
    draft === "4" ? "4" : draft ? "7" : "2020-12",
    false,
  );
}

function check(validator: Validator, input: unknown): ReturnType<Validator["validate"]> {
  try {
    return validator.validate(input);
  } catch {
    // It throws on `undefined`, which JSON would leave out.
    return validator.validate(JSON.parse(JSON.stringify(input)));
  }
}

/** Validates inputs against each tool's own schema, compiling a schema at its first use. */
export function createValidation(
  report: (diagnostic: Diagnostic) => void,
): (tool: Tool, input: unknown) => Validation | Promise<Validation> {
  const validators = new WeakMap<JsonSchema, Validator>();
  const flatChecks = new WeakMap<JsonSchema, (input: unknown) => boolean>();
  const validateFully = async (tool: Tool, input: unknown): Promise<Validation> => {
    try {
      let validator = validators.get(tool.inputSchema);
      if (!validator) {
        validator = await compile(tool.inputSchema);
        validators.set(tool.inputSchema, validator);
      }
      const { valid, errors } = check(validator, input);
      if (valid) return { value: input };
      const telling = errors.filter(
        ({ keyword, instanceLocation }) =>
          !["properties", "items", "false", "$ref"].includes(keyword) ||
          (errors.length === 1 && instanceLocation),
      );
      return {
        issues: (telling.length > 0 ? telling : errors)
          .slice(0, MAX_ISSUES)
          .map(({ instanceLocation, error }) => `${instanceLocation.replace("#", "input")}: ${error}`),
      };
    } catch (error) {
      report({
        code: "schema-invalid",
        severity: "warning",
        message: `The schema of "${tool.name}" cannot be applied, so its input goes unchecked: ${errorMessage(error).split("\n")[0]}`,
      });
      return { value: input };
    }
  };
  return (tool, input) => {
    if (tool.validateInput) return tool.validateInput(input);
    const { inputSchema } = tool;
    if (!flatChecks.has(inputSchema)) flatChecks.set(inputSchema, flatCheck(inputSchema));
    return flatChecks.get(inputSchema)?.(input) ? { value: input } : validateFully(tool, input);
  };
}
