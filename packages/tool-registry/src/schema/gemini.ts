// Gemini documents a subset of keywords, and fails on recursion. So references and `allOf` are written out.
import { isRecord, type JsonSchema } from "@saddlery/contracts";
import type { Changes } from "./changes.js";
import { isString, listOf, mapSubschemas, namesOf, recordOf, type Subschema, typesOf } from "./keywords.js";
import { targetOf } from "./references.js";

export const GEMINI_KEYWORDS: ReadonlySet<string> = new Set(
  "type format title description enum items prefixItems minItems maxItems minimum maximum minLength maxLength pattern anyOf properties additionalProperties required default".split(
    " ",
  ),
);

/**
 * Inlining can double the size at each level, so it is limited both in characters and relative to the schema's size.
 */
const MAX_INLINED_CHARACTERS = 200_000;
const MAX_GROWTH = 20;
const MAX_INLINED_DEPTH = 64;

export const isGeminiChoice = (value: unknown): boolean => isString(value) || typeof value === "number";

function mergeTypes(first: JsonSchema, second: JsonSchema): unknown {
  const allows = (schema: JsonSchema, type: string): boolean =>
    typesOf(schema).includes(type) || (type === "integer" && typesOf(schema).includes("number"));
  const types = [...new Set([...typesOf(first), ...typesOf(second)])].filter(
    (type) => allows(first, type) && allows(second, type),
  );
  return types.length > 1 ? types : (types[0] ?? first.type);
}

/** The value of a keyword that both schemas have. Where they cannot be joined, the first one's stands. */
function mergeKeyword(keyword: string, first: JsonSchema, second: JsonSchema, changes: Changes): unknown {
  const [mine, theirs] = [first[keyword], second[keyword]];
  if (keyword.startsWith("min")) return Math.max(Number(mine), Number(theirs));
  if (keyword.startsWith("max")) return Math.min(Number(mine), Number(theirs));
  switch (keyword) {
    case "type":
      return mergeTypes(first, second);
    case "required":
      return [...new Set([...namesOf(mine), ...namesOf(theirs)])];
    case "enum": {
      const allowed = new Set(listOf(theirs));
      const shared = listOf(mine).filter((value) => allowed.has(value));
      return shared.length > 0 ? shared : mine;
    }
    case "items":
      return mergeSubschemas(mine, theirs, changes);
    case "properties": {
      const properties = new Map(Object.entries(recordOf(mine)));
      for (const [key, property] of Object.entries(recordOf(theirs)))
        properties.set(key, mergeSubschemas(properties.get(key) ?? true, property, changes));
      return Object.fromEntries(properties);
    }
    default: {
      const isAnnotation = ["title", "description", "default"].includes(keyword);
      if (!isAnnotation && JSON.stringify(mine) !== JSON.stringify(theirs))
        changes.losses.push(`a second "${keyword}" for one value`);
      return mine;
    }
  }
}

function merge(first: JsonSchema, second: JsonSchema, changes: Changes): JsonSchema {
  const merged = { ...second, ...first };
  for (const keyword of Object.keys(first))
    if (keyword in second) merged[keyword] = mergeKeyword(keyword, first, second, changes);
  return merged;
}

function mergeSubschemas(first: unknown, second: unknown, changes: Changes): unknown {
  if (isRecord(first) && isRecord(second)) return merge(first, second, changes);
  return first === true || second === false ? second : first;
}

/** Merges in halves, so that a long `allOf` does not copy its growing result for each part. */
function mergeAll(schemas: JsonSchema[], changes: Changes): JsonSchema {
  if (schemas.length <= 1) return schemas[0] ?? {};
  const middle = schemas.length >> 1;
  return merge(
    mergeAll(schemas.slice(0, middle), changes),
    mergeAll(schemas.slice(middle), changes),
    changes,
  );
}

/** The nearest inclusive bounds. They are exact for an integer. */
function includeBounds(schema: JsonSchema): void {
  const { exclusiveMinimum: above, exclusiveMaximum: below, minimum, maximum } = schema;
  const isInteger = schema.type === "integer";
  if (typeof above === "number")
    schema.minimum = Math.max(isInteger ? Math.floor(above) + 1 : above, Number(minimum ?? above));
  if (typeof below === "number")
    schema.maximum = Math.min(isInteger ? Math.ceil(below) - 1 : below, Number(maximum ?? below));
}

/** Gemini's `enum` holds strings and numbers. */
function narrowChoices(schema: JsonSchema, { losses }: Changes): void {
  const choices = listOf(schema.enum);
  if (choices.every(isGeminiChoice)) return;
  losses.push('an "enum" value that is neither a string nor a number');
  const present = choices.filter((value) => value !== null);
  if (present.length > 0 && present.every(isGeminiChoice)) {
    schema.enum = present;
    return;
  }
  delete schema.enum;
  if (present.length === 0) schema.type ??= "null";
  else if (choices.every((value) => typeof value === "boolean")) schema.type ??= "boolean";
}

/** One schema's own keywords, as far as Gemini has them. */
function ownKeywords(original: JsonSchema, changes: Changes): JsonSchema {
  const {
    const: constant,
    oneOf,
    $ref: _ref,
    allOf: _allOf,
    $defs: _defs,
    definitions: _all,
    ...schema
  } = original;
  if ("const" in original) schema.enum = [constant];
  if (oneOf) {
    schema.anyOf ??= oneOf;
    changes.losses.push('that only one branch of "oneOf" may hold');
  }
  includeBounds(schema);
  narrowChoices(schema, changes);
  // Without `patternProperties`, `additionalProperties` would also apply to the keys that the patterns matched.
  if (schema.patternProperties) delete schema.additionalProperties;
  for (const keyword of Object.keys(schema)) {
    if (GEMINI_KEYWORDS.has(keyword)) continue;
    delete schema[keyword];
    changes.losses.push(`"${keyword}"`);
  }
  return schema;
}

/** Converts a schema to Gemini's subset. The schema must be repaired, and its root flattened. */
export function forGemini(root: JsonSchema, changes: Changes): JsonSchema {
  let charactersLeft = Math.min(MAX_INLINED_CHARACTERS, MAX_GROWTH * JSON.stringify(root).length);

  function inline(reference: string, trail: string[], depth: number): JsonSchema {
    const target = recordOf(targetOf(root, reference));
    const isRecursive = trail.includes(reference);
    if (!isRecursive && charactersLeft > 0 && depth <= MAX_INLINED_DEPTH) {
      charactersLeft -= JSON.stringify(target).length;
      return visit(target, [...trail, reference], depth + 1);
    }
    changes.losses.push(
      isRecursive ? `the recursion through ${reference}` : "references that are too long to write out",
    );
    return target.type || target.properties ? { type: target.type ?? "object" } : {};
  }

  function visit(original: JsonSchema, trail: string[], depth: number): JsonSchema {
    const visitInner = (item: Subschema): Subschema =>
      isRecord(item) ? visit(item, trail, depth + 1) : item;
    const own = mapSubschemas(ownKeywords(original, changes), visitInner);
    const target = isString(original.$ref) ? [inline(original.$ref, trail, depth)] : [];
    const parts = listOf(original.allOf).map((part) => visit(recordOf(part), trail, depth + 1));
    return mergeAll([own, ...target, ...parts], changes);
  }
  return visit(root, ["#"], 0);
}
