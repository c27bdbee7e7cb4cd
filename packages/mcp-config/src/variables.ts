import { isRecord, type McpServerConfig } from "@saddlery/contracts";
import { findProject } from "@saddlery/workspace";
import { mapValues } from "./data.js";
import type { FormatContext } from "./format.js";

/** How a client writes references to environment variables. Ours are `${VAR}`, `${VAR:-default}`, and `$${` for a plain `${`. */
export interface VariableSyntax {
  decode(text: string, context: FormatContext): string;
  /** Undefined if the client has no way to say it. */
  spell(variable: string, fallback: string | undefined): string | undefined;
}

const OURS = /\$(\$)?\{(\w+)(?::-([^}]*))?\}/g;
const literal = (text: string): string => text.replace(OURS, (whole) => `$${whole}`);

/** Translates what `pattern` finds, and keeps all else from being taken for a reference. */
function translate(text: string, pattern: RegExp, convert: (found: string) => string): string {
  return text
    .split(pattern)
    .map((piece, index) => (index % 2 === 0 ? literal(piece) : convert(piece)))
    .join("");
}

/** What only the client itself can fill in becomes a variable, so that it is never sent as it stands. */
function standIn(found: string, { lose }: FormatContext): string {
  const variable = found.replace(/\W+/g, " ").trim().replaceAll(" ", "_").toUpperCase();
  lose(`${found} is filled in by that client alone, and is read as \${${variable}}`);
  return `\${${variable}}`;
}

const braces = (variable: string, fallback?: string): string =>
  `\${${variable}${fallback === undefined ? "" : `:-${fallback}`}}`;
const withBare = (text: string): string =>
  translate(text, /(\$\{\w+(?::-[^}]*)?\}|\$[A-Za-z_]\w*)/, (found) =>
    found[1] === "{" ? found : braces(found.slice(1)),
  );

export const VARIABLES = {
  none: { decode: literal, spell: () => undefined },
  braces: { decode: (text) => text, spell: braces },
  gemini: {
    decode: (text, { workspace }) =>
      withBare(
        (workspace.platform ?? process.platform) === "win32" ? text.replace(/%(\w+)%/g, "$${$1}") : text,
      ),
    spell: braces,
  },
  seshat: {
    decode: withBare,
    spell: (variable, fallback) => (fallback === undefined ? braces(variable) : undefined),
  },
  editor: {
    decode: (text, context) =>
      translate(text, /(\$\{(?:\w+:[^}]+|workspaceFolder|userHome|pathSeparator|\/)\})/, (found) => {
        const name = found.slice(2, -1);
        if (/^env:\w+$/.test(name)) return braces(name.slice("env:".length));
        if (name.includes(":")) return standIn(found, context);
        return name === "workspaceFolder"
          ? findProject(context.workspace).root
          : name === "userHome"
            ? context.workspace.home
            : "/";
      }),
    spell: (variable, fallback) => (fallback === undefined ? `\${env:${variable}}` : undefined),
  },
  opencode: {
    decode: (text, context) =>
      translate(text, /(\{(?:env:\w+|file:[^}]+)\})/, (found) =>
        found.startsWith("{env:") ? braces(found.slice(5, -1)) : standIn(found, context),
      ),
    spell: (variable, fallback) => (fallback === undefined ? `{env:${variable}}` : undefined),
  },
} satisfies Record<string, VariableSyntax>;

function mapText(value: unknown, change: (text: string, field: string) => string, field = ""): unknown {
  if (typeof value === "string") return change(value, field);
  if (Array.isArray(value)) return value.map((item) => mapText(item, change, field));
  return isRecord(value)
    ? mapValues(value, (item, key) => mapText(item, change, field ? `${field}.${key}` : key))
    : value;
}

export function decodeVariables(
  config: McpServerConfig,
  syntax: VariableSyntax,
  context: FormatContext,
): McpServerConfig {
  return mapText(config, (text) => syntax.decode(text, context)) as McpServerConfig;
}

export function encodeVariables(
  config: McpServerConfig,
  syntax: VariableSyntax,
  context: FormatContext,
): McpServerConfig {
  const encode = (text: string, field: string): string => {
    let isFaithful = true;
    const spelled = text.replace(
      OURS,
      (whole, escaped: string | undefined, variable: string, fallback: string | undefined) => {
        if (escaped) return whole.slice(1);
        const exact = syntax.spell(variable, fallback);
        const plain = exact ?? syntax.spell(variable, undefined);
        isFaithful &&= exact !== undefined;
        if (exact === undefined)
          context.lose(
            plain
              ? `the default of \${${variable}} in ${field} is not supported`
              : `\${${variable}} in ${field} would not be filled in`,
          );
        return plain ?? whole;
      },
    );
    if (isFaithful && syntax.decode(spelled, { ...context, lose: () => {} }) !== text)
      context.lose(`some text in ${field} would be taken for a variable`);
    return spelled;
  };
  return mapText(config, encode) as McpServerConfig;
}
