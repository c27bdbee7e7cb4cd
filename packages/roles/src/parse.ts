import type { Diagnostic } from "@saddlery/contracts";
import { asBoolean, asText, type Header, type HeaderValue, parseFrontmatter } from "@saddlery/frontmatter";
import { type FieldReporter, mapOf, namesIn, toolLimitsOf } from "./limits.js";
import type { Role } from "./role.js";

/** The turns of A3S's kinds of agent. */
const TURNS: Record<string, number> = {
  read_only: 20,
  explore: 20,
  planner: 30,
  implementer: 50,
  verifier: 30,
  reviewer: 25,
  custom: 30,
};

const plainKey = (key: string): string => key.toLowerCase().replace(/[-_]/g, "");

/** Reads the `model` field. A list is in order of preference, so its first entry is used. */
function modelOf(value: HeaderValue | undefined): string | undefined {
  const [first] = [value].flat();
  const { provider, model } = mapOf(first);
  const name = asText(first) ?? [asText(provider), asText(model)].filter(Boolean).join("/");
  return name === "" || name === "inherit" ? undefined : name;
}

function turnsOf(fields: Header, remark: FieldReporter): number | undefined {
  const field = ["maxturns", "maxsteps", "steps"].find((key) => typeof fields[key] === "string");
  const turns = Number(field ? asText(fields[field]) : TURNS[asText(fields.kind) ?? ""]);
  if (turns > 0) return turns;
  if (field) remark(field, "must be a number above 0, so it has no effect");
  return undefined;
}

/** Reads a mew persona, a Claude Code agent or an A3S agent, in Markdown or YAML. Never rejects. */
export async function parseRole(
  text: string,
  { path }: { path: string },
): Promise<{ role?: Role; diagnostics: Diagnostic[] }> {
  const isYaml = /\.ya?ml$/i.test(path);
  const source = isYaml ? `---\n${text.replace(/^---\s*\n/, "")}\n---\n` : text;
  const {
    header = {},
    body,
    lineOf,
    diagnostics,
  } = await parseFrontmatter(source, { path, textFields: ["name", "description"] });
  if (diagnostics.some(({ severity }) => severity === "error")) return { diagnostics };
  const entries = Object.entries({ ...header, ...mapOf(header.polytoken), ...mapOf(header.mew) });
  const fields: Header = Object.fromEntries(entries.map(([key, value]) => [plainKey(key), value]));
  const remark: FieldReporter = (field, problem) => {
    const key = entries.findLast(([written]) => plainKey(written) === field)?.[0] ?? field;
    const line = isYaml ? undefined : lineOf(key);
    diagnostics.push({
      code: "role-field-ignored",
      severity: "warning",
      path,
      line,
      message: `"${key}" ${problem}.`,
    });
  };
  if (fields.hooks) remark("hooks", "is not run, so whatever it would stop goes ahead");
  const [, folder, file] = /([^\\/]+)[\\/]persona\.md$|([^\\/]+)\.\w+$/i.exec(path) ?? [];
  const role: Role = {
    name: asText(header.name) ?? folder ?? file ?? path,
    description: asText(fields.description),
    prompt: asText(fields.prompt) ?? body.trim(),
    template: asBoolean(fields.template),
    model: modelOf(fields.model),
    ...toolLimitsOf(fields, remark),
    skills: namesIn("skills", fields.skills, remark),
    servers: namesIn(fields.servers ? "servers" : "mcpservers", fields.servers ?? fields.mcpservers, remark),
    maxTurns: turnsOf(fields, remark),
    path,
  };
  return { role, diagnostics };
}
