/// <reference lib="es2024.string" />
// The last step for every provider: it bounds a valid schema, and avoids the valid forms that one of them refuses.
import { isDeeperThan, isRecord, type JsonSchema, type Provider } from "@saddlery/contracts";
import type { Changes } from "./changes.js";
import {
  distinct,
  holdsSchemas,
  isString,
  listOf,
  mapSubschemas,
  namesOf,
  recordOf,
  type Subschema,
  typesOf,
} from "./keywords.js";
import { isPortablePattern } from "./patterns.js";

const MAX_DEPTH = 32;
const MAX_NODES = 5000;
/** Keywords for which every provider accepts a boolean schema. For other keywords, some require an object. */
const TAKES_BOOLEAN = ["additionalProperties", "unevaluatedProperties", "unevaluatedItems"];

/** Whether a provider accepts a pattern. Anthropic accepts every valid one, and the others only portable ones. */
export const takesPattern = (provider: Provider, pattern: string): boolean =>
  pattern.isWellFormed() && (provider === "anthropic" || isPortablePattern(pattern));

/** Replaces lone surrogates in all strings and keys, since providers refuse a request that contains one. */
function wellFormed(value: unknown): unknown {
  if (isString(value)) return value.toWellFormed();
  if (Array.isArray(value)) return value.map(wellFormed);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key.toWellFormed(), wellFormed(item)]),
  );
}

function fitData(schema: JsonSchema, { losses }: Changes): void {
  for (const [keyword, value] of Object.entries(schema)) {
    if (holdsSchemas(keyword)) continue;
    if (keyword.isWellFormed() && !isDeeperThan(value, MAX_DEPTH)) schema[keyword] = wellFormed(value);
    else {
      delete schema[keyword];
      losses.push(`a "${keyword.toWellFormed()}" that cannot be sent`);
    }
  }
  if (schema.enum) schema.enum = distinct(listOf(schema.enum));
}

function fitPatterns(schema: JsonSchema, provider: Provider, { losses }: Changes): void {
  if (isString(schema.pattern) && !takesPattern(provider, schema.pattern)) {
    losses.push(`the pattern ${schema.pattern}`);
    delete schema.pattern;
  }
  if (Object.keys(recordOf(schema.patternProperties)).every((pattern) => takesPattern(provider, pattern)))
    return;
  losses.push('"patternProperties"');
  delete schema.patternProperties;
  delete schema.additionalProperties;
  delete schema.unevaluatedProperties;
}

/** OpenAI wants an object in `items` for every array. */
function fitItems(schema: JsonSchema): void {
  if (schema.items === false) {
    const length = listOf(schema.prefixItems).length;
    schema.maxItems = Math.min(length, Number(schema.maxItems ?? length));
    schema.items = {};
  }
  if (typesOf(schema).includes("array")) schema.items ??= {};
}

function fitProperties(schema: JsonSchema, provider: Provider, { losses }: Changes): void {
  // Drop forbidden properties: a model is least likely to send one that it never sees.
  const allowed = Object.entries(recordOf(schema.properties)).filter(([, property]) => property !== false);
  const properties = Object.fromEntries(allowed);
  if (schema.properties) schema.properties = properties;
  if (provider !== "gemini" || !schema.required) return;
  const defined = namesOf(schema.required).filter((key) => Object.hasOwn(properties, key));
  if (defined.length < listOf(schema.required).length)
    losses.push("a required key that is not among its properties");
  schema.required = defined;
}

export function fitSchema(root: JsonSchema, provider: Provider, changes: Changes): JsonSchema {
  let nodesLeft = MAX_NODES;
  function visit(original: JsonSchema, depth: number): JsonSchema {
    nodesLeft--;
    if (depth > MAX_DEPTH || nodesLeft < 0) {
      if (Object.keys(original).length > 0)
        changes.losses.push(`what lies past ${MAX_DEPTH} levels or ${MAX_NODES} schemas`);
      return {};
    }
    const schema = { ...original };
    fitPatterns(schema, provider, changes);
    fitData(schema, changes);
    fitItems(schema);
    fitProperties(schema, provider, changes);
    return mapSubschemas(schema, (item, keyword): Subschema => {
      if (isRecord(item)) return visit(item, depth + 1);
      if (TAKES_BOOLEAN.includes(keyword)) return item;
      return visit(item || provider === "gemini" ? {} : { not: {} }, depth + 1);
    });
  }
  return visit(root, 0);
}
