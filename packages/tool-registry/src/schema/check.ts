// Validates input against an untrusted JSON Schema, within a time limit.
import { dereference, format, type OutputUnit, type Schema, validate } from "@cfworker/json-schema";
import type { JsonSchema } from "@saddlery/contracts";
import { withTimeLimit } from "./time-limit.js";
import type { ResolvedSchema } from "./walk.js";

/** Gives what is wrong with an input, in words for the model. Throws if the schema cannot be applied. */
export type SchemaCheck = (input: unknown) => string[];

const MAX_ISSUES = 8;
/** With these keywords a small schema can take hours: they backtrack, recurse, or compare all pairs. */
const UNBOUNDED = /"(pattern|patternProperties|format|uniqueItems|\$\w*[rR]ef)":/;
/**
 * A schema up to this long without `UNBOUNDED` keywords needs no time limit: the work is at most its size times the
 * input's.
 */
const SMALL_SCHEMA_LENGTH = 10_000;

// The library's own `url` format backtracks on a long host name, and refuses `localhost`. It is left as
// it is for the library's other users, and our schemas are pointed at this one.
const URL_FORMAT = "URL";
format[URL_FORMAT] = (text) => URL.canParse(text);

function issuesOf(errors: OutputUnit[]): string[] {
  // These keywords only say that something inside them failed.
  const telling = errors.filter(({ keyword }) => !["properties", "items", "false", "$ref"].includes(keyword));
  return (telling.length > 0 ? telling : errors)
    .slice(0, MAX_ISSUES)
    .map(({ instanceLocation, error }) => `${decodeURI(instanceLocation).replace("#", "input")}: ${error}`);
}

function resolveSchema(json: string, dialect: unknown): ResolvedSchema {
  // The library writes into a schema, so it gets a copy.
  const root: Schema = JSON.parse(json);
  const subschemas = dereference(root);
  for (const subschema of Object.values(subschemas))
    if (typeof subschema === "object" && subschema.format === "url") subschema.format = URL_FORMAT;
  // Repair has upgraded all other keywords, but drafts 3 to 7 also ignore the siblings of a `$ref`.
  const draft = typeof dialect === "string" && /draft-0[3467]/.test(dialect) ? "7" : "2020-12";
  return { root, subschemas, draft };
}

function apply({ root, subschemas, draft }: ResolvedSchema, input: unknown): string[] {
  const check: SchemaCheck = (value) => issuesOf(validate(value, root, draft, subschemas, false).errors);
  try {
    return check(input);
  } catch {
    // The library throws on `undefined`, which JSON would leave out.
    return check(JSON.parse(JSON.stringify(input)));
  }
}

/** `schema` is repaired, and `dialect` is the `$schema` of its original. */
export function schemaCheck(schema: JsonSchema, dialect: unknown, maxMs: number): SchemaCheck {
  const json = JSON.stringify(schema);
  let resolved: ResolvedSchema | undefined;
  const resolve = (): ResolvedSchema => {
    resolved ??= resolveSchema(json, dialect);
    return resolved;
  };
  const check: SchemaCheck = (input) => apply(resolve(), input);
  const isBounded = json.length <= SMALL_SCHEMA_LENGTH && !UNBOUNDED.test(json);
  return isBounded || maxMs === Number.POSITIVE_INFINITY ? check : withTimeLimit(check, resolve, maxMs);
}
