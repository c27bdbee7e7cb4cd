// Computes and caches everything that is derived from one tool's schema.
import { errorMessage, type JsonSchema, type Provider } from "@saddlery/contracts";
import type { Changes } from "./changes.js";
import { fitSchema } from "./fit.js";
import { forGemini } from "./gemini.js";
import { aliasesOf, type KeyAliases, withAliases } from "./keys.js";
import { type RepairedSchema, repairSchema } from "./repair.js";
import { flattenRoot } from "./root.js";
import { schemaViolation } from "./rules.js";

/** Why a schema cannot be used, as a clause. */
export interface Unusable {
  fault: string;
}

export interface ProviderSchema extends Changes {
  schema: JsonSchema;
}

export interface SchemaForms {
  repaired: RepairedSchema;
  /** Undefined if every key is legal. */
  aliases: KeyAliases | undefined;
  /** The converted schemas, keyed by provider and by whether keys are aliased. */
  providers: Map<string, ProviderSchema | Unusable>;
}

/**
 * The cache is module-level, since listing (before each request) and input parsing (before each call) have no registry
 * state. An entry depends only on its key and is collected with it, so nothing leaks between hosts.
 */
const cache = new WeakMap<object, SchemaForms | Unusable>();

function readSchema(schema: unknown): SchemaForms | Unusable {
  try {
    const repaired = repairSchema(schema);
    return { repaired, aliases: aliasesOf(repaired.schema), providers: new Map() };
  } catch (error) {
    return { fault: errorMessage(error) };
  }
}

/** A schema object is read once, so a changed schema must be a new object. Never throws. */
export function formsOf(schema: unknown): SchemaForms | Unusable {
  if (typeof schema !== "object" || schema === null) return readSchema(schema);
  const known = cache.get(schema);
  if (known) return known;
  const forms = readSchema(schema);
  cache.set(schema, forms);
  return forms;
}

function convertSchema({ repaired, aliases }: SchemaForms, provider: Provider): ProviderSchema | Unusable {
  const renames = [...(aliases?.byKey ?? [])].map(
    ([key, alias]) => `the key ${JSON.stringify(key)}, which is offered as "${alias}"`,
  );
  const changes: Changes = { losses: [...repaired.losses], repairs: [...renames, ...repaired.repairs] };
  try {
    const flat = flattenRoot(aliases ? withAliases(repaired.schema, aliases) : repaired.schema, changes);
    const schema = fitSchema(provider === "gemini" ? forGemini(flat, changes) : flat, provider, changes);
    const fault = schemaViolation(schema, provider);
    if (fault !== undefined) return { fault };
    return { schema, losses: [...new Set(changes.losses)], repairs: changes.repairs };
  } catch (error) {
    return { fault: errorMessage(error) };
  }
}

/**
 * A schema that the provider takes. Only with `usesAliases` are keys renamed. All callers get the same object, and
 * must not change it. Never throws.
 */
export function providerSchema(
  schema: unknown,
  provider: Provider,
  usesAliases: boolean,
): ProviderSchema | Unusable {
  const forms = formsOf(schema);
  if ("fault" in forms) return forms;
  const aliases = usesAliases ? forms.aliases : undefined;
  const key = aliases ? `${provider} with aliases` : provider;
  const converted = forms.providers.get(key) ?? convertSchema({ ...forms, aliases }, provider);
  forms.providers.set(key, converted);
  return converted;
}
