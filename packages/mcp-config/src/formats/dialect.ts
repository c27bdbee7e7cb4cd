// Resolves a profile's dialect, whose fields are all optional, by applying the defaults and the dialect in `like`.
import { type McpDialect, type McpField, type McpFieldName, profileOf } from "@saddlery/clients";
import type { McpTransport } from "@saddlery/contracts";
import { syntaxOf, type VariableSyntax } from "../variables/variables.js";

/** A dialect that is ready for use. */
export interface Dialect extends Omit<McpDialect, "like" | "fields" | "variables"> {
  /** Each field's keys, in the order in which fields are written. */
  fields: Map<McpFieldName, readonly McpField[]>;
  syntax: VariableSyntax;
  typeKey: string;
  types: Partial<Record<McpTransport, string>>;
}

const USUAL = {
  fields: { command: "command", args: "args", env: "env", url: "url", headers: "headers" },
  variables: ["${VAR}", "${VAR:-default}"],
  typeKey: "type",
  types: { stdio: "stdio", http: "http", sse: "sse" },
} as const satisfies McpDialect;

function adjusted(base: McpDialect, changes: McpDialect): McpDialect {
  const stated = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
  return { ...base, ...stated, fields: { ...base.fields, ...changes.fields } };
}

function expanded(dialect: string | McpDialect = {}): McpDialect {
  if (typeof dialect === "string") return expanded(profileOf(dialect).mcp?.dialect);
  return adjusted(dialect.like ? expanded(dialect.like) : USUAL, dialect);
}

/** `changes` are made on top of `dialect`. */
export function resolveDialect(dialect: string | McpDialect | undefined, changes: McpDialect = {}): Dialect {
  const { fields = {}, variables = [], ...rest } = adjusted(expanded(dialect), changes);
  const keyed = Object.entries(fields).flatMap(([name, field]): [McpFieldName, McpField[]][] =>
    field ? [[name as McpFieldName, typeof field === "string" ? [{ key: field }] : [field].flat()]] : [],
  );
  const syntax = syntaxOf(variables);
  return {
    ...rest,
    typeKey: rest.typeKey ?? USUAL.typeKey,
    types: rest.types ?? USUAL.types,
    fields: new Map(keyed),
    syntax: { ...syntax, id: [syntax.id, rest.variablesIn && ["in", ...rest.variablesIn]].join(" ").trim() },
  };
}

/** The steps of a key such as `oauth.client_id`. */
export const stepsOf = (key: string): string[] => key.split(".");

/** Lists the top-level keys of an entry under which the wanted fields may be stored. */
export function topKeys({ fields }: Dialect, isWanted: (name: McpFieldName) => boolean): string[] {
  return [...fields].flatMap(([name, keys]) =>
    isWanted(name) ? keys.flatMap(({ key }) => stepsOf(key).slice(0, 1)) : [],
  );
}

export const scaled = (value: unknown, factor: number): number =>
  Number((Number(value) * factor).toPrecision(12));
