// Adds the files that a file imports.
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { expandPath, findProject } from "@saddlery/workspace";
import { holdBack } from "../rules/rules.js";
import { type Mention, mentionsIn } from "./imports.js";
import type { Origin } from "./origin.js";
import type { Reader } from "./reader.js";

const typeAt = (reader: Reader, path: string): string | undefined =>
  reader.attempt(path, () => reader.files.stat(path))?.type;

/** Returns why the client would not import a mention whose author meant the path `written`, if it would not. */
function faultOf({ options }: Reader, { word, before }: Mention, written: string): string | undefined {
  const { spelling, onlyRelative } = options.imports;
  if (onlyRelative && (isAbsolute(written) || written.startsWith("~"))) return "its path is not relative";
  if (!spelling) return undefined;
  if (before === "(" || !word.startsWith(written)) return "it is not a word of its own";
  if (spelling === "word") return undefined;
  if (before === "*" || written !== word) return "it does not stand between spaces";
  return /^[a-z./]/i.test(word) ? undefined : "it does not start with a letter, a dot or a slash";
}

/** The origin of what a file imports, with the narrower boundary that some clients give it. */
function confined({ files, options }: Reader, path: string, origin: Origin): Origin {
  const { onlyInCwd, confinesGlobal } = options.imports;
  // The "beside" check skips a file that copies its neighbour for another tool. An import is asked for by name, so
  // it is exempt.
  const skipsRepeats = origin.skipsRepeats === "beside" ? undefined : origin.skipsRepeats;
  const imported = { ...origin, isRule: false, skipsRepeats };
  if (onlyInCwd && origin.scope === "project")
    return { ...imported, boundary: files.realPath(files.workspace.cwd) };
  if (!confinesGlobal || origin.boundary !== undefined) return imported;
  return { ...imported, boundary: findProject({ ...files.workspace, cwd: dirname(path) }).root };
}

/** Holds back an imported file whose header has `globs`. They match at any depth, unless they start with a dot and a slash. */
async function addConditional(
  reader: Reader,
  path: string,
  text: string,
  origin: Origin,
  depth: number,
): Promise<void> {
  const { parseRule } = await import("../rules/rule-header.js");
  const { body, globs, refusal, diagnostics } = await parseRule(path, text, { fields: ["globs"] });
  for (const diagnostic of diagnostics) reader.report(diagnostic);
  if (refusal) return reader.skip(path, origin, "refused", refusal);
  if (globs.length === 0) return reader.add(path, text, origin, depth);
  const fromFolder = (glob: string): string =>
    /^\.\.?\//.test(glob)
      ? relative(origin.folder, resolve(dirname(path), glob)).replaceAll(sep, "/")
      : `**/${glob.replace(/^\*\*\//, "")}`;
  if (reader.isNew(path))
    await holdBack(reader, { path, text: body, origin }, globs.map(fromFolder), "whole-path");
}

export async function followImports(
  reader: Reader,
  path: string,
  text: string,
  origin: Origin,
  depth: number,
): Promise<void> {
  const { files, progress } = reader;
  const { imports, maxImports = 10_000 } = reader.options;
  const folder = dirname(files.realPath(path));
  const pathOf = (written: string): string => expandPath(written, files.workspace, folder);
  const seen = new Set<string>();
  for (const mention of mentionsIn(text)) {
    const { candidates, line, isPath } = mention;
    const key = [imports.spelling && mention.before, ...candidates].join("\n");
    if (seen.has(key)) continue;
    seen.add(key);
    const warn = (code: string, message: string): void =>
      reader.report({ code, severity: "warning", path, line, message });
    if (progress.importsLookedUp >= maxImports) {
      warn(
        "import-limit",
        `From here on, no @word is looked up: that is past the limit of ${maxImports} (maxImports).`,
      );
      return;
    }
    progress.importsLookedUp++;
    const name = candidates.at(-1) ?? "";
    const written = candidates.find((candidate) => typeAt(reader, pathOf(candidate)) === "file");
    if (written === undefined) {
      if (isPath && !typeAt(reader, pathOf(name))) warn("import-missing", `There is no file for @${name}.`);
      continue;
    }
    const target = pathOf(written);
    const fault = faultOf(reader, mention, written);
    if (fault) {
      warn("import-ignored", `This client does not import @${written}, since ${fault}.`);
    } else if (depth >= imports.depth) {
      warn(
        "import-too-deep",
        `@${name} is past the limit of ${imports.depth} nested imports (maxImportDepth).`,
      );
      reader.skip(target, origin, "refused", `it is past ${imports.depth} nested imports`);
    } else if (!reader.isDuplicate(target, origin) && !reader.leavesOut(target, origin)) {
      const own = confined(reader, path, origin);
      const imported = await reader.open(target, own);
      if (imported === undefined) continue;
      if (imports.waitsForGlobs) await addConditional(reader, target, imported, own, depth + 1);
      else await reader.add(target, imported, own, depth + 1);
    }
  }
}
