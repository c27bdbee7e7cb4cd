// Gives each property key that a provider refuses an alias, and maps a call's input back.
import { isRecord, type JsonSchema } from "@saddlery/contracts";
import {
  allSchemasOf,
  inPlaceSubschemasOf,
  listOf,
  mapSubschemas,
  mapValues,
  namesOf,
  recordOf,
  subschemasOf,
} from "./keywords.js";
import { targetOf } from "./references.js";
import { createNamer } from "./unique-names.js";

/** Anthropic's rule. A registry applies it for every provider, since a call does not say which one it came from. */
export const LEGAL_KEY = /^[\w.-]{1,64}$/;

/** A key has one alias throughout its schema, and no alias is a key that the schema names anywhere. */
export interface KeyAliases {
  byKey: Map<string, string>;
  byAlias: Map<string, string>;
}

/** The keys that a schema itself says something about. */
function keysNamedBy(schema: JsonSchema): string[] {
  const maps = [schema.properties, schema.dependentSchemas, schema.dependentRequired].map(recordOf);
  const lists = [schema.required, ...Object.values(recordOf(schema.dependentRequired))];
  return [...maps.flatMap((map) => Object.keys(map)), ...lists.flatMap(namesOf)];
}

/** Chooses an alias for each illegal key of a repaired schema. Returns undefined if all keys are legal. */
export function aliasesOf(root: JsonSchema): KeyAliases | undefined {
  const keys = new Set(allSchemasOf(root).flatMap(keysNamedBy));
  const illegal = [...keys].filter((key) => !LEGAL_KEY.test(key));
  if (illegal.length === 0) return undefined;
  const newName = createNamer(keys);
  // Sorted, so that a server that lists its properties in another order gives each the same alias.
  const pairs = illegal.sort().map((key) => [key, newName(key)] as const);
  return { byKey: new Map(pairs), byAlias: new Map(pairs.map(([key, alias]) => [alias, key])) };
}

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "");

/** A copy of a repaired schema that names the aliases. */
export function withAliases(original: JsonSchema, aliases: KeyAliases): JsonSchema {
  const schema = mapSubschemas(original, (item) => (isRecord(item) ? withAliases(item, aliases) : item));
  if (!keysNamedBy(schema).some((key) => aliases.byKey.has(key))) return schema;
  const aliasOf = (key: string): string => aliases.byKey.get(key) ?? key;
  const renameKeys = (map: unknown): JsonSchema =>
    Object.fromEntries(Object.entries(recordOf(map)).map(([key, value]) => [aliasOf(key), value]));
  // The alias of a key in a non-Latin script is unreadable, so give the model the original key as a title.
  const titled = (property: unknown, key: string): unknown =>
    isRecord(property) && !lettersOf(aliasOf(key)).startsWith(lettersOf(key))
      ? { ...property, title: property.title ?? key }
      : property;

  if (schema.properties) schema.properties = renameKeys(mapValues(schema.properties, titled));
  if (schema.required) schema.required = namesOf(schema.required).map(aliasOf);
  if (schema.dependentSchemas) schema.dependentSchemas = renameKeys(schema.dependentSchemas);
  if (schema.dependentRequired)
    schema.dependentRequired = mapValues(renameKeys(schema.dependentRequired), (keys) =>
      namesOf(keys).map(aliasOf),
    );
  // `propertyNames` constrains the original keys, and might reject the aliases.
  delete schema.propertyNames;
  return schema;
}

/** A place in an input, as the schemas that may describe the value there. */
interface Place {
  keys: Set<string>;
  /** Undefined where the schema says nothing, as inside a free-form object. */
  property(key: string): Place | undefined;
  item(index: number): Place | undefined;
}

/** Builds the `Place` for some schemas. It includes every branch of a union, runs no pattern, and caches children. */
function placeOf(root: JsonSchema, candidates: unknown[]): Place | undefined {
  const found = new Set(candidates.filter(isRecord));
  if (found.size === 0) return undefined;
  for (const schema of found)
    for (const next of [targetOf(root, schema.$ref), ...inPlaceSubschemasOf(schema)])
      if (isRecord(next)) found.add(next);
  const schemas = [...found];
  const keys = new Set(schemas.flatMap(keysNamedBy));
  const tupleLength = schemas.reduce(
    (most, { prefixItems }) => Math.max(most, listOf(prefixItems).length),
    0,
  );
  const children = new Map<string | number | undefined, Place | undefined>();
  const child = (
    step: string | number | undefined,
    select: (schema: JsonSchema) => unknown,
  ): Place | undefined => {
    if (!children.has(step)) children.set(step, placeOf(root, schemas.flatMap(select)));
    return children.get(step);
  };
  return {
    keys,
    property: (key) =>
      child(keys.has(key) ? key : undefined, (schema) =>
        Object.hasOwn(recordOf(schema.properties), key)
          ? recordOf(schema.properties)[key]
          : subschemasOf(schema, ["patternProperties", "additionalProperties", "unevaluatedProperties"]),
      ),
    item: (index) =>
      child(
        Math.min(index, tupleLength),
        (schema) =>
          listOf(schema.prefixItems)[index] ??
          subschemasOf(schema, ["items", "contains", "unevaluatedItems"]),
      ),
  };
}

/**
 * Returns a copy of an input with each alias replaced by its original key. Throws if an object has both, since a rule
 * could check one value while the tool uses the other.
 */
export function withOriginalKeys(input: unknown, root: JsonSchema, { byAlias }: KeyAliases): unknown {
  function restore(value: unknown, place: Place | undefined): unknown {
    if (!place) return value;
    if (Array.isArray(value)) return value.map((item, index) => restore(item, place.item(index)));
    // A host may pass a date or bytes, which a copy would spoil.
    if (!isRecord(value) || Object.prototype.toString.call(value) !== "[object Object]") return value;
    const entries = Object.entries(value).map(([given, item]) => {
      const original = byAlias.get(given);
      const key = original !== undefined && place.keys.has(original) ? original : given;
      if (key !== given && Object.hasOwn(value, key))
        throw new Error(
          `its input has both "${given}" and "${key}", which are one field. Give only "${given}"`,
        );
      return [key, restore(item, place.property(key))];
    });
    return Object.fromEntries(entries);
  }
  return restore(input, placeOf(root, [root]));
}
