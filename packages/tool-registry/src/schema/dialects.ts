// Rewrites the keywords of older drafts and OpenAPI as JSON Schema 2020-12. Each step changes one schema object in
// place, and leaves its subschemas alone.
import { isRecord, type JsonSchema } from "@saddlery/contracts";
import type { Changes } from "./changes.js";
import { isString, listOf, mapValues, recordOf, TYPES, typesOf } from "./keywords.js";

type Step = (schema: JsonSchema, changes: Changes) => void;

const TYPE_ALIASES: Record<string, string> = {
  string: "str text",
  integer: "int int32 int64 long",
  number: "float float32 float64 double decimal",
  boolean: "bool",
  array: "list tuple",
  object: "dict map",
  null: "none nil",
};

/** The type of JSON Schema that a name stands for, if any. */
export function typeNamed(name: unknown): string | undefined {
  if (name === null) return "null";
  const word = isString(name) ? name.trim().toLowerCase() : "";
  return TYPES.find((type) => type === word || TYPE_ALIASES[type]?.split(" ").includes(word));
}

function addToAllOf(schema: JsonSchema, parts: unknown[]): void {
  schema.allOf = [[schema.allOf ?? []].flat(), parts].flat();
}

/** Draft 3 lists schemas among the types. */
const schemaOfType = (type: unknown): unknown => (isRecord(type) ? type : { type: type ?? "null" });

const upgradeType: Step = (schema, { losses, repairs }) => {
  if (schema.type === undefined || schema.type === null) return;
  const given: unknown[] = [schema.type].flat();
  const types = [...new Set(given.map(typeNamed))];
  if (given.some(isRecord)) {
    delete schema.type;
    addToAllOf(schema, [{ anyOf: given.map(schemaOfType) }]);
    repairs.push('a schema in "type"');
  } else if (types.includes(undefined) || types.length === 0) {
    delete schema.type;
    const unknown = given.filter(isString).filter((name) => !typeNamed(name));
    if (unknown.includes("any")) repairs.push('the type "any"');
    else losses.push(`the unknown type "${unknown.join(", ")}"`);
  } else if (types.length < given.length || types.some((type, at) => type !== given[at])) {
    schema.type = Array.isArray(schema.type) ? types : types[0];
    repairs.push("the name of a type");
  }
};

const upgradeBounds: Step = (schema, { repairs }) => {
  for (const [exclusive, inclusive] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (typeof schema[exclusive] !== "boolean") continue;
    repairs.push(`a boolean "${exclusive}"`);
    if (schema[exclusive] && schema[inclusive] !== undefined) {
      schema[exclusive] = schema[inclusive];
      delete schema[inclusive];
    } else delete schema[exclusive];
  }
};

/** Converts draft 3's `required: true` on a property to the parent's `required` list. */
const upgradeRequired: Step = (schema, { repairs }) => {
  const properties = recordOf(schema.properties);
  const { required } = schema;
  if (typeof required === "boolean" || isString(required)) {
    repairs.push('a "required" that is not a list');
    if (isString(required) && Object.hasOwn(properties, required)) schema.required = [required];
    else delete schema.required;
  }
  const marked = Object.keys(properties).filter((name) => recordOf(properties[name]).required === true);
  if (marked.length > 0) schema.required = [...listOf(schema.required), ...marked];
};

const upgradeTuple: Step = (schema, { repairs }) => {
  const { items, additionalItems } = schema;
  delete schema.additionalItems;
  if (!Array.isArray(items)) return;
  if (items.length > 0) schema.prefixItems ??= items;
  schema.items = additionalItems;
  repairs.push('a list in "items"');
};

const upgradeDependencies: Step = (schema, { repairs }) => {
  const entries = Object.entries(recordOf(schema.dependencies));
  delete schema.dependencies;
  if (entries.length === 0) return;
  const isNames = ([, value]: [string, unknown]): boolean => isString(value) || Array.isArray(value);
  const names = mapValues(Object.fromEntries(entries.filter(isNames)), (value) => [value].flat());
  const schemas = Object.fromEntries(entries.filter((entry) => !isNames(entry)));
  if (Object.keys(names).length > 0)
    schema.dependentRequired = { ...names, ...recordOf(schema.dependentRequired) };
  if (Object.keys(schemas).length > 0)
    schema.dependentSchemas = { ...schemas, ...recordOf(schema.dependentSchemas) };
  repairs.push('"dependencies"');
};

const upgradeDraft3: Step = (schema, { repairs }) => {
  const { divisibleBy, extends: bases, disallow } = schema;
  if (divisibleBy) schema.multipleOf ??= divisibleBy;
  if (bases) addToAllOf(schema, [bases].flat());
  if (disallow) addToAllOf(schema, [{ not: { anyOf: [disallow].flat().map(schemaOfType) } }]);
  for (const keyword of ["divisibleBy", "extends", "disallow"]) {
    if (schema[keyword]) repairs.push(`"${keyword}"`);
    delete schema[keyword];
  }
};

/** Within one document, a dynamic reference nearly always means what a plain one would. */
const upgradeDynamicReference: Step = (schema) => {
  const reference = schema.$ref ?? schema.$dynamicRef ?? schema.$recursiveRef;
  if (reference !== undefined) schema.$ref = reference;
};

const STEPS = [
  upgradeType,
  upgradeBounds,
  upgradeRequired,
  upgradeTuple,
  upgradeDependencies,
  upgradeDraft3,
  upgradeDynamicReference,
];

/** A shallow copy of a schema that uses the keywords of 2020-12. Their values may still be malformed. */
export function upgradeKeywords(original: JsonSchema, changes: Changes): JsonSchema {
  const schema = { ...original };
  for (const step of STEPS) step(schema, changes);
  return schema;
}

/** What OpenAPI's `nullable: true` means, for a valid schema. */
export function allowingNull(schema: JsonSchema): JsonSchema {
  if (["$ref", "allOf", "anyOf", "oneOf", "not", "if", "const"].some((keyword) => keyword in schema)) {
    const { description, ...rest } = schema;
    return { ...(description !== undefined && { description }), anyOf: [rest, { type: "null" }] };
  }
  const nullable = { ...schema };
  if (schema.type && !typesOf(schema).includes("null")) nullable.type = [...typesOf(schema), "null"];
  if (Array.isArray(schema.enum) && !schema.enum.includes(null)) nullable.enum = [...schema.enum, null];
  return nullable;
}
