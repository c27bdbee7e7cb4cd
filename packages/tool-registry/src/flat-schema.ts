import { isRecord, type JsonSchema } from "@saddlery/contracts";

const DESCRIPTIVE = ["type", "description", "title", "default", "$schema"];
const PRIMITIVES: unknown[] = ["string", "number", "boolean"];

const hasOnly = (schema: JsonSchema, keywords: string[]): boolean =>
  Object.keys(schema).every((key) => keywords.includes(key));

/**
 * Most inputs are a few plain values, and the full validator would add a twentieth to a stdio call. The
 * result says true only for an input that is surely valid; anything else is for the full validator.
 */
export function flatCheck(schema: JsonSchema): (input: unknown) => boolean {
  const { type, properties = {}, required = [] } = schema;
  const isPlain = hasOnly(schema, [...DESCRIPTIVE, "properties", "required", "additionalProperties"]);
  if (!isPlain || type !== "object" || !isRecord(properties) || !Array.isArray(required)) return () => false;
  const types = new Map<string, unknown>();
  for (const [name, field] of Object.entries(properties)) {
    if (isRecord(field) && hasOnly(field, DESCRIPTIVE) && PRIMITIVES.includes(field.type))
      types.set(name, field.type);
  }
  return (input) => {
    if (!isRecord(input)) return false;
    for (const name in input) if (types.get(name) !== typeof input[name]) return false;
    for (const name of required) if (!Object.hasOwn(input, name)) return false;
    return true;
  };
}
