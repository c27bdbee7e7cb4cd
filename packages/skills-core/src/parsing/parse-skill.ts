import type { Diagnostic } from "@saddlery/contracts";
import { type Frontmatter, parseFrontmatter } from "@saddlery/frontmatter";
import { normalName } from "../name.js";
import type { Skill } from "../skill.js";
import { likelyMistakes } from "./field-advice.js";
import { readFields, TEXT_KEYS } from "./fields.js";
import { firstParagraph } from "./first-paragraph.js";
import { kebabCaseViolations, lenientViolations, standardViolations, type Violation } from "./rules.js";

/**
 * `lenient` loads what was plainly meant, and warns. `kebab-case` demands a description and a kebab-case
 * name equal to the folder's. `standard` demands all of the Agent Skills standard.
 */
export type SkillRules = "lenient" | "kebab-case" | "standard";

/** How to read a skill's text. */
export interface ParseSkillOptions {
  /** The file's path, for diagnostics. If the header has no name, the folder's name (or a flat file's) is used. */
  path?: string;
  /** The name of a skill whose header has none, in place of the one from `path`. */
  name?: string;
  /** Default: `lenient`. */
  rules?: SkillRules;
  /** Under `lenient` rules, fields that the header must give all the same. */
  requires?: readonly ("name" | "description")[];
  /** Default: 64 KiB. */
  maxHeaderBytes?: number;
}

/** A skill, or an error among the diagnostics that says why there is none. */
export interface ParsedSkill {
  skill?: Skill;
  diagnostics: Diagnostic[];
}

const PLACE = /([^\\/]+)[\\/]skill\.md$|(?:^|[\\/])(?!skill\.md$)([^\\/]+?)(?:\.md)?$/i;

function nameFromPath(path: string | undefined): string | undefined {
  const match = PLACE.exec(path ?? "");
  return match?.[1] ?? match?.[2];
}

/** Reads the text of a SKILL.md. Never rejects. */
export async function parseSkill(text: string, options: ParseSkillOptions = {}): Promise<ParsedSkill> {
  const { path, maxHeaderBytes } = options;
  const file = await parseFrontmatter(text, { path, maxHeaderBytes, textFields: TEXT_KEYS });
  return skillOf(text, file, options);
}

function skillOf(text: string, file: Frontmatter, options: ParseSkillOptions): ParsedSkill {
  const { path, rules = "lenient" } = options;
  const { header, body, bodyLine, lineOf, diagnostics } = file;
  const report = (severity: Diagnostic["severity"], { code, field, message }: Violation): void => {
    const line = field === undefined ? undefined : lineOf(field);
    diagnostics.push({
      code,
      severity,
      message,
      ...(path !== undefined && { path }),
      ...(line !== undefined && { line }),
    });
  };
  const isRefused = (): boolean => diagnostics.some(({ severity }) => severity === "error");

  if (text.includes("\0")) {
    report("error", {
      code: "skill-not-text",
      message: "This is binary data, or UTF-16 that was not decoded. Save it as UTF-8 text.",
    });
  } else if (!header && body.trim() === "")
    report("error", { code: "skill-empty", message: "The file is empty." });
  if (isRefused()) return { diagnostics };

  const fields = readFields(header ?? {}, (field) =>
    report("warning", {
      code: "skill-field-ignored",
      field,
      message: `"${field}" is repeated or has a value that it cannot take, so it has no effect.`,
    }),
  );
  if (fields.name) fields.name = normalName(fields.name);
  const placeName = (): string | undefined => (options.name ?? nameFromPath(path))?.normalize("NFC");
  const candidate = { header, name: fields.name, description: fields.description };
  if (rules === "lenient") for (const violation of lenientViolations(candidate)) report("warning", violation);
  else {
    if (rules === "standard")
      for (const item of diagnostics) if (item.code === "header-repaired") item.severity = "error";
    const check = rules === "standard" ? standardViolations : kebabCaseViolations;
    for (const violation of check({ ...candidate, folderName: placeName() })) report("error", violation);
  }
  // Under the standard's rules, the error for an unknown field already suggests the right spelling, so do not warn
  // again.
  const isNew = ({ code }: Violation): boolean => rules !== "standard" || code !== "skill-field-misspelt";
  if (header && (fields.extra || fields.metadata))
    for (const mistake of likelyMistakes(header).filter(isNew)) report("warning", mistake);
  for (const field of rules === "lenient" ? (options.requires ?? []) : []) {
    if (!fields[field])
      report("error", { code: `skill-${field}-missing`, message: `The header must give a ${field}.` });
  }
  if (isRefused()) return { diagnostics };

  const name = fields.name ?? placeName();
  if (!name) {
    report("error", {
      code: "skill-name-missing",
      message: "The header gives no name, and there is no path to take one from.",
    });
    return { diagnostics };
  }
  let { description } = fields;
  if (description === undefined) {
    description = firstParagraph(body) ?? "";
    report("warning", {
      code: "skill-description-missing",
      message:
        "There is no description, so the first paragraph stands in. Add one that says when to use the skill.",
    });
  }
  const skill: Skill = Object.assign(fields, { name, description, bodyLine, body: async () => body });
  if (path !== undefined) skill.path = path;
  return { skill, diagnostics };
}
