import { type Diagnostic, isRecord } from "@saddlery/contracts";
import {
  asBoolean,
  asList,
  asText,
  type Header,
  type HeaderValue,
  parseFrontmatter,
} from "@saddlery/frontmatter";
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

const mapOf = (value: HeaderValue | undefined): Header => (isRecord(value) ? (value as Header) : {});
const rulesOf = (value: HeaderValue | undefined): string[] | undefined =>
  Array.isArray(value) ? (asList(asList(value)?.join(","), ", \n") ?? []) : asList(value, ", \n");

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
    diagnostics,
  } = await parseFrontmatter(source, { path, textFields: ["name", "description"] });
  if (diagnostics.some(({ severity }) => severity === "error")) return { diagnostics };
  const entries = Object.entries({ ...header, ...mapOf(header.polytoken), ...mapOf(header.mew) });
  const fields: Header = Object.fromEntries(
    entries.map(([key, value]) => [key.toLowerCase().replace(/[-_]/g, ""), value]),
  );
  const permissions = mapOf(fields.permissions);
  const model = mapOf(fields.model);
  // Where a file lists what it may do without asking, that is at most a limit here, and never a grant.
  const permitted =
    permissions.default_decision === "deny"
      ? [permissions.allow, permissions.ask].flatMap((list) => rulesOf(list) ?? [])
      : undefined;
  const denied = [fields.toolsdeny, fields.disallowedtools, permissions.deny].flatMap(
    (list) => rulesOf(list) ?? [],
  );
  const turns = Number(asText(fields.maxturns ?? fields.maxsteps) ?? TURNS[asText(fields.kind) ?? ""]);
  const [, folder, file] = /([^\\/]+)[\\/]persona\.md$|([^\\/]+)\.\w+$/i.exec(path) ?? [];
  const role: Role = {
    name: asText(header.name) ?? folder ?? file ?? path,
    description: asText(fields.description),
    prompt: asText(fields.prompt) ?? body.trim(),
    template: asBoolean(fields.template),
    model:
      asText(fields.model)?.replace(/^inherit$/, "") ||
      [asText(model.provider), asText(model.model)].filter(Boolean).join("/") ||
      undefined,
    allowedTools: asBoolean(fields.toolfree)
      ? []
      : (rulesOf(fields.tools ?? fields.allowedtools) ?? permitted),
    disallowedTools: denied.length > 0 ? denied : undefined,
    skills: asList(fields.skills),
    servers: asList(fields.servers ?? fields.mcpservers),
    maxTurns: turns > 0 ? turns : undefined,
    path,
  };
  return { role, diagnostics };
}
