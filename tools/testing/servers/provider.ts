// Stands in for a provider that receives a tool's schema. It shares no code with the conversion that it judges.
import { Ajv2020 } from "ajv/dist/2020.js";

// biome-ignore format: a list of words
const GEMINI = ["type", "format", "title", "description", "default", "enum", "anyOf", "items", "prefixItems", "minItems", "maxItems", "minimum", "maximum", "minLength", "maxLength", "pattern", "properties", "additionalProperties", "required"];
const MAPS = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];
// biome-ignore format: a list of words
const NESTED = ["items", "prefixItems", "contains", "additionalProperties", "unevaluatedProperties", "unevaluatedItems", "propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else"];

type Node = Record<string, unknown>;

const isNode = (value: unknown): value is Node =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function* nodesOf(node: unknown): Generator<Node> {
  if (!isNode(node)) return;
  yield node;
  const children = [
    ...MAPS.flatMap((keyword) => Object.values(node[keyword] ?? {})),
    ...NESTED.flatMap((keyword) => node[keyword]),
  ];
  for (const child of children) yield* nodesOf(child);
}

function* nodeRefusals(node: Node, root: Node, provider: string): Generator<string> {
  const keys = Object.keys(node.properties ?? {});
  for (const key of keys) if (!/^[a-zA-Z0-9_.-]{1,64}$/.test(key)) yield `property key ${key}`;
  if ([node.type].flat().includes("array") && !isNode(node.items)) yield "array without items";
  if (provider !== "anthropic" && /\\p\{|\(\?</i.test(String(node.pattern))) yield "not a Python pattern";
  if (typeof node.$ref === "string") {
    const [start, ...steps] = node.$ref.split("/");
    const target = steps.reduce<unknown>((at, step) => (isNode(at) ? at[step] : undefined), root);
    if (start !== "#" || target === undefined) yield `dangling ${node.$ref}`;
  }
  if (provider !== "gemini") return;
  for (const keyword of Object.keys(node)) if (!GEMINI.includes(keyword)) yield `keyword ${keyword}`;
  for (const key of (node.required ?? []) as string[]) if (!keys.includes(key)) yield `undefined ${key}`;
  for (const value of (node.enum ?? []) as unknown[])
    if (typeof value !== "string" && typeof value !== "number") yield "enum value";
}

/** Makes a function that gives every reason for which a provider would refuse a schema. */
export function createSchemaJudge(): (schema: unknown, provider: string) => string[] {
  const ajv = new Ajv2020({ strict: false, validateFormats: false, logger: false });
  return (schema, provider) => {
    const refusals: string[] = [];
    const root: Node = JSON.parse(JSON.stringify(schema), (key, value: unknown) => {
      if (/\p{Cs}/u.test(typeof value === "string" ? `${key} ${value}` : key))
        refusals.push("lone surrogate");
      return value;
    });
    try {
      // Compiling checks the meta-schema, and also resolves references and builds patterns.
      ajv.compile(root);
    } catch (error) {
      return [String(error)];
    } finally {
      ajv.removeSchema(root);
    }
    if (root.type !== "object" || !isNode(root.properties)) refusals.push("the root is no object");
    for (const keyword of ["oneOf", "anyOf", "allOf", "enum", "not", "$ref"])
      if (keyword in root) refusals.push(`${keyword} at the root`);
    for (const node of nodesOf(root)) refusals.push(...nodeRefusals(node, root, provider));
    return refusals;
  };
}
