// Finds the skills that a source holds.
import { posix } from "node:path";
import { SaddleryError } from "@saddlery/contracts";
import { parseSkill } from "@saddlery/skills-core";
import { decodeText } from "@saddlery/workspace";
import type { Content } from "../content.js";
import { compareBytes, folderNameFor, isInstallName, isPlainPath, tidyPath } from "../names.js";
import type { OpenSource, Run } from "../run.js";
import type { InstallChoice } from "../types.js";
import { realFolderOf } from "./local-sources.js";
import { describeSource, type Source } from "./source.js";
import type { TreeEntry } from "./tree.js";

const MAX_SKILL_BYTES = 4 * 1024 * 1024;
/** Limits on the total of all SKILL.md files in a source. A tiny repository can list one file a million times. */
const MAX_SEARCHED = { files: 20_000, bytes: 512 * 1024 * 1024 };

export interface FoundSkill extends InstallChoice {
  source: Source;
  read(): Promise<Content>;
}

/**
 * Returns the name and description in a SKILL.md, or a string that says why it is not a skill. `folder` is the default
 * name if the frontmatter has none.
 */
async function headerOf(bytes: Buffer, folder: string): Promise<InstallChoice | string> {
  const { skill, diagnostics } = await parseSkill(decodeText(bytes), { path: `/${folder}/SKILL.md` });
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (!skill || errors.length > 0) return errors.map(({ message }) => message).join(" ");
  const name = folderNameFor(skill.name);
  return isInstallName(name)
    ? { name, description: skill.description }
    : `"${skill.name}" cannot name a folder.`;
}

/** Throws unless the files are a skill that loads. */
export async function checkSkill(name: string, source: Source, content: Content): Promise<void> {
  const file = content.find(({ path }) => path === "SKILL.md");
  const header = file ? await headerOf(file.bytes, name) : "It has no SKILL.md.";
  if (typeof header !== "string") return;
  const advice = `To go on without "${name}", name the others. If it is installed and has moved, add it again, or else remove it.`;
  throw new SaddleryError("skill-invalid", `${describeSource(source)} is no skill. ${header} ${advice}`);
}

/** Returns the name that a source's top folder would have on disk. */
export function topName({ layout }: Run, source: Source): string {
  if (source.type === "folder") return posix.basename(realFolderOf(layout, source).replaceAll("\\", "/"));
  return posix.basename(source.path ?? (source.type === "npm" ? source.package : source.url), ".git");
}

/** Outer folders come first, and an author's own `skills/` before the copies in `.claude/` and the like. */
function byPreference(a: TreeEntry, b: TreeEntry): number {
  const rank = ({ path }: TreeEntry): number => path.split("/").length + (/(^|\/)\./.test(path) ? 1000 : 0);
  return rank(a) - rank(b) || compareBytes(a.path, b.path);
}

function checkSearchSize(source: Source, files: TreeEntry[]): void {
  const bytes = files.reduce((sum, { size }) => sum + Math.min(size, MAX_SKILL_BYTES), 0);
  if (files.length <= MAX_SEARCHED.files && bytes <= MAX_SEARCHED.bytes) return;
  const message = `${describeSource(source)} has too many skills to search. Name a folder in it with --path.`;
  throw new SaddleryError("install-too-large", message);
}

export async function findSkills(run: Run, { source, tree }: OpenSource): Promise<FoundSkill[]> {
  const files = tree.entries
    .filter(({ type, path }) => type === "file" && /(^|\/)SKILL\.md$/.test(path))
    .filter(({ path }) => isPlainPath(path) && !path.split("/").includes("node_modules"));
  checkSearchSize(source, files);
  const found = new Map<string, FoundSkill>();
  const prefixes: string[] = [];
  const skipped: string[] = [];
  for (const file of files.sort(byPreference)) {
    if (prefixes.some((prefix) => file.path.startsWith(prefix))) continue;
    const prefix = file.path.slice(0, -"SKILL.md".length);
    const path = tidyPath(prefix);
    const isTooLarge = file.size > MAX_SKILL_BYTES;
    const header = isTooLarge
      ? "It is over 4 MiB."
      : await headerOf(await file.read(), path ?? topName(run, source));
    if (typeof header === "string" || found.has(header.name.toLowerCase())) {
      const reason =
        typeof header === "string"
          ? header
          : `Another is named "${header.name}". Choose this one by its path.`;
      skipped.push(`${file.path} is skipped. ${reason}`);
      continue;
    }
    prefixes.push(prefix);
    found.set(header.name.toLowerCase(), {
      ...header,
      source: { ...source, path: tidyPath(source.path, path) },
      read: () => run.read(tree, { kind: "skill", name: header.name, path }),
    });
  }
  if (found.size === 0) {
    const reason = skipped.slice(0, 3).join(" ") || "It has no SKILL.md. Check the path and the ref.";
    throw new SaddleryError("source-not-found", `There is no skill in ${describeSource(source)}. ${reason}`);
  }
  for (const message of skipped)
    run.diagnostics.push({ code: "source-skipped", severity: "warning", message });
  return [...found.values()].sort((a, b) => compareBytes(a.name, b.name));
}
