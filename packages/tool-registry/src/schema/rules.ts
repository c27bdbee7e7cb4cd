// Verifies a converted schema instead of trusting the conversion, since one refused tool fails a whole request.
import type { JsonSchema, Provider } from "@saddlery/contracts";
import { takesPattern } from "./fit.js";
import { GEMINI_KEYWORDS, isGeminiChoice } from "./gemini.js";
import { LEGAL_KEY } from "./keys.js";
import { allSchemasOf, FITS, isPattern, KINDS, listOf, namesOf, recordOf, typesOf } from "./keywords.js";
import { targetOf } from "./references.js";
import { NOT_AT_ROOT } from "./root.js";

/** About a quarter of a million tokens, which leaves no room for a conversation. */
const MAX_CHARACTERS = 1_000_000;

/** Returns how one schema object violates the 2020-12 meta-schema. Keywords that repair removes count as invalid. */
function metaSchemaViolation(schema: JsonSchema): string | undefined {
  for (const [keyword, value] of Object.entries(schema)) {
    const kind = KINDS.get(keyword);
    const isValid = kind ? FITS[kind](value) : !keyword.startsWith("$") && keyword !== "dependencies";
    if (!isValid) return `its "${keyword}" is not valid JSON Schema 2020-12`;
  }
  return undefined;
}

function commonViolation(schema: JsonSchema, root: JsonSchema, provider: Provider): string | undefined {
  const illegal = Object.keys(recordOf(schema.properties)).find((key) => !LEGAL_KEY.test(key));
  if (illegal !== undefined && provider === "anthropic")
    return `the key ${JSON.stringify(illegal)} is not legal. Only a registry's tools can be given an alias for it`;
  if ("$ref" in schema && targetOf(root, schema.$ref) === undefined) return "a reference leads nowhere";
  if (typesOf(schema).includes("array") && !schema.items) return 'an array has no "items"';
  const patterns = namesOf([schema.pattern, ...Object.keys(recordOf(schema.patternProperties))]);
  const areTaken = patterns.every((pattern) => isPattern(pattern) && takesPattern(provider, pattern));
  return areTaken ? undefined : "a pattern would not compile";
}

function geminiViolation(schema: JsonSchema): string | undefined {
  const unknown = Object.keys(schema).find((keyword) => !GEMINI_KEYWORDS.has(keyword));
  if (unknown !== undefined) return `"${unknown}" is not supported`;
  if (!listOf(schema.enum).every(isGeminiChoice)) return 'an "enum" value is neither a string nor a number';
  const areDefined = namesOf(schema.required).every((key) => Object.hasOwn(recordOf(schema.properties), key));
  return areDefined ? undefined : "a required key is not among its properties";
}

/** Why a provider would refuse a converted schema, as a clause. Undefined if it would not. */
export function schemaViolation(root: JsonSchema, provider: Provider): string | undefined {
  if (root.type !== "object") return "it does not describe an object";
  const misplaced = NOT_AT_ROOT.find((keyword) => keyword in root);
  if (misplaced) return `it has "${misplaced}" at its root`;
  const json = JSON.stringify(root);
  if (json.length > MAX_CHARACTERS) return `it is over the limit of ${MAX_CHARACTERS} characters`;
  // `JSON.stringify` writes a surrogate as an escape only if it is alone.
  if (/\\ud[89a-f]/.test(json.replaceAll("\\\\", ""))) return "it holds half of a surrogate pair";
  for (const schema of allSchemasOf(root)) {
    const violation =
      metaSchemaViolation(schema) ??
      commonViolation(schema, root, provider) ??
      (provider === "gemini" ? geminiViolation(schema) : undefined);
    if (violation !== undefined) return violation;
  }
  return undefined;
}
