// Turns whatever a tool gives as its schema into valid JSON Schema 2020-12 that means what its author meant.
// Calls are validated against this, and each provider's schema is made from it.
import { isRecord, type JsonSchema } from "@saddlery/contracts";
import type { Changes } from "./changes.js";
import { allowingNull, typeNamed, upgradeKeywords } from "./dialects.js";
import {
  allSchemasOf,
  holdsSchemas,
  isString,
  isSubschema,
  KINDS,
  mapValues,
  recordOf,
  type Subschema,
  subschemasOf,
} from "./keywords.js";
import { repairPattern } from "./patterns.js";
import { createResolver, cutReferenceLoops } from "./references.js";
import { createNamer } from "./unique-names.js";
import { repairValue, unquoted } from "./values.js";

/** A tree that shares nothing with its original. Each `$ref` is `#`, or names a definition at the root. */
export interface RepairedSchema extends Changes {
  schema: JsonSchema;
}

const MAX_DEPTH = 256;
/** Limits the total size that is copied, since shared or cyclic objects can expand to a tree of any size. */
const MAX_CHARACTERS = 8_000_000;
const CHARACTERS_A_VALUE = 20;
const DEFINITIONS = ["$defs", "definitions"];
/** A name that needs no escaping in a reference. */
const PLAIN_NAME = /^(?!__proto__$)[\w.-]+$/;

/** A subschema that will stand at `#/<keyword>/<name>`. */
interface Definition {
  keyword: string;
  name: string;
  original: unknown;
}

/** The state of one schema's repair. */
interface Repair extends Changes {
  root: JsonSchema;
  resolve: ReturnType<typeof createResolver>;
  newName(text: string): string;
  definitions: Definition[];
  references: Map<unknown, string>;
  /** The originals that are being repaired, from the outermost in. */
  ancestors: Set<JsonSchema>;
  /** The root is done, and the definitions are being written. */
  isDefining: boolean;
  charactersLeft: number;
}

function charge(repair: Repair, key: string, value: unknown): void {
  repair.charactersLeft -= CHARACTERS_A_VALUE + key.length + (isString(value) ? value.length : 0);
  if (repair.charactersLeft < 0) throw new Error("it is too large to be read");
}

/** Deep-copies a keyword's value. Returns undefined for a value that JSON cannot hold. */
function copyData(repair: Repair, keyword: string, data: unknown): unknown {
  if (isString(data) || typeof data === "boolean" || data === undefined) return data;
  try {
    const json = JSON.stringify(data, (key, value: unknown) => {
      charge(repair, key, value);
      return typeof value === "bigint" ? Number(value) : value;
    });
    return json === undefined ? undefined : JSON.parse(json);
  } catch (error) {
    if (repair.charactersLeft < 0) throw error;
    repair.losses.push(`a "${keyword}" that is not JSON`);
    return undefined;
  }
}

function define(repair: Repair, definition: Definition): string {
  const reference = `#/${definition.keyword}/${definition.name}`;
  repair.definitions.push(definition);
  if (!repair.references.has(definition.original)) repair.references.set(definition.original, reference);
  return reference;
}

/**
 * Returns a `$ref` to a subschema. One that is not yet a definition is copied to `$defs`, so that later changes to the
 * schema cannot move it.
 */
function referenceTo(repair: Repair, original: Subschema, hint: string): string {
  return (
    repair.references.get(original) ??
    define(repair, { keyword: "$defs", name: repair.newName(hint), original })
  );
}

