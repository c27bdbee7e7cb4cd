import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { substitute } from "@saddlery/skills-core";
import { skillDirectory } from "@saddlery/skills-fs";
import { FAILSAFE_SCHEMA, load } from "js-yaml";
import type { Bench } from "./harness.js";

const squeezed = (text: string): string => text.replace(/\s+/g, " ").trim();

/** The description by js-yaml alone, or else the text after `description:`. Undefined if there is none. */
function writtenDescription(text: string): string | undefined {
  const header = /^---\r?\n(.*?)\r?\n---/s.exec(text)?.[1] ?? "";
  try {
    return (
      (load(header, { schema: FAILSAFE_SCHEMA }) as { description?: string } | undefined)?.description ??
      undefined
    );
  } catch {
    return /^description:(.*?)(?=^[\w-]+:|(?!.))/ms
      .exec(header)?.[1]
      ?.trim()
      .replace(/^(["'])(.*)\1$/s, "$2");
  }
}

/** Reads `skill-files.jsonl` in the data folder: one `{path, text}` a line. */
export async function run({ data, scratch, target }: Bench): Promise<void> {
  if (!data) return console.log("Skipped: needs --data.");
  const lines = readFileSync(join(data, "skill-files.jsonl"), "utf8").trim().split("\n");
  const files = lines.map((line, index) => {
    const { path, text }: { path: string; text: string } = JSON.parse(line);
    const file = join(scratch, String(index), basename(dirname(path)), basename(path));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    return { file, text };
  });
  const { skills, diagnostics = [] } = await skillDirectory(scratch).load();
  let faithful = 0;
  for (const { file, text } of files) {
    const skill = skills.find(({ path }) => path === file);
    const written = writtenDescription(text);
    const standsIn = diagnostics.some(
      ({ path, code }) => path === file && code === "skill-description-missing",
    );
    if (
      skill?.description &&
      (written?.trim() ? squeezed(written) === squeezed(skill.description) : standsIn)
    )
      faithful++;
    else console.log({ file, written, read: skill?.description });
  }
  let altered = 0;
  for (const skill of skills.filter((item) => !item.arguments && !item.argumentHint)) {
    const body = await skill.body();
    const hasPlaceholder = /\$\{?ARGUMENTS|\{baseDir\}|_SKILL_DIR\}/.test(body);
    if (!hasPlaceholder && !(await substitute(skill, body, "red green blue")).startsWith(body)) altered++;
  }
  target("bodies without placeholders that arguments altered", altered, { atMost: 0 });
  const tally: Record<string, number> = {};
  for (const { severity, code } of diagnostics)
    tally[`${severity} ${code}`] = (tally[`${severity} ${code}`] ?? 0) + 1;
  console.table(tally);
  target(`% of ${files.length} files loaded with their description`, (100 * faithful) / files.length, {
    atLeast: 99.9,
  });
}
