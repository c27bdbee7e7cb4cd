import { isRecord, type McpServerConfig } from "@saddlery/contracts";
import { findProject } from "@saddlery/workspace";
import { mapValues } from "./data.js";
import type { EditContext } from "./edit-context.js";
import { withPlaceholders } from "./spellings.js";
import { createStandInNamer, type StandInNamer } from "./stand-ins.js";

/** What the texts of one entry are decoded with. */
export interface DecodeContext extends EditContext {
  nameStandIn: StandInNamer;
}

/** How a client writes references to environment variables. Ours are `${VAR}`, `${VAR:-default}`, and `$${` for a plain `${`. */
export interface VariableSyntax {
  decode(text: string, context: DecodeContext): string;
  /** Undefined if the client has no way to say it. */
  spell(variable: string, fallback: string | undefined): string | undefined;
}

const OURS = /\$(\$)?\{(\w+)(?::-([^}]*))?\}/g;

/** Parts a text after its last `}`. No reference can end in the rest, and looking for one there takes quadratic time. */
function atLastBrace(text: string): [head: string, rest: string] {
  const end = text.lastIndexOf("}") + 1;
  return [text.slice(0, end), text.slice(end)];
}

function literal(text: string): string {
  const [head, rest] = atLastBrace(text);
  return head.replace(OURS, (whole) => `$${whole}`) + rest;
}

/** Translates what `pattern` finds, and keeps all else from being taken for a reference. */
function translate(text: string, pattern: RegExp, convert: (found: string) => string): string {
  const [head, rest] = atLastBrace(text);
  const pieces = head
    .split(pattern)
    .map((piece, index) => (index % 2 === 0 ? literal(piece) : convert(piece)));
  return pieces.join("") + rest;
}

/** What only the client itself can fill in becomes a variable, so that it is never sent as it stands. */
function standIn(found: string, { lose, spellings, nameStandIn }: DecodeContext): string {
  const decoded = `\${${nameStandIn(found)}}`;
  lose(`${found} is filled in by that client alone, and is read as ${decoded}`);
  spellings?.placeholders.set(found, { source: found, decoded, kind: "stand-in" });
  return decoded;
}

function folder(found: string, { workspace, spellings }: EditContext): string {
  const decoded = found === "${userHome}" ? workspace.home : findProject(workspace).root;
  spellings?.placeholders.set(found, { source: found, decoded, kind: "folder" });
  return decoded;
}

const braces = (variable: string, fallback?: string): string =>
  `\${${variable}${fallback === undefined ? "" : `:-${fallback}`}}`;

function withBare(text: string): string {
  const [head, rest] = atLastBrace(text);
  const convert = (found: string): string => (found[1] === "{" ? found : braces(found.slice(1)));
  return (
    translate(head, /(\$\{\w+(?::-[^}]*)?\}|\$[A-Za-z_]\w*)/, convert) +
    rest.replace(/\$[A-Za-z_]\w*/g, convert)
  );
}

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
        return name === "workspaceFolder" || name === "userHome" ? folder(found, context) : "/";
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
  context: EditContext,
): McpServerConfig {
  const { spellings } = context;
  if (spellings) spellings.syntax = syntax;
  const decoding = { ...context, nameStandIn: createStandInNamer(config) };
  const decode = (text: string): string => {
    const decoded = syntax.decode(text, decoding);
    spellings?.sources.set(decoded, text);
    return decoded;
  };
  return mapText(config, decode) as McpServerConfig;
}

function spellText(text: string, field: string, syntax: VariableSyntax, context: EditContext): string {
  let isFaithful = true;
  const [head, rest] = atLastBrace(text);
  const spell = (
    whole: string,
    escaped: string | undefined,
    variable: string,
    fallback: string | undefined,
  ): string => {
    if (escaped) return whole.slice(1);
    const exact = syntax.spell(variable, fallback);
    if (exact !== undefined) return exact;
    isFaithful = false;
    const plain = syntax.spell(variable, undefined);
    context.lose(
      plain
        ? `the default of \${${variable}} in ${field} is not supported`
        : `\${${variable}} in ${field} would not be filled in`,
    );
    return plain ?? whole;
  };
  const spelled = head.replace(OURS, spell) + rest;
  const quiet = { ...context, lose: () => {}, spellings: undefined, nameStandIn: createStandInNamer({}) };
  if (isFaithful && syntax.decode(spelled, quiet) !== text)
    context.lose(`some text in ${field} would be taken for a variable`);
  return spelled;
}

/** Writes a config's variables in a client's syntax. What `context.spellings` knows is written as it was before. */
export function encodeVariables(
  config: McpServerConfig,
  syntax: VariableSyntax,
  context: EditContext,
): McpServerConfig {
  const spellings = context.spellings?.syntax === syntax ? context.spellings : undefined;
  if (spellings) spellings.wereUsed = true;
  const encode = (text: string, field: string): string => {
    const spell = (decoded: string): string => spellText(decoded, field, syntax, context);
    if (!spellings) return spell(text);
    return spellings.sources.get(text) ?? withPlaceholders(spell(text), spellings, spell);
  };
  return mapText(config, encode) as McpServerConfig;
}
