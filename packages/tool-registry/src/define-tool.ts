import {
  type CallContext,
  errorResult,
  type JsonSchema,
  SaddleryError,
  type Tool,
  type ToolAnnotations,
  type ToolResult,
  type ToolSubject,
  textResult,
  type Validation,
} from "@saddlery/contracts";
import { LEGAL_NAME } from "./schema/adapt-schema.js";

type Outcome<Output> =
  | { value: Output; issues?: undefined }
  | { issues: readonly { message: string; path?: readonly (PropertyKey | { key: PropertyKey })[] }[] };

/** What we use of a Standard Schema, which zod, Valibot and ArkType all provide. */
export interface StandardSchema<Output = unknown> {
  readonly "~standard": {
    validate(value: unknown): Outcome<Output> | Promise<Outcome<Output>>;
    readonly types?: { readonly output: Output } | undefined;
    readonly jsonSchema?: { input(options: { target: "draft-2020-12" }): JsonSchema };
  };
}

type Primitives = { string: string; number: number; integer: number; boolean: boolean; null: null };
type RequiredOf<Schema> = Schema extends { required: readonly (infer Name)[] } ? Name : never;

/** The type that a schema describes. Of a literal JSON Schema, it knows objects, arrays, enums and primitives. */
type InputOf<Schema> =
  Schema extends StandardSchema<infer Output>
    ? Output
    : Schema extends { enum: readonly (infer Value)[] }
      ? Value
      : Schema extends { properties: infer Fields }
        ? { [Name in keyof Fields & RequiredOf<Schema>]: InputOf<Fields[Name]> } & {
            [Name in Exclude<keyof Fields, RequiredOf<Schema>>]?: InputOf<Fields[Name]>;
          }
        : Schema extends { items: infer Item }
          ? InputOf<Item>[]
          : Schema extends { type: infer Type extends keyof Primitives }
            ? Primitives[Type]
            : unknown;

/** A host's own tool. */
export interface ToolDefinition<Schema> {
  name: string;
  description: string;
  /** A JSON Schema or a Standard Schema, of an object. */
  inputSchema: Schema;
  /** The JSON Schema to show the model. Required for a Standard Schema that cannot produce its own. */
  jsonSchema?: JsonSchema;
  annotations?: ToolAnnotations;
  /** The fields of its input that permission rules judge. */
  subject?: ToolSubject;
  /** Keeps this tool in the tool list when others are deferred behind `search_tools`. */
  alwaysLoad?: boolean;
  /** Runs the tool. A returned string becomes a text result. A thrown error reaches the model as an error result. */
  call(input: InputOf<Schema>, context: CallContext): ToolResult | string | Promise<ToolResult | string>;
}

const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

async function validateWith(schema: StandardSchema, input: unknown): Promise<Validation> {
  const outcome = await schema["~standard"].validate(input);
  if (!outcome.issues) return { value: outcome.value };
  return {
    issues: outcome.issues.map(
      ({ message, path = [] }) =>
        `${["input", ...path.map((step) => String(typeof step === "object" ? step.key : step))].join("/")}: ${message}`,
    ),
  };
}

/** Makes a tool, and infers the type of its input from its schema. */
export function defineTool<const Schema extends StandardSchema | JsonSchema>(
  definition: ToolDefinition<Schema>,
): Tool {
  const { name, description, annotations, subject, alwaysLoad } = definition;
  if (!LEGAL_NAME.test(name)) {
    throw new SaddleryError(
      "tool-invalid",
      `"${name}" cannot name a tool. Use a letter, then up to 63 letters, digits, underscores and hyphens.`,
    );
  }
  const standard =
    "~standard" in definition.inputSchema ? (definition.inputSchema as StandardSchema) : undefined;
  const inputSchema =
    definition.jsonSchema ??
    (standard
      ? standard["~standard"].jsonSchema?.input({ target: "draft-2020-12" })
      : (definition.inputSchema as JsonSchema));
  if (!inputSchema)
    throw new SaddleryError(
      "tool-invalid",
      `The schema of "${name}" cannot give a JSON Schema. Pass one as jsonSchema.`,
    );
  // Remember validated values: a registry passes them on to `call`, which must not transform them a second time.
  const validated = new WeakSet<object>();
  async function validateInput(schema: StandardSchema, input: unknown): Promise<Validation> {
    const checked = await validateWith(schema, input);
    if ("issues" in checked) return checked;
    if (!isObject(checked.value)) return { value: input };
    validated.add(checked.value);
    return checked;
  }
  return {
    name,
    description,
    inputSchema,
    ...(annotations && { annotations }),
    ...(subject && { subject }),
    ...(alwaysLoad && { alwaysLoad }),
    ...(standard && { validateInput: (input) => validateInput(standard, input) }),
    async call(input, context = {}) {
      const isValidated = isObject(input) && validated.has(input);
      const checked = standard && !isValidated ? await validateWith(standard, input) : { value: input };
      if ("issues" in checked) return errorResult(checked.issues.join("\n"));
      const result = await definition.call(checked.value as InputOf<Schema>, context);
      return typeof result === "string" ? textResult(result) : result;
    },
  };
}
