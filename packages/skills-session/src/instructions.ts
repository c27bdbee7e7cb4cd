import { type Diagnostic, errorMessage } from "@saddlery/contracts";
import { type CatalogSkill, substitute } from "@saddlery/skills-core";
import type { SkillSessionOptions } from "./types.js";

const MAX_FILES = 50;

/** What turning a skill into text needs from its session. */
export interface Preparation extends SkillSessionOptions {
  report(diagnostic: Diagnostic): void;
  /** The files of a skill that may be read. */
  filesOf(skill: CatalogSkill): Promise<string[]>;
}

async function rendered(
  skill: CatalogSkill,
  body: string,
  session: Preparation,
  signal?: AbortSignal,
): Promise<string> {
  const { renderer, templateContext, catalog, sessionId, report } = session;
  const { path, name, bodyLine = 1 } = skill;
  const context = typeof templateContext === "function" ? await templateContext() : templateContext;
  if (!renderer || !context) {
    report({
      code: "template-raw",
      severity: "info",
      path,
      message: `"${name}" is a template, but was used raw: this session has no ${renderer ? "template context" : "renderer"}.`,
    });
    return body;
  }
  const { text, diagnostics } = await renderer.render(
    body,
    { skills: catalog.skillNames(), sessionId, ...context, skillName: name },
    { path, signal },
  );
  for (const item of diagnostics)
    report(item.line === undefined ? item : { ...item, line: item.line + bodyLine - 1 });
  return text;
}

function setUpSteps({ shell }: CatalogSkill): string[] {
  if (!shell?.before?.length) return [];
  const commands = shell.before.join("\n");
  const longestRun = (commands.match(/`+/g) ?? []).reduce(
    (longest, { length }) => Math.max(longest, length),
    2,
  );
  const fence = "`".repeat(longestRun + 1);
  return [
    `First run these commands with your shell tool, in order, asking for permission as usual. Stop if one fails.\n\n${fence}sh\n${commands}\n${fence}\n`,
  ];
}

async function resources(skill: CatalogSkill, { filesOf, report }: Preparation): Promise<string[]> {
  const files = await filesOf(skill).catch((error: unknown) => {
    const message = `The files of "${skill.name}" could not be listed, so it was loaded without them: ${errorMessage(error)}`;
    report({ code: "skill-files-unlisted", severity: "warning", path: skill.path, message });
    return [];
  });
  const shown = files
    .slice(0, MAX_FILES)
    .map((file) => `- ${/\p{Cc}/u.test(file) ? JSON.stringify(file) : file}`);
  return [
    ...(skill.folder ? [`This skill's folder, where its relative paths start: ${skill.folder}`] : []),
    ...(files.length > 0 ? ["Its files, to be read only when needed:", ...shown] : []),
    ...(files.length > MAX_FILES ? [`- and ${files.length - MAX_FILES} more`] : []),
  ];
}

/** A skill as the model reads it: set-up steps, the body with its arguments, then its folder and files. */
export async function instructionsOf(
  skill: CatalogSkill,
  args: string,
  session: Preparation,
  signal?: AbortSignal,
): Promise<string> {
  const { projectDir, sessionId } = session;
  const transform = skill.template
    ? (body: string): Promise<string> => rendered(skill, body, session, signal)
    : undefined;
  const body = await substitute(skill, await skill.body(), args, { projectDir, sessionId, transform });
  const after = await resources(skill, session);
  const gap = after.length > 0 && !body.endsWith("\n") ? "\n" : "";
  return [...setUpSteps(skill), body + gap, ...after].join("\n");
}