function repairReference(repair: Repair, reference: unknown, from: JsonSchema): string | undefined {
  const text = isString(reference) ? reference : undefined;
  const target = text === undefined ? undefined : repair.resolve(text, from);
  if (target !== undefined) return referenceTo(repair, target, text?.split(/[/#]/).at(-1) ?? "");
  repair.losses.push(
    text === undefined ? 'a malformed "$ref"' : `the reference ${text}, which leads nowhere`,
  );
  return undefined;
}

function repairPatternProperties(repair: Repair, map: JsonSchema): JsonSchema {
  const entries: [string, Subschema][] = [];
  for (const [written, subschema] of Object.entries(map)) {
    const pattern = repairPattern(written);
    if (pattern !== undefined) entries.push([pattern, repairSubschema(repair, subschema)]);
  }
  return Object.fromEntries(entries);
}

/** Repairs a keyword that holds subschemas. Returns undefined if the keyword must be dropped. */
function repairApplicator(repair: Repair, keyword: string, value: unknown): unknown {
  const kind = KINDS.get(keyword);
  // PHP writes an empty object as an empty list.
  const isEmpty = value === null || (Array.isArray(value) && value.length === 0);
  if (isEmpty) {
    repair.repairs.push(`a malformed "${keyword}"`);
    return undefined;
  }
  if (kind === "schema") return repairSubschema(repair, value);
  if (kind === "schemaList") return [value].flat().map((item) => repairSubschema(repair, item));
  if (!isRecord(value)) {
    repair.losses.push(`a malformed "${keyword}"`);
    return undefined;
  }
  for (const name of Object.keys(value)) charge(repair, name, undefined);
  if (keyword === "patternProperties") return repairPatternProperties(repair, value);
  const defined = Object.entries(value).filter(([, item]) => item !== undefined);
  return mapValues(Object.fromEntries(defined), (item) => repairSubschema(repair, item));
}

/**
 * Keywords under which a subschema that lost a constraint, and so accepts more, can make the whole refuse valid input.
 */
const NARROWING = ["oneOf", "not", "if"];

function loosen(schema: JsonSchema, keyword: string): void {
  if (keyword === "oneOf") schema.anyOf ??= schema.oneOf;
  if (NARROWING.includes(keyword)) delete schema[keyword];
}

/**
 * Loosens `oneOf`, `not` and the like wherever they hold a `$ref`. Used after a definition has lost a constraint,
 * which could make them refuse valid input.
 */
function loosenAroundReferences(root: JsonSchema): void {
  for (const schema of allSchemasOf(root)) {
    for (const keyword of NARROWING)
      if (subschemasOf(schema, [keyword]).some((subschema) => "$ref" in subschema)) loosen(schema, keyword);
  }
}

const sizeOf = (value: unknown): number =>
  typeof value === "object" && value ? Object.keys(value).length : 0;

/** Allows additional properties if repair dropped declared ones, which a closed object would otherwise refuse. */
function reopen(repair: Repair, schema: JsonSchema, original: JsonSchema): void {
  const lostPatterns = sizeOf(schema.patternProperties) < sizeOf(original.patternProperties);
  const lostProperties = !schema.properties && sizeOf(original.properties) > 0;
  if (lostPatterns) repair.losses.push('a malformed pattern in "patternProperties"');
  if (!lostPatterns && !lostProperties) return;
  delete schema.additionalProperties;
  delete schema.unevaluatedProperties;
}

/**
 * Whether repair drops a keyword: identifiers are unused once references are resolved, and definitions move to the
 * root.
 */
const isSpent = (keyword: string): boolean =>
  keyword.startsWith("$") || ["id", "definitions", "nullable", "__proto__"].includes(keyword);

function repairKeyword(repair: Repair, keyword: string, value: unknown, original: JsonSchema): unknown {
  charge(repair, keyword, value);
  if (value === undefined) return undefined;
  if (keyword === "$ref") return repairReference(repair, value, original);
  // The root's definitions are filled in last, and keep their place among its keywords.
  if (original === repair.root && DEFINITIONS.includes(keyword) && isRecord(value)) return {};
  if (isSpent(keyword)) return undefined;
  if (holdsSchemas(keyword)) return repairApplicator(repair, keyword, value);
  const data = copyData(repair, keyword, value);
  return data === undefined ? undefined : repairValue(keyword, data, repair);
}

function repairObject(repair: Repair, original: JsonSchema): JsonSchema {
  const schema: JsonSchema = {};
  const weakened: string[] = [];
  repair.ancestors.add(original);
  for (const [keyword, given] of Object.entries(upgradeKeywords(original, repair))) {
    const lossesBefore = repair.losses.length;
    const value = repairKeyword(repair, keyword, given, original);
    if (value !== undefined) schema[keyword] = value;
    if (repair.losses.length > lossesBefore) weakened.push(keyword);
  }
  repair.ancestors.delete(original);
  for (const keyword of weakened) loosen(schema, keyword);
  reopen(repair, schema, original);
  return schema;
}

function repairSubschema(repair: Repair, given: unknown): Subschema {
  charge(repair, "", undefined);
  const original = unquoted(given);
  if (!isSubschema(original)) {
    const type = isString(original) ? typeNamed(original) : undefined;
    if (type) repair.repairs.push("a type's name in place of a schema");
    else repair.losses.push("a subschema that is not an object");
    return type ? { type } : {};
  }
  if (!isRecord(original)) return original;
  if (original === repair.root || repair.ancestors.has(original)) {
    repair.repairs.push("an object that contains itself");
    return { $ref: referenceTo(repair, original, "cycle") };
  }
  // Refer to a nested definition instead of copying it. Otherwise nested targets would each be copied whole.
  const reference = repair.isDefining && repair.ancestors.size > 0 && repair.references.get(original);
  if (reference) return { $ref: reference };
  if (repair.ancestors.size >= MAX_DEPTH) {
    repair.losses.push(`what lies past ${MAX_DEPTH} levels`);
    return {};
  }
  const schema = repairObject(repair, original);
  if (unquoted(original.nullable) !== true) return schema;
  repair.repairs.push('"nullable"');
  return allowingNull(schema);
}

function startRepair(root: JsonSchema): Repair {
  const own = DEFINITIONS.flatMap((keyword) =>
    Object.entries(recordOf(root[keyword])).map(([name, original]) => ({ keyword, name, original })),
  );
  const repair: Repair = {
    root,
    losses: [],
    repairs: [],
    resolve: createResolver(root),
    newName: createNamer(own.map(({ name }) => name)),
    definitions: [],
    references: new Map([[root, "#"]]),
    ancestors: new Set(),
    isDefining: false,
    charactersLeft: MAX_CHARACTERS,
  };
  for (const { keyword, name, original } of own)
    define(repair, { keyword, name: PLAIN_NAME.test(name) ? name : repair.newName(name), original });
  return repair;
}

/**
 * Repairs a tool's schema. A missing schema accepts any object. If the schema is beyond repair, it throws an error
 * whose message is a clause about the schema.
 */
export function repairSchema(given: unknown): RepairedSchema {
  const isAbsent = given === undefined || given === null || given === true;
  const root = isAbsent || (Array.isArray(given) && given.length === 0) ? {} : given;
  if (!isRecord(root)) throw new Error("it is not a JSON object");
  const repair = startRepair(root);
  const schema = repairObject(repair, root);
  const lossesOfRoot = repair.losses.length;
  repair.isDefining = true;
  // The list grows while it is read, as definitions refer to further targets.
  for (const { keyword, name, original } of repair.definitions) {
    const definitions = recordOf(schema[keyword]);
    definitions[name] = repairSubschema(repair, original);
    schema[keyword] = definitions;
  }
  if (repair.losses.length > lossesOfRoot) loosenAroundReferences(schema);
  for (const reference of cutReferenceLoops(schema))
    repair.losses.push(`the reference ${reference}, which never ends`);
  return { schema, losses: [...new Set(repair.losses)], repairs: [...new Set(repair.repairs)] };
}
