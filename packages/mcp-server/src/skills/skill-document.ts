// Builds the SKILL.md that is served: the original file if every client can read it, or else one with a new header.
import { Buffer } from "node:buffer";
import { errorMessage, isRecord, SaddleryError } from "@saddlery/contracts";
import { type Header, type HeaderValue, parseFrontmatter } from "@saddlery/frontmatter";
import { fillSkillFolder, parseSkill, type Skill } from "@saddlery/skills-core";
import { headerOfFields } from "./field-header.js";
import { addressOf, SKILL_FILE } from "./skill-uri.js";
import { type ValidHeader, validHeader } from "./valid-header.js";
import { writeYaml } from "./write-yaml.js";

/** The fields in which a value like `[city]` is text rather than a YAML list, as in `parseSkill`. */
const PROSE_KEYS = [
  "when_to_use",
  "when-to-use",
  "whenToUse",
  "argument-hint",
  "argument_hint",
  "argumentHint",
];
/** A header whose fences every client finds. */
const FENCED = /^---\r?\n.*?\n---(?:\r?\n|$)/s;
/** YAML forbids these, or its parsers disagree on whether they end a line. */
const DOUBTFUL_CHARACTER = /(?![\t\n]|\r\n)[\p{Cc}\u2028\u2029\ufeff\ufffe\uffff]/u;

export interface SkillDocument extends ValidHeader {
  bytes: Uint8Array;
}

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();

/** The header as the MCP SDK's clients parse it. Rejects for one that they would refuse. */
export async function clientsReading(name: string, text: string): Promise<Record<string, unknown>> {
  const { skillEntry } = await import("@modelcontextprotocol/server/ext/skills");
  return (await skillEntry(name, { [SKILL_FILE]: text })).frontmatter;
}

/** Whether a typed value is the one that our parser, which keeps scalars as text, has read. */
function agrees(typed: unknown, text: HeaderValue | undefined): boolean {
  if (typeof typed === "string")
    return typeof text === "string" && (typed === text || squeezed(typed) === squeezed(text));
  if (!Array.isArray(typed) && !isRecord(typed)) return text === null || typeof text === "string";
  if (typeof text !== "object" || text === null) return false;
  const ours = new Map(Object.entries(text));
  const theirs = Object.entries(typed);
  return theirs.length === ours.size && theirs.every(([key, value]) => agrees(value, ours.get(key)));
}

/**
 * Whether a file's text still matches the catalog's skill. A source may alter what it read, or the file may have
 * changed since. If they differ, the catalog's version is served.
 */
async function saysTheSame(text: string, skill: Skill, body: string): Promise<boolean> {
  const { skill: parsed } = await parseSkill(text, { name: skill.name });
  if (!parsed || (await parsed.body()) !== body) return false;
  return JSON.stringify(headerOfFields(parsed)) === JSON.stringify(headerOfFields(skill));
}

/** The file with its own header, if that is valid, and means to any client what it means to us. */
async function asWritten(skill: Skill, text: string): Promise<SkillDocument | undefined> {
  const [head] = FENCED.exec(text) ?? [];
  if (head === undefined || DOUBTFUL_CHARACTER.test(head)) return undefined;
  const { header, body, diagnostics } = await parseFrontmatter(text);
  const rest = text.slice(head.length);
  if (diagnostics.length > 0 || rest.replaceAll("\r\n", "\n") !== body) return undefined;
  const frontmatter = await clientsReading(skill.name, head).catch(() => undefined);
  if (!frontmatter || !agrees(frontmatter, header) || !agrees(frontmatter.description, skill.description))
    return undefined;
  return { frontmatter, changes: [], bytes: Buffer.from(head + filled(skill, rest)) };
}

/**
 * Fills in the skill's folder in its body. A client that left the placeholder would run `${CLAUDE_SKILL_DIR}/x.sh` as
 * `/x.sh`.
 */
function filled({ name, folder }: Skill, body: string): string {
  return fillSkillFolder({ name, folder: folder || addressOf(name).root }, body);
}

async function withNewHeader(
  skill: Skill,
  body: string,
  written: Header,
  source?: string,
): Promise<SkillDocument> {
  const { frontmatter, changes } = validHeader(skill, written, source);
  const head = `---\n${writeYaml(frontmatter)}\n---\n`;
  try {
    return {
      frontmatter: await clientsReading(addressOf(skill.name).name, head),
      changes,
      bytes: Buffer.from(head + filled(skill, body)),
    };
  } catch (cause) {
    const message = `The header of "${skill.name}" has no form that clients accept. ${errorMessage(cause)}`;
    throw new SaddleryError("skill-invalid", message, { cause });
  }
}

/**
 * Builds the SKILL.md to serve. The caller must have read `body` through the session, so that its access checks apply.
 */
export async function documentOf(skill: Skill, body: string, signal: AbortSignal): Promise<SkillDocument> {
  const text = await skill.fileText?.({ signal });
  if (text === undefined || !(await saysTheSame(text, skill, body)))
    return withNewHeader(skill, body, headerOfFields(skill));
  const unchanged = await asWritten(skill, text);
  if (unchanged) return unchanged;
  const { header = {}, bodyLine } = await parseFrontmatter(text, { textFields: PROSE_KEYS });
  return withNewHeader(skill, body, header, text.split("\n", bodyLine).join("\n"));
}
