// The file in a skill's folder, such as `agents/openai.yaml`, that says how the skill may be used.
import { existsSync } from "node:fs";
import { sep } from "node:path";
import type { SkillPolicyFile } from "@saddlery/clients";
import { type Diagnostic, errorMessage, SaddleryError } from "@saddlery/contracts";
import { asBoolean, asList, type HeaderValue, parseFrontmatter } from "@saddlery/frontmatter";
import type { SkillOverride } from "@saddlery/skills-core";
import type { Files } from "@saddlery/workspace";
import { valueAt } from "./settings.js";

const MAX_BYTES = 64 * 1024;

/** A policy file that exists. It has no `text` if it could not be read. */
export interface FoundPolicy {
  format: SkillPolicyFile;
  path: string;
  text?: string;
  failure?: unknown;
}

/**
 * A cheap first check, since it runs for every skill: over an `fs` the folder's listing is already fetched, and on
 * the disk `existsSync` is fastest.
 */
function mayExist(files: Files, folder: string, path: string): boolean {
  const first = folder + sep + path.split("/", 1)[0];
  return files.workspace.fs ? files.typeOf(first) !== undefined : existsSync(first);
}

/** Reads the first policy file in `formats` that exists in a skill's folder. */
export function findPolicy(
  files: Files,
  folder: string,
  formats: readonly SkillPolicyFile[],
): FoundPolicy | undefined {
  for (const format of formats) {
    const path = folder + sep + format.path;
    try {
      if (!mayExist(files, folder, format.path)) continue;
      const text = files.readText(path, { maxBytes: MAX_BYTES });
      if (text !== undefined) return { format, path, text };
    } catch (failure) {
      return { format, path, failure };
    }
  }
  return undefined;
}

/** Returns the override that a policy file sets. An unreadable file may hold one, so its skill becomes `user-only`. */
export async function overrideIn(
  { format, path, text, failure }: FoundPolicy,
  report: (diagnostic: Diagnostic) => void,
): Promise<SkillOverride | undefined> {
  const unreadable = (reason: string, code = "config-invalid"): SkillOverride => {
    report({
      code,
      severity: "warning",
      path,
      message: `This policy file cannot be read: ${reason}`,
    });
    return { state: "user-only", setBy: `${path}, which cannot be read` };
  };
  if (text === undefined)
    return unreadable(errorMessage(failure), failure instanceof SaddleryError ? failure.code : undefined);
  const { modelMayInvoke, products } = format;
  const keys = [modelMayInvoke, products?.key ?? modelMayInvoke];
  // Most of these files hold only a title and an icon, and need no parser.
  if (!keys.some((key) => text.includes(key.at(-1) ?? ""))) return undefined;
  const { header, diagnostics } = await parseFrontmatter(`---\n${text.replace(/^---[ \t]*$/m, "")}\n---\n`);
  if (diagnostics.some(({ severity }) => severity === "error")) return unreadable("it is not plain YAML.");
  const at = (key: readonly string[]): HeaderValue | undefined =>
    valueAt(header, key) as HeaderValue | undefined;
  const meantFor = (products && asList(at(products.key))) ?? [];
  if (products && meantFor.length > 0 && !meantFor.some((name) => name.toLowerCase() === products.name))
    return { state: "off", setBy: `${products.key.join(".")} in ${path}` };
  if (asBoolean(at(modelMayInvoke)) !== false) return undefined;
  return { state: "user-only", setBy: `${modelMayInvoke.join(".")} in ${path}` };
}
