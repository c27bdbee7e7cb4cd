// When a rule applies, by its header. Clients spell that in six ways.
import type { RuleField, RuleFolder } from "@saddlery/clients";
import { type Diagnostic, isRecord } from "@saddlery/contracts";
import {
  asBoolean,
  asList,
  asText,
  type Header,
  type HeaderValue,
  parseFrontmatter,
} from "@saddlery/frontmatter";

const ALL_FIELDS: RuleField[] = ["paths", "globs", "applyTo", "alwaysApply", "trigger", "inclusion"];

type Mode = "always" | "paths" | "manual" | "model";

/** Maps the values of `trigger` and `inclusion`, in lower case and with only their letters, to modes. */
const MODES = new Map<string, Mode>([
  ["always", "always"],
  ["alwayson", "always"],
  ["glob", "paths"],
  ["filematch", "paths"],
  ["manual", "manual"],
  ["auto", "model"],
  ["modeldecision", "model"],
]);

export type Dialect = Pick<RuleFolder<unknown>, "fields" | "unmarked" | "globsForAll">;

export interface Rule {
  body: string;
  /** The files that it is for. Empty if it is for all. */
  globs: string[];
  /** Why it does not load. */
  refusal?: string;
  diagnostics: Diagnostic[];
}

type Activation = Pick<Rule, "globs" | "refusal">;

/** The key that holds a rule's globs, if it has one. An empty key must not hide another's globs. */
function globKeyOf(header: Header, fields: readonly RuleField[]): string | undefined {
  const keys = fields.flatMap((field) => {
    if (field === "inclusion") return "fileMatchPattern";
    return field === "alwaysApply" || field === "trigger" ? [] : field;
  });
  return keys.find((key) => isRecord(header[key]) || globsIn(header[key]).length > 0);
}

const modeIn = (header: Header, field: RuleField): Mode | undefined =>
  MODES.get((asText(header[field]) ?? "").toLowerCase().replace(/[^a-z]/g, ""));

const modeFieldsOf = (header: Header, fields: readonly RuleField[]): RuleField[] =>
  fields.filter((field) => (field === "trigger" || field === "inclusion") && asText(header[field]));

/** Globs are often not written as YAML, and then still have their quotes, or a comment after them. */
function globsIn(value: HeaderValue | undefined): string[] {
  const globs = asList(typeof value === "string" ? value.split(/\s#/, 1)[0] : value) ?? [];
  return globs.map((glob) => glob.replace(/^["']|["']$/g, "")).filter(Boolean);
}

function activationOf(header: Header, dialect: Dialect): Activation {
  const { fields = ALL_FIELDS, unmarked = "always", globsForAll = [] } = dialect;
  const written = globsIn(header[globKeyOf(header, fields) ?? ""]);
  const forPaths = { globs: written.every((glob) => globsForAll.includes(glob)) ? [] : written };
  const onRequest = (mode: Mode, because: string): Activation => ({
    globs: [],
    refusal: `it loads only when ${mode === "model" ? "the model" : "a person"} asks for it (${because})`,
  });

  for (const field of modeFieldsOf(header, fields)) {
    const mode = modeIn(header, field);
    const because = `${field}: ${asText(header[field])}`;
    if (mode === "always") return { globs: [] };
    if (mode === "paths")
      return written.length > 0 ? forPaths : { globs: [], refusal: `it names no files (${because})` };
    if (mode) return onRequest(mode, because);
  }
  const alwaysApply = fields.includes("alwaysApply") ? asBoolean(header.alwaysApply) : undefined;
  if (alwaysApply) return { globs: [] };
  if (written.length > 0) return forPaths;
  const asker = asText(header.description) ? "model" : "manual";
  if (alwaysApply === false) return onRequest(asker, "alwaysApply: false, and no globs");
  return unmarked === "always" ? { globs: [] } : onRequest(asker, "its header does not say when it applies");
}

/** Reports a mode that means nothing, and a condition that the client does not understand. */
function remarksOn(header: Header, dialect: Dialect, activation: Activation): string[] {
  const { fields = ALL_FIELDS } = dialect;
  const remarks = modeFieldsOf(header, fields)
    .filter((field) => !modeIn(header, field))
    .map((field) => `The value of "${field}" is not known, so it is ignored.`);
  const foreign = ALL_FIELDS.filter((field) => !fields.includes(field) && asText(header[field]));
  const meant = activationOf(header, { ...dialect, fields: ALL_FIELDS });
  const differs = !meant.refusal !== !activation.refusal || String(meant.globs) !== String(activation.globs);
  if (foreign.length > 0 && differs)
    remarks.push(`This client ignores "${foreign.join('" and "')}". It reads "${fields.join('" and "')}".`);
  return remarks;
}

export async function parseRule(path: string, text: string, dialect: Dialect): Promise<Rule> {
  const { header = {}, body, diagnostics } = await parseFrontmatter(text, { path });
  const globKey = globKeyOf(header, dialect.fields ?? ALL_FIELDS) ?? "";
  const message = `"${globKey}" must be a list of globs. Put each glob in quotes.`;
  // Refuse a rule whose header is broken, since nothing then says which files it is for.
  const fault: Diagnostic | undefined = isRecord(header[globKey])
    ? { code: "rule-paths-invalid", severity: "error", path, message }
    : diagnostics.find(({ severity }) => severity === "error");
  if (fault) return { body, globs: [], refusal: fault.message, diagnostics: [fault] };
  const activation = activationOf(header, dialect);
  const remark = (message: string): Diagnostic => ({
    code: "rule-field-ignored",
    severity: "warning",
    path,
    message,
  });
  const remarks = remarksOn(header, dialect, activation).map(remark);
  // The header is correct as it is, so this is no warning.
  if (!activation.refusal && asList(header.excludeAgent)?.length) {
    const note = `"excludeAgent" is ignored, since Saddlery is none of the agents that it can name. The rule applies.`;
    remarks.push({ ...remark(note), severity: "info" });
  }
  return { body, ...activation, diagnostics: remarks };
}
