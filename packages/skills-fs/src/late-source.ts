import type { Workspace } from "@saddlery/contracts";
import type { LoadedSkills, SkillSource } from "@saddlery/skills-core";
import { isTransient } from "@saddlery/workspace";
import { failureAt } from "./walk.js";

/**
 * Stands for the sources of a convention whose folders could not be found at first, as when a sandbox is still
 * starting. It looks for them again at each load until it has them. One source has one scope, so all their skills
 * count as the project's.
 */
export function lateSource(
  convention: string,
  workspace: Workspace,
  findSources: (signal?: AbortSignal) => Promise<SkillSource[]>,
): SkillSource {
  let sources: SkillSource[] | undefined;

  async function load({ signal }: { signal?: AbortSignal } = {}): Promise<LoadedSkills> {
    try {
      sources ??= await findSources(signal);
    } catch (error) {
      signal?.throwIfAborted();
      const failure = failureAt(workspace.cwd, error);
      return { skills: [], diagnostics: [failure], isPartial: isTransient(failure, workspace) };
    }
    const results = await Promise.all(sources.map((source) => source.load({ signal })));
    return {
      skills: results.flatMap(({ skills }) => skills),
      diagnostics: results.flatMap(({ diagnostics = [] }) => diagnostics),
      refused: results.flatMap(({ refused = [] }) => refused),
      isPartial: results.some(({ isPartial }) => isPartial),
    };
  }

  return { name: convention, scope: "project", convention, load };
}
