// The checks on one skill that go beyond whether it loads.

import { dirname, join } from "node:path";
import {
  type Diagnostic,
  diagnosticsOf,
  errorMessage,
  type TemplateRenderer,
  type Workspace,
} from "@saddlery/contracts";
import { decodeText } from "@saddlery/contracts/decoding";
import { estimateTokens } from "@saddlery/contracts/tokens";
import { findHiddenText, type Skill } from "@saddlery/skills-core";
import { createPolicy } from "@saddlery/tool-registry";
import { findProject } from "@saddlery/workspace";
import { type LinkPlaces, missingFiles } from "./links.js";
import { lineOfField, type SkillText, warning } from "./skill-text.js";

/**
 * The body size that the Agent Skills standard advises. It is also the most that Claude Code restores of a skill after
 * a compaction.
 */
const MAX_BODY_TOKENS = 5000;
const MAX_BODY_LINES = 500;
const MAX_HIDDEN_FINDINGS = 10;

function toolRules(file: SkillText, workspace: Workspace): Diagnostic[] {
  const lists = { "allowed-tools": file.skill.allowedTools, "disallowed-tools": file.skill.disallowedTools };
  return Object.entries(lists).flatMap(([field, rules = []]) =>
    rules.flatMap((rule) => {
      const at = (code: string, message: string): Diagnostic =>
        warning(code, file.path, lineOfField(file, field), message);
      const policy = createPolicy({ workspace, [field === "allowed-tools" ? "allow" : "deny"]: [rule] });
      const faults = diagnosticsOf(policy).map(({ code, message }) => at(code, `In "${field}": ${message}`));
      // Check the rule's syntax too: a policy accepts `Bash:git` as a tool name, although no tool can have that name.
      if (faults.length > 0 || /^(mcp__|[\w*.-]+(\(|$))/.test(rule)) return faults;
      return at(
        "rule-invalid",
        `In "${field}": ${JSON.stringify(rule)} names no tool. Write Tool or Tool(pattern).`,
      );
    }),
  );
}

function length({ path, skill, body }: SkillText): Diagnostic[] {
  const tokens = estimateTokens(body);
  const lines = body.trim().split("\n").length;
  if (tokens <= MAX_BODY_TOKENS && lines <= MAX_BODY_LINES) return [];
  const message = `Its body costs about ${tokens} tokens each time that it is loaded, in ${lines} lines. Keep to ${MAX_BODY_TOKENS} tokens and ${MAX_BODY_LINES} lines, and move the details to files that it links to.`;
  return [warning("skill-body-too-long", path, skill.bodyLine ?? 1, message)];
}

async function template({ path, skill, body }: SkillText, renderer: TemplateRenderer): Promise<Diagnostic[]> {
  if (!skill.template) return [];
  const [fault] = (await renderer.render(body, {})).diagnostics;
  if (!fault) return [];
  const line = (skill.bodyLine ?? 1) + (fault.line ?? 1) - 1;
  // Wrap the body in `if false` to compile it without running it. That tells a syntax error from a run-time one.
  const unrun = await renderer.render(`{% if false %}${body}{% endif %}`, {});
  if (unrun.diagnostics.length > 0)
    return [warning(fault.code, path, line, `It does not compile. ${fault.message}`)];
  const message = `It compiles, but fails without a host's own variables. ${fault.message}`;
  return [{ ...warning(fault.code, path, line, message), severity: "info" }];
}

function hiddenText(path: string, text: string): Diagnostic[] {
  const found = findHiddenText(text);
  return found.slice(0, MAX_HIDDEN_FINDINGS).map(({ line, description }, index) => {
    const rest = index === MAX_HIDDEN_FINDINGS - 1 ? found.length - MAX_HIDDEN_FINDINGS : 0;
    const more = rest > 0 ? ` So do ${rest} later lines.` : "";
    return warning(
      "hidden-unicode",
      path,
      line,
      `This line has ${description}, which a model reads and a person does not see.${more}`,
    );
  });
}

/** Checks the skill's other files. `listed` is the skill as its source loaded it, which can list and read them. */
async function otherFiles(listed: Skill | undefined, places: LinkPlaces): Promise<Diagnostic[]> {
  const diagnostics: Diagnostic[] = [];
  for (const name of (await listed?.files?.()) ?? []) {
    const path = join(places.folder, name);
    try {
      const text = decodeText((await listed?.readFile?.(name)) ?? new Uint8Array());
      if (text.includes("\0") || text.startsWith("%PDF-")) continue;
      diagnostics.push(...hiddenText(path, text));
      // Skip link checks in templates and examples: their links are relative to the files generated from them.
      const isGuide = /\.md$/i.test(name) && !/template|example|^assets\//i.test(name);
      if (isGuide) diagnostics.push(...missingFiles(path, text.replace(/\r\n?/g, "\n"), 1, places));
    } catch (error) {
      diagnostics.push({
        code: "file-unreadable",
        severity: "info",
        path,
        message: `It was not checked. ${errorMessage(error)}`,
      });
    }
  }
  return diagnostics;
}

export async function checkContents(
  file: SkillText,
  listed: Skill | undefined,
  { workspace, renderer }: { workspace: Workspace; renderer: TemplateRenderer },
): Promise<Diagnostic[]> {
  const { path, text, skill, body } = file;
  const places = { folder: dirname(path), root: findProject(workspace).root };
  return [
    ...toolRules(file, workspace),
    ...length(file),
    ...(await template(file, renderer)),
    ...missingFiles(path, body, skill.bodyLine ?? 1, places),
    ...hiddenText(path, text),
    ...(await otherFiles(listed, places)),
  ];
}
