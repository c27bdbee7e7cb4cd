// Gives the rules in another client's settings the meanings that they have in Claude Code, whose syntax they are in.
import { sep } from "node:path";
import type { ClientRules } from "@saddlery/clients";
import { type Diagnostic, isRecord, matchesWildcard } from "@saddlery/contracts";
import type { Decision, PolicyOptions, PolicyRules } from "./policy-types.js";
import { EDITING_TOOLS, parseRule, type Rule } from "./rule.js";
import { ruleDiagnostics } from "./rule-diagnostics.js";

type Verdict = Decision["decision"];

/** A rule such as `Agent(model:opus)`, which is about one field of the input. */
export interface FieldRule {
  verdict: "ask" | "deny";
  rule: Rule;
  matches(input: unknown): boolean;
}

/** The parsed rules. One written rule can expand to several, which all keep its `text`. */
export interface ParsedClientRules extends Record<Verdict, Rule[]> {
  fields: FieldRule[];
  diagnostics: Diagnostic[];
}

const VERDICTS = ["deny", "ask", "allow"] as const;
const READING_TOOLS = ["read", "grep", "glob"];
/** One tool, under its old name and its new. */
const AGENT_TOOLS = ["task", "agent"];
/** Fields that ordinary patterns already match. Except for MCP tools, they do not form field rules. */
const JUDGED_FIELDS = ["command", "file_path", "path", "notebook_path", "url", "domain"];

const isPathRule = ({ name, pattern }: Rule): boolean =>
  pattern !== undefined && [...READING_TOOLS, ...EDITING_TOOLS].includes(name.toLowerCase());
const isMcpRule = ({ name }: Rule): boolean => name.startsWith("mcp__");

/** Why the client does not act on an allow rule, if it does not. */
function whyIgnored(rule: Rule, exclusions: Set<string>): string | undefined {
  const { text, name, pattern } = rule;
  if (!/^(?:[A-Z]\w*(?:\(\S(?:.*\S)?\))?|mcp__[\w-]+(?:__[\w*-]*)?)$/s.test(text))
    return "it must name one tool, or the tools of one server, just as the client spells it";
  if (isPathRule(rule) && name !== "Read" && name !== "Edit") return "only Read and Edit take a path";
  return pattern !== undefined && exclusions.has(name)
    ? 'a "!" rule beside it may exclude some of its paths'
    : undefined;
}

