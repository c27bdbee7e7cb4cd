import type { VariableForm } from "@saddlery/clients";
import { isRecord, type McpServerConfig } from "@saddlery/contracts";
import { findProject } from "@saddlery/workspace";
import { mapValues } from "../data.js";
import type { EditContext } from "../editing/context.js";
import { withPlaceholders } from "./spellings.js";
import { splitReferences } from "./split-references.js";
import { createStandInNamer, type StandInNamer } from "./stand-ins.js";

/** What the texts of one entry are decoded with. */
export interface DecodeContext extends EditContext {
  nameStandIn: StandInNamer;
}

/** How a client writes references to environment variables. Ours are `${VAR}`, `${VAR:-default}`, and `$${` for a plain `${`. */
export interface VariableSyntax {
  /** The same for two clients that read every text alike. */
  id: string;
  decode(text: string, context: DecodeContext): string;
  /** Undefined if the client has no way to say it. */
  spell(variable: string, fallback: string | undefined): string | undefined;
}

const OURS = /\$(\$)?\{(\w+)(?::-([^}]*))?\}/g;

/**
 * Splits a text after its last `}`. No reference can end in the rest, and looking for one there takes quadratic time.
 */
function atLastBrace(text: string): [head: string, rest: string] {
  const end = text.lastIndexOf("}") + 1;
  return [text.slice(0, end), text.slice(end)];
}

function literal(text: string): string {
  const [head, rest] = atLastBrace(text);
  return head.replace(OURS, (whole) => `$${whole}`) + rest;
}

/** Replaces a placeholder that only the client can expand with a variable, so that it is never sent literally. */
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

/** Converts `$VAR` and `%VAR%` to `${VAR}`, for a client that accepts them in addition to our syntax. */
function decodeShell(text: string, forms: readonly VariableForm[], { workspace }: DecodeContext): string {
  const hasPercent = forms.includes("%VAR%") && (workspace.platform ?? process.platform) === "win32";
  const braced = hasPercent ? text.replace(/%(\w+)%/g, "$${$1}") : text;
  return forms.includes("$VAR") ? braced.replace(/\$([A-Za-z_]\w*)/g, "$${$1}") : braced;
}

const PLACEHOLDERS: Partial<Record<VariableForm, string>> = {
  "${env:VAR}": String.raw`\$\{\w+:[^}]+\}`,
  "{env:VAR}": String.raw`\{(?:env:\w+|file:[^}]+)\}`,
  "${workspaceFolder}": String.raw`\$\{(?:workspaceFolder|userHome|pathSeparator|/)\}`,
};

function decodePlaceholder(found: string, context: DecodeContext): string {
  const name = found.slice(found.indexOf("{") + 1, -1);
  if (/^env:\w+$/.test(name)) return braces(name.slice("env:".length));
  if (name.includes(":")) return standIn(found, context);
  return name === "workspaceFolder" || name === "userHome" ? folder(found, context) : "/";
}

/** The syntax that has these forms. With none, all text is plain. */
export function syntaxOf(forms: readonly VariableForm[]): VariableSyntax {
  const hasBraces = forms.some((form) => /^\$\{?VAR/.test(form));
  const sources = forms.flatMap((form) => PLACEHOLDERS[form] ?? []);
  const pattern = sources.length > 0 ? new RegExp(`(${sources.join("|")})`) : undefined;
  const written = forms.find((form) => form.endsWith("VAR}")) ?? (hasBraces ? "${VAR}" : undefined);
  return {
    id: forms.join(" "),
    decode(text, context) {
      const plain = hasBraces ? (piece: string): string => decodeShell(piece, forms, context) : literal;
      if (!pattern) return plain(text);
      const [head, rest] = atLastBrace(text);
      const pieces = head.split(pattern).map((piece, index) => {
        const isOurs = hasBraces && /^\$\{\w+:-/.test(piece);
        return index % 2 === 0 || isOurs ? plain(piece) : decodePlaceholder(piece, context);
      });
      return pieces.join("") + plain(rest);
    },
    spell(variable, fallback) {
      if (fallback === undefined) return written?.replace("VAR", variable);
      return forms.includes("${VAR:-default}") ? braces(variable, fallback) : undefined;
    },
  };
}

export const VARIABLES: Record<"none" | "own", VariableSyntax> = {
  none: syntaxOf([]),
  own: { id: "own", decode: (text) => text, spell: braces },
};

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
  const pieces = splitReferences(text).map((piece) => {
    if (typeof piece === "string") return piece;
    const { variable, fallback } = piece;
    const exact = syntax.spell(variable, fallback);
    if (exact !== undefined) {
      if (fallback?.includes("${"))
        context.warn?.(
          `only Saddlery fills in the variable inside the default of \${${variable}} in ${field}`,
        );
      return exact;
    }
    isFaithful = false;
    const plain = syntax.spell(variable, undefined);
    context.lose(
      plain
        ? `the default of \${${variable}} in ${field} is not supported`
        : `\${${variable}} in ${field} would not be filled in`,
    );
    return plain ?? braces(variable, fallback);
  });
  const spelled = pieces.join("");
  const quiet = { ...context, lose: () => {}, spellings: undefined, nameStandIn: createStandInNamer({}) };
  if (isFaithful && syntax.decode(spelled, quiet) !== text)
    context.lose(`some text in ${field} would be taken for a variable`);
  return spelled;
}

/**
 * Writes a config's variables in a client's syntax. What `context.spellings` knows is written as it was before.
 * `syntaxFor` is for a client that has that syntax in only some fields.
 */
export function encodeVariables(
  config: McpServerConfig,
  syntax: VariableSyntax,
  context: EditContext,
  syntaxFor: (field: string) => VariableSyntax = () => syntax,
): McpServerConfig {
  const spellings = context.spellings?.syntax?.id === syntax.id ? context.spellings : undefined;
  if (spellings) spellings.wereUsed = true;
  const encode = (text: string, field: string): string => {
    const spell = (decoded: string): string => spellText(decoded, field, syntaxFor(field), context);
    if (!spellings) return spell(text);
    return spellings.sources.get(text) ?? withPlaceholders(spell(text), spellings, spell);
  };
  return mapText(config, encode) as McpServerConfig;
}
