// A header for a skill that has only typed fields.
import type { Header } from "@saddlery/frontmatter";
import type { SkillFields, SkillShell } from "@saddlery/skills-core";

/** How each field is spelled in a header: as the standard has it, or else as Claude Code does. */
const KEYS: Record<Exclude<keyof SkillFields, "extra">, string> = {
  license: "license",
  compatibility: "compatibility",
  allowedTools: "allowed-tools",
  disallowedTools: "disallowed-tools",
  whenToUse: "when_to_use",
  triggers: "triggers",
  tags: "tags",
  arguments: "arguments",
  argumentHint: "argument-hint",
  model: "model",
  effort: "effort",
  context: "context",
  agent: "agent",
  background: "background",
  shell: "shell",
  hooks: "hooks",
  userInvocable: "user-invocable",
  disableModelInvocation: "disable-model-invocation",
  paths: "paths",
  template: "template",
  mcpServers: "mcp-servers",
  kind: "kind",
  version: "version",
  author: "author",
  metadata: "metadata",
};

function shellValue({ program, before, after, onError, onComplete }: SkillShell): unknown {
  const hasCommands = before ?? after ?? onError ?? onComplete;
  return hasCommands ? { before, after, on_error: onError, on_complete: onComplete } : program;
}

/**
 * A JSON replacer that turns scalars into strings. A header's scalars are all text, but a loader written in JavaScript
 * may supply any type.
 */
function scalarAsText(_key: string, value: unknown): unknown {
  return ["number", "boolean", "bigint"].includes(typeof value) ? String(value) : value;
}

/** Builds a header from which `parseSkill` reads the same fields. It omits the name and the description. */
export function headerOfFields(fields: SkillFields): Header {
  const values = {
    ...fields,
    allowedTools: fields.allowedTools?.join(" "),
    arguments: fields.arguments?.map((item) =>
      (item.description ?? item.default) === undefined ? item.name : item,
    ),
    shell: fields.shell && shellValue(fields.shell),
  };
  const typed = Object.entries(KEYS)
    .map(([field, key]) => [key, values[field as keyof typeof KEYS]])
    .filter(([, value]) => value !== undefined);
  return JSON.parse(JSON.stringify({ ...fields.extra, ...Object.fromEntries(typed) }, scalarAsText));
}
