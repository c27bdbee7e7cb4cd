import { type Diagnostic, isRecord, type JsonSchema, type Provider, type Tool } from "@saddlery/contracts";

/** A name that every provider takes. */
export const LEGAL_NAME = /^[A-Za-z][\w-]{0,63}$/;

const MAX_DEPTH = 32;
const MAX_NODES = 5000;
const SCHEMA_MAPS = ["properties", "patternProperties", "$defs", "definitions", "dependentSchemas"];
const SCHEMA_VALUES = [
  "items",
  "prefixItems",
  "additionalProperties",
  "anyOf",
  "oneOf",
  "allOf",
  "not",
  "if",
  "then",
  "else",
  "contains",
  "propertyNames",
];
const GEMINI_KEYWORDS = new Set(
  "type format title description enum items prefixItems minItems maxItems minimum maximum minLength maxLength pattern anyOf properties additionalProperties required default".split(
    " ",
  ),
);
const WITHOUT_MEANING = ["$schema", "$id", "$comment"];

type Lose = (what: string) => void;

function resolveReference(root: JsonSchema, reference: string): unknown {
  if (reference !== "#" && !reference.startsWith("#/")) return undefined;
  const steps = reference
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  return steps.reduce<unknown>(
    (node, step) =>
      typeof node === "object" && node !== null && Object.hasOwn(node, step)
        ? (node as JsonSchema)[step]
        : undefined,
    root,
  );
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const propertiesOf = (schema: JsonSchema): JsonSchema =>
  isRecord(schema.properties) ? schema.properties : {};

/** No provider takes a union at the root, so its branches become one object with all their properties. */
function flattenRoot(root: JsonSchema, schema: JsonSchema, lose: Lose, depth = 0): JsonSchema {
  const { oneOf, anyOf, allOf, $ref, ...flat } = schema;
  const parts = (list: unknown[]): JsonSchema[] =>
    depth < 4 ? list.filter(isRecord).map((part) => flattenRoot(root, part, lose, depth + 1)) : [];
  const always = [
    flat,
    ...parts([...listOf(allOf), typeof $ref === "string" && resolveReference(root, $ref)]),
  ];
  const choices = parts([...listOf(oneOf), ...listOf(anyOf)]);
  if (choices.length > 0) lose("the choice between the forms of its input");
  for (const keyword of ["enum", "const", "not", "if", "then", "else"])
    if (keyword in flat && delete flat[keyword]) lose(`"${keyword}" at its root`);

  const variants = new Map<string, Map<string, unknown>>();
  for (const [name, property] of [...always, ...choices].flatMap((part) =>
    Object.entries(propertiesOf(part)),
  )) {
    variants.set(name, (variants.get(name) ?? new Map()).set(JSON.stringify(property), property));
  }
  const properties = Object.fromEntries(
    [...variants].map(([name, forms]) => [
      name,
      forms.size > 1 ? { anyOf: [...forms.values()] } : [...forms.values()][0],
    ]),
  );
  const inEveryChoice = listOf(choices[0]?.required).filter((name) =>
    choices.every((choice) => listOf(choice.required).includes(name)),
  );
  const required = [...new Set([...always.flatMap((part) => listOf(part.required)), ...inEveryChoice])];
  return { ...flat, type: "object", properties, ...(required.length > 0 && { required }) };
}

/** Gemini documents a subset of keywords, and fails on recursion. */
function forGemini(schema: JsonSchema, lose: Lose): JsonSchema {
  const { const: constant, oneOf, $defs: _defs, definitions: _definitions, ...rest } = schema;
  const kept: JsonSchema = {
    ...rest,
    ...("const" in schema && { enum: [constant] }),
    ...(oneOf !== undefined && { anyOf: oneOf }),
  };
  if (oneOf) lose('that only one branch of "oneOf" may hold');
  for (const keyword of Object.keys(kept))
    if (!GEMINI_KEYWORDS.has(keyword) && delete kept[keyword]) lose(`"${keyword}"`);
  return kept;
}

function adaptSchema(root: JsonSchema, provider: Provider, lose: Lose): JsonSchema {
  let nodesLeft = MAX_NODES;
  function visit(node: unknown, trail: string[], depth: number): unknown {
    if (Array.isArray(node)) return node.map((item) => visit(item, trail, depth));
    if (!isRecord(node)) return node;
    if (depth > MAX_DEPTH || nodesLeft-- <= 0)
      return lose(`what lies past ${MAX_DEPTH} levels or ${MAX_NODES} schemas`) ?? {};
    const { $ref, ...own } = node;
    if (typeof $ref === "string") {
      const target = resolveReference(root, $ref);
      if (!isRecord(target))
        return lose(`the reference ${$ref}, which leads nowhere`) ?? visit(own, trail, depth);
      if (provider === "gemini" && trail.includes($ref))
        return (
          lose(`the recursion through ${$ref}`) ??
          visit({ type: target.type ?? "object", ...own }, trail, depth)
        );
      if (provider === "gemini") return visit({ ...target, ...own }, [...trail, $ref], depth + 1);
    }
    const schema =
      provider === "gemini"
        ? forGemini(
            Object.fromEntries(Object.entries(node).filter(([key]) => !WITHOUT_MEANING.includes(key))),
            lose,
          )
        : { ...node };
    for (const keyword of WITHOUT_MEANING) delete schema[keyword];
    if (Array.isArray(schema.items)) schema.items = lose("the order of a tuple") ?? { anyOf: schema.items };
    if ([schema.type].flat().includes("array")) schema.items ??= {};
    // Only these keywords hold schemas. A property may be called `const`, and a default may look like anything.
    for (const keyword of SCHEMA_VALUES)
      if (keyword in schema) schema[keyword] = visit(schema[keyword], trail, depth + 1);
    for (const keyword of SCHEMA_MAPS) {
      const map = schema[keyword];
      if (isRecord(map))
        schema[keyword] = Object.fromEntries(
          Object.entries(map).map(([name, item]) => [name, visit(item, trail, depth + 1)]),
        );
    }
    return schema;
  }
  return visit(flattenRoot(root, root, lose), ["#"], 0) as JsonSchema;
}

/** Tool definitions for one provider, and what they could not keep. Calls are still validated against the originals. */
export interface Converted<Definition> {
  tools: Definition[];
  diagnostics: Diagnostic[];
}

export function adaptTools(tools: readonly Tool[], provider: Provider): Converted<Tool> {
  const diagnostics: Diagnostic[] = [];
  const adapted = tools.flatMap((tool) => {
    if (!LEGAL_NAME.test(tool.name)) {
      diagnostics.push({
        code: "tool-skipped",
        severity: "warning",
        message: `"${tool.name}" was skipped: a name is a letter, then up to 63 letters, digits, underscores and hyphens.`,
      });
      return [];
    }
    const losses = new Set<string>();
    const inputSchema = adaptSchema(tool.inputSchema, provider, (what) => void losses.add(what));
    if (losses.size > 0)
      diagnostics.push({
        code: "schema-adapted",
        severity: "info",
        message: `For ${provider}, the schema of "${tool.name}" loses ${[...losses].join("; ")}.`,
      });
    return { ...tool, description: tool.description || tool.name, inputSchema };
  });
  return { tools: adapted, diagnostics };
}
