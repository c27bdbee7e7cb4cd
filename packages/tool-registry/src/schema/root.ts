// No provider takes a union at the root of a schema, so its branches become one object with all their properties.
import { isRecord, type JsonSchema } from "@saddlery/contracts";
import type { Changes } from "./changes.js";
import { distinct, listOf, namesOf, reachable, recordOf, subschemasOf, typesOf } from "./keywords.js";
import { targetOf } from "./references.js";

/** Limits the work of merging, since thousands of branches can refer to one list of thousands of keys. */
const MAX_STEPS = 1_000_000;
const BRANCHES = ["oneOf", "anyOf", "allOf", "$ref"];
const CONDITIONS = ["enum", "const", "not", "if", "then", "else"];
/** The keywords that a provider refuses at the root. */
export const NOT_AT_ROOT: readonly string[] = [...BRANCHES, ...CONDITIONS];

const mayBeObject = (schema: JsonSchema): boolean => !schema.type || typesOf(schema).includes("object");

/** The schemas that hold whenever this one does. */
const partsOf = (root: JsonSchema, schema: JsonSchema): JsonSchema[] =>
  [...listOf(schema.allOf), targetOf(root, schema.$ref)].filter(isRecord);

/** Returns the branches of `oneOf` and of `anyOf`. An input is always an object, so other branches are dropped. */
const unionsOf = (schema: JsonSchema): JsonSchema[][] =>
  ["oneOf", "anyOf"]
    .filter((keyword) => keyword in schema)
    .map((keyword) => subschemasOf(schema, [keyword]).filter(mayBeObject));

/** The keys that every form of the input needs. */
function requiredKeys(root: JsonSchema): string[] {
  const known = new Map<JsonSchema, Set<string>>();
  let stepsLeft = MAX_STEPS;

  function branchKeys(branch: JsonSchema): Set<string> {
    const keys = known.get(branch) ?? collectKeys(branch);
    stepsLeft -= keys.size;
    if (stepsLeft < 0) throw new Error("the branches at its root are too many to be joined");
    return keys;
  }

  function collectKeys(schema: JsonSchema): Set<string> {
    const keys = new Set(namesOf(schema.required));
    known.set(schema, keys);
    for (const part of partsOf(root, schema)) for (const key of branchKeys(part)) keys.add(key);
    for (const union of unionsOf(schema)) {
      const branches = union.map(branchKeys);
      for (const key of branches[0] ?? []) if (branches.every((branch) => branch.has(key))) keys.add(key);
    }
    return keys;
  }
  return [...collectKeys(root)];
}

/** For each key, the different schemas that it has among these. */
function formsByKey(schemas: JsonSchema[]): Map<string, unknown[]> {
  const forms = new Map<string, unknown[]>();
  for (const [key, property] of schemas.flatMap((schema) => Object.entries(recordOf(schema.properties)))) {
    const known = forms.get(key) ?? [];
    known.push(property);
    forms.set(key, known);
  }
  return new Map([...forms].map(([key, all]) => [key, distinct(all)]));
}

const combine = (keyword: string, forms: unknown[]): unknown =>
  forms.length > 1 ? { [keyword]: forms } : forms[0];

/** Merges the branches at the root of a repaired schema into one object schema. Throws if it describes no object. */
export function flattenRoot(root: JsonSchema, { losses }: Changes): JsonSchema {
  const always = reachable(root, (schema) => partsOf(root, schema));
  const all = reachable(root, (schema) => [...partsOf(root, schema), ...unionsOf(schema).flat()]);
  const hasOnlyOtherTypes = (schema: JsonSchema): boolean =>
    !mayBeObject(schema) ||
    [schema.oneOf, schema.anyOf].some(
      (union) => Array.isArray(union) && union.every((branch) => !mayBeObject(recordOf(branch))),
    );
  if (always.some(hasOnlyOtherTypes)) throw new Error("it does not describe an object");
  if (always.some((schema) => schema.oneOf || schema.anyOf))
    losses.push("the choice between the forms of its input");
  for (const keyword of CONDITIONS)
    if (always.some((schema) => keyword in schema)) losses.push(`"${keyword}" at its root`);

  const certain = formsByKey(always);
  const properties = [...formsByKey(all)].map(([key, forms]) => {
    const certainForms = certain.get(key) ?? [];
    return [key, combine(certainForms.length === forms.length ? "allOf" : "anyOf", forms)];
  });
  const required = requiredKeys(root);
  return {
    ...Object.fromEntries(Object.entries(root).filter(([keyword]) => !NOT_AT_ROOT.includes(keyword))),
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
}
