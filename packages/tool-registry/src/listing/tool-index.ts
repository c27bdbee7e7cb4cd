import { isRecord, type JsonSchema, type SearchDocument, type Tool } from "@saddlery/contracts";
import { createIndex, type IndexOptions, type SearchIndex } from "@saddlery/search";
import { subschemasOf } from "../schema/keywords.js";
import { descriptionOf } from "./definition.js";

// Limits on what is indexed, since a server's schemas may be huge, deep or circular.
const MAX_SCHEMAS = 256;
const MAX_NAMES = 64;
const MAX_NAME_LENGTH = 64;
const MAX_DESCRIPTION_LENGTH = 8192;
const MAX_BODY_LENGTH = 2500;

/** The keywords under which a schema describes parameters. */
const PARAMETER_KEYWORDS =
  "properties $defs definitions items prefixItems additionalProperties anyOf oneOf allOf".split(" ");

/** A schema and those inside it, outermost first. */
function schemasIn(root: unknown): JsonSchema[] {
  const found = new Set([root].filter(isRecord));
  // The loop also visits what it adds.
  for (const schema of found) {
    for (const child of subschemasOf(schema, PARAMETER_KEYWORDS)) {
      if (found.size >= MAX_SCHEMAS) return [...found];
      found.add(child);
    }
  }
  return [...found];
}

function parameterNames(schemas: JsonSchema[]): string[] {
  const names = schemas.flatMap(({ properties }) =>
    isRecord(properties) ? Object.keys(properties).slice(0, MAX_NAMES) : [],
  );
  return [...new Set(names)].slice(0, MAX_NAMES).map((name) => name.slice(0, MAX_NAME_LENGTH));
}

/** The parameters' descriptions and allowed values, which often have the very words of a request. */
function parameterText(schemas: JsonSchema[]): string {
  let text = "";
  for (const { description, enum: values } of schemas) {
    for (const item of [description, ...(Array.isArray(values) ? values.slice(0, MAX_NAMES) : [])]) {
      if (typeof item === "string") text += `${item.slice(0, MAX_BODY_LENGTH - text.length)}\n`;
      if (text.length >= MAX_BODY_LENGTH) return text;
    }
  }
  return text;
}

function documentOf(tool: Tool): SearchDocument {
  const { name, inputSchema } = tool;
  const schemas = schemasIn(inputSchema);
  return {
    id: name,
    name,
    description: descriptionOf(tool).slice(0, MAX_DESCRIPTION_LENGTH),
    keywords: parameterNames(schemas),
    body: parameterText(schemas),
  };
}

/** An index of tools and their parameters, in which each tool's id is its name. */
export function createToolIndex(tools: readonly Tool[], options: IndexOptions): SearchIndex {
  return createIndex(tools.map(documentOf), options);
}
