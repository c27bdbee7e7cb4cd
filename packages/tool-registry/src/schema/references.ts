// Finds what a `$ref` means. Nothing is ever fetched.
import { isRecord, type JsonSchema } from "@saddlery/contracts";
import {
  inPlaceSubschemasOf,
  isString,
  isSubschema,
  recordOf,
  type Subschema,
  subschemasOf,
} from "./keywords.js";

/** The base URI of a schema that has no `$id`. */
const DEFAULT_BASE = "schema:///root";
const MAX_ADDRESS_LENGTH = 1000;
const MAX_ENCLOSING_SCHEMAS = 32;
const MAX_REFERENCE_CHAIN = 500;

function stepsOf(fragment: string): string[] {
  return fragment
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function follow(start: unknown, steps: string[]): Subschema | undefined {
  let node = start;
  for (const step of steps) {
    if (typeof node !== "object" || node === null || !Object.hasOwn(node, step)) return undefined;
    node = (node as JsonSchema)[step];
  }
  return isSubschema(node) ? node : undefined;
}

/** The target of a reference in a repaired schema, where each is a plain pointer from the root. */
export function targetOf(root: JsonSchema, reference: unknown): Subschema | undefined {
  return isString(reference) && /^#(\/|$)/.test(reference) ? follow(root, stepsOf(reference)) : undefined;
}

/** Percent-decodes a fragment, or returns it unchanged if that fails: generators often leave a `%` unescaped. */
function decoded(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

/** Undefined for an address that is malformed, or too long to be looked up for each subschema. */
function absolute(address: string, base: string): string | undefined {
  if (address === "") return base;
  const href = URL.canParse(address, base) ? new URL(address, base).href : undefined;
  return href !== undefined && href.length <= MAX_ADDRESS_LENGTH ? href : undefined;
}

/** Splits at the first `#`. */
function partsOf(reference: string): { address: string; fragment: string } {
  const [address = "", ...rest] = reference.split("#");
  return { address, fragment: rest.join("#") };
}

interface SchemaIndex {
  places: Map<JsonSchema, { base: string; parent?: JsonSchema }>;
  /** By `$id`, and by `$id#anchor`. */
  identified: Map<string, JsonSchema>;
  /** The first definition of each name, wherever it stands. */
  definitions: Map<string, unknown>;
}

function indexSchema(root: JsonSchema): SchemaIndex {
  const places: SchemaIndex["places"] = new Map([[root, { base: DEFAULT_BASE }]]);
  const identified = new Map<string, JsonSchema>();
  const definitions = new Map<string, unknown>();
  for (const [schema, place] of places) {
    const { address, fragment } = partsOf([schema.$id, schema.id].find(isString) ?? "");
    place.base = absolute(address, place.base) ?? place.base;
    const anchors = [fragment, schema.$anchor, schema.$dynamicAnchor].filter(isString);
    for (const key of [place.base, ...anchors.map((anchor) => `${place.base}#${anchor}`)])
      if (!identified.has(key)) identified.set(key, schema);
    for (const [name, definition] of Object.entries({
      ...recordOf(schema.definitions),
      ...recordOf(schema.$defs),
    }))
      if (!definitions.has(name)) definitions.set(name, definition);
    for (const subschema of subschemasOf(schema))
      if (!places.has(subschema)) places.set(subschema, { base: place.base, parent: schema });
  }
  return { places, identified, definitions };
}

/** Resolves the references of a schema as it was written. `from` is the subschema that holds the reference. */
export function createResolver(
  root: JsonSchema,
): (reference: string, from: JsonSchema) => Subschema | undefined {
  let index: SchemaIndex | undefined;
  return (reference, from) => {
    index ??= indexSchema(root);
    const { places, identified, definitions } = index;
    const { address, fragment } = partsOf(reference);
    const base = absolute(address, (places.get(from) ?? places.get(root))?.base ?? DEFAULT_BASE);
    if (base === undefined) return undefined;
    if (fragment !== "" && !fragment.startsWith("/")) return identified.get(`${base}#${fragment}`);
    const steps = stepsOf(decoded(fragment));
    const target = follow(identified.get(base), steps) ?? follow(identified.get(base), stepsOf(fragment));
    if (target !== undefined || address !== "") return target;

    // A schema that was pasted into another still has pointers relative to its own root, so try each enclosing one.
    let enclosing: JsonSchema | undefined = from;
    for (let level = 0; enclosing && level < MAX_ENCLOSING_SCHEMAS; level++) {
      const relocated = follow(enclosing, steps);
      if (relocated !== undefined) return relocated;
      enclosing = places.get(enclosing)?.parent;
    }
    // Last, look the definition up by name: it may have moved, as from OpenAPI's `components/schemas` to `$defs`.
    const namesDefinition = ["$defs", "definitions", "schemas"].includes(steps.at(-2) ?? "");
    return namesDefinition ? follow(definitions.get(steps.at(-1) ?? ""), []) : undefined;
  };
}

/**
 * Deletes each `$ref` of a repaired schema that leads back to itself without descending into the input, since no
 * validator would terminate. Returns the deleted references.
 */
export function cutReferenceLoops(root: JsonSchema): string[] {
  const cut: string[] = [];
  const states = new Map<JsonSchema, "open" | "done">();
  function visit(schema: JsonSchema, depth: number): void {
    if (states.has(schema)) return;
    states.set(schema, "open");
    const target = targetOf(root, schema.$ref);
    if (isRecord(target) && (states.get(target) === "open" || depth > MAX_REFERENCE_CHAIN)) {
      cut.push(String(schema.$ref));
      delete schema.$ref;
    } else if (isRecord(target)) visit(target, depth + 1);
    for (const subschema of inPlaceSubschemasOf(schema)) visit(subschema, depth + 1);
    states.set(schema, "done");
  }
  for (const schema of [root, ...subschemasOf(root, ["$defs", "definitions"])]) visit(schema, 0);
  return cut;
}
