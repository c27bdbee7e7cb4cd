import type { Diagnostic } from "@saddlery/contracts";
import { capDelay } from "@saddlery/contracts/internal";
import { normalName } from "../name.js";
import type { CatalogSkill, LoadedSkills, RefusedSkill, Skill, SkillOrigin, SkillSource } from "../skill.js";

/** One source's contribution, checked and stamped with its origin. */
export interface SourceResult {
  skills: CatalogSkill[];
  diagnostics: Diagnostic[];
  refused: RefusedSkill[];
  isPartial?: boolean;
  servers?: string[];
}

/** Why a value is not a skill, if it is not. */
export function shapeFault(skill: Partial<Skill> | null | undefined): string | undefined {
  if (typeof skill?.name !== "string" || !skill.name.trim()) return "a skill has no name";
  if (typeof skill.description !== "string") return `the description of "${skill.name}" is not a string`;
  return typeof skill.body === "function" ? undefined : `the body of "${skill.name}" is not a function`;
}

export function withOrigin(skill: Skill, origin: SkillOrigin): CatalogSkill {
  const name = normalName(skill.name);
  // Several times faster than a spread that is followed by new properties.
  if (Object.hasOwn(skill, "body")) return Object.assign({}, skill, { name, origin });
  // A class instance would lose its methods in a plain copy.
  const { description, remote, body, fileText, files, readFile } = skill;
  return {
    ...skill,
    name,
    description,
    origin,
    ...(remote && { remote }),
    body: body.bind(skill),
    fileText: fileText?.bind(skill),
    files: files?.bind(skill),
    readFile: readFile?.bind(skill),
  };
}

async function loadInTime(
  source: SkillSource,
  timeoutMs: number,
  outer?: AbortSignal,
): Promise<LoadedSkills> {
  const limit = new AbortController();
  const abort = (): void => limit.abort(outer?.reason);
  const timer = setTimeout(
    () => limit.abort(new Error(`it took over ${timeoutMs} ms (timeoutMs)`)),
    capDelay(timeoutMs),
  );
  outer?.addEventListener("abort", abort);
  try {
    return await new Promise((resolve, reject) => {
      limit.signal.addEventListener("abort", () => reject(limit.signal.reason));
      Promise.resolve(source.load({ signal: limit.signal })).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", abort);
  }
}

/** Loads a source once. Rejects if it throws, hangs or returns nonsense, and if `signal` aborts. */
export async function loadSource(
  source: SkillSource,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<SourceResult> {
  signal?.throwIfAborted();
  const { name, scope = "custom", convention, owner, dialect } = source;
  const origin: SkillOrigin = {
    source: name,
    scope,
    ...(convention && { convention }),
    ...(owner && { owner }),
    ...(dialect && { dialect }),
  };
  const loaded = await loadInTime(source, timeoutMs, signal);
  if (!Array.isArray(loaded?.skills)) throw new Error("load() must resolve with { skills: [...] }");
  const result: SourceResult = {
    skills: [],
    diagnostics: [...(loaded.diagnostics ?? [])],
    refused: loaded.refused ?? [],
    isPartial: loaded.isPartial,
    servers: loaded.servers,
  };
  for (const skill of loaded.skills) {
    const fault = shapeFault(skill);
    if (fault)
      result.diagnostics.push({
        code: "skill-invalid",
        severity: "error",
        message: `In the source "${name}", ${fault}.`,
      });
    else result.skills.push(withOrigin(skill, origin));
  }
  return result;
}