/** Translates a client's path pattern to Saddlery's syntax. A single leading slash means the file's `anchor`. */
function pathPattern(pattern: string, { restricts }: Rule, { anchor, folders }: ClientRules): string {
  if (/^\/(?!\/)/.test(pattern)) {
    // An allow rule that starts at the working folder does not follow a link out of it.
    if (!restricts && anchor === folders[0]) return `.${pattern}`;
    const folder = anchor.replaceAll(sep, "/").replace(/[*?[{]/g, "[$&]");
    return folder.startsWith("/") ? `/${folder}${pattern}` : folder + pattern;
  }
  // As in .gitignore, a bare name matches at any depth. Saddlery's deny and ask rules already work that way.
  return restricts || /\/./.test(pattern) || pattern.startsWith("~") ? pattern : `**/${pattern}`;
}

function allowingForms(rule: Rule, client: ClientRules): Rule[] {
  const { name, pattern = "" } = rule;
  if (!isPathRule(rule)) return [rule];
  const path = pathPattern(pattern, rule, client).replace(/\/$/, "");
  // A matching folder includes its contents, and permission to edit includes permission to read.
  const patterns = path.endsWith("**") ? [path] : [path, `${path}/**`];
  const names = name === "Edit" ? [...EDITING_TOOLS, ...READING_TOOLS] : READING_TOOLS;
  return names.flatMap((tool) => patterns.map((each) => ({ ...rule, name: tool, pattern: each })));
}

function restrictingForms(rule: Rule, client: ClientRules, verdict: Verdict): Rule[] {
  const { name, pattern } = rule;
  if (pattern !== undefined)
    return [isPathRule(rule) ? { ...rule, pattern: pathPattern(pattern, rule, client) } : rule];
  // Denying `Read` also denies the tools that search and edit.
  const names = name === "Read" && verdict === "deny" ? [...READING_TOOLS, ...EDITING_TOOLS] : [name];
  return names.map((tool) => ({ ...rule, name: tool }));
}

function fieldRuleOf(rule: Rule, verdict: FieldRule["verdict"]): FieldRule | undefined {
  const [, field, wanted] = /^(\w+)\s*:(.+)$/s.exec(rule.pattern ?? "") ?? [];
  if (field === undefined || wanted === undefined) return undefined;
  if (!isMcpRule(rule) && JUDGED_FIELDS.includes(field)) return undefined;
  const matches = (input: unknown): boolean => {
    const value = isRecord(input) && Object.hasOwn(input, field) ? input[field] : undefined;
    return (
      value !== undefined && typeof value !== "object" && matchesWildcard(wanted.trim(), String(value).trim())
    );
  };
  return { verdict, rule, matches };
}

const underAllNames = (rule: Rule): Rule[] =>
  AGENT_TOOLS.includes(rule.name.toLowerCase()) ? AGENT_TOOLS.map((name) => ({ ...rule, name })) : [rule];

function parseFile(client: ClientRules, parsed: ParsedClientRules): void {
  const { path } = client;
  const ignore = (verdict: Verdict, { text }: Rule, reason: string): void => {
    const message = `The ${verdict} rule ${JSON.stringify(text)} is ignored: ${reason}.`;
    parsed.diagnostics.push({ code: "rule-ignored", severity: "warning", path, message });
  };
  for (const verdict of VERDICTS) {
    const rules = client[verdict].map((text) => ({ ...parseRule(text, verdict !== "allow"), client }));
    const excluding = rules.filter((rule) => isPathRule(rule) && rule.pattern?.startsWith("!"));
    const exclusions = new Set(excluding.map(({ name }) => name));
    for (const rule of rules) {
      parsed.diagnostics.push(
        ...ruleDiagnostics(verdict, rule).map((diagnostic) => ({ ...diagnostic, path })),
      );
      if (verdict === "allow") {
        const reason = rule.isBroken ? undefined : whyIgnored(rule, exclusions);
        if (reason) ignore(verdict, rule, reason);
        else parsed.allow.push(...allowingForms(rule, client).flatMap(underAllNames));
      } else if (exclusions.has(rule.name) && rule.pattern?.startsWith("!")) {
        ignore(verdict, rule, "Saddlery makes no exception to another rule");
      } else {
        const fields = underAllNames(rule).flatMap((each) => fieldRuleOf(each, verdict) ?? []);
        parsed.fields.push(...fields);
        // For an MCP tool the pattern can only be a field rule, so do not also add it as an ordinary rule.
        if (fields.length > 0 && isMcpRule(rule)) continue;
        parsed[verdict].push(...restrictingForms(rule, client, verdict).flatMap(underAllNames));
      }
    }
  }
}

export function parseClientRules(files: readonly ClientRules[]): ParsedClientRules {
  const parsed: ParsedClientRules = { allow: [], ask: [], deny: [], fields: [], diagnostics: [] };
  for (const file of files) parseFile(file, parsed);
  return parsed;
}

/** Multiset difference: the texts that occur more often in `texts` than in `taken`. */
function surplusOf(texts: readonly string[], taken: readonly string[]): Set<string> {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  for (const text of taken) counts.set(text, (counts.get(text) ?? 0) - 1);
  return new Set(texts.filter((text) => (counts.get(text) ?? 0) > 0));
}

/**
 * Applies `change` to Saddlery's rules and the clients' rules, merged into the same lists. A client's rule that
 * `change` keeps stays that client's, with its meaning and limits. A rule that `change` adds is Saddlery's, even if a
 * client has the same text. To tell the two apart, `change` is also run without the clients' rules.
 */
export function changeRules(
  own: Required<PolicyRules>,
  files: readonly ClientRules[],
  change: (rules: Required<PolicyRules>) => PolicyRules,
): Pick<PolicyOptions, Verdict | "clientRules"> {
  if (files.length === 0) return change(own);
  const eachList = <T>(list: (verdict: Verdict) => T): Record<Verdict, T> => ({
    allow: list("allow"),
    ask: list("ask"),
    deny: list("deny"),
  });
  const listsOf = (rules: PolicyRules): Record<Verdict, string[]> =>
    eachList((verdict) => [rules[verdict] ?? []].flat());
  const ofClients = eachList((verdict) => files.flatMap((file) => file[verdict]));
  const changed = listsOf(change(eachList((verdict) => [own[verdict], ofClients[verdict]].flat())));
  const ours = listsOf(change(own));
  // If a rule could be either ours or a client's, choose the stricter: keep the client's deny or ask rule, and drop
  // its allow rule.
  const kept = eachList((verdict) => surplusOf(changed[verdict], verdict === "allow" ? ours.allow : []));
  return {
    ...eachList((verdict) => {
      const onlyClients = new Set(ofClients[verdict]);
      for (const text of ours[verdict]) onlyClients.delete(text);
      return changed[verdict].filter((text) => !onlyClients.has(text));
    }),
    clientRules: files.map((file) => ({
      ...file,
      ...eachList((verdict) => file[verdict].filter((text) => kept[verdict].has(text))),
    })),
  };
}
