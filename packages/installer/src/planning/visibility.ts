import { dirname } from "node:path";
import { clientProfiles } from "@saddlery/clients";
import type { Workspace } from "@saddlery/contracts";
import { createCatalog } from "@saddlery/skills-core";
import { conventionSources } from "@saddlery/skills-fs";
import { realPath } from "@saddlery/workspace";

/**
 * Returns, for each skill folder, the names of the clients that load the skill from there. Each client's own convention
 * is applied, so a client is not listed if it rejects the skill, has it disabled, or prefers another skill of the same
 * name.
 */
export async function clientsThatSee(
  folders: string[],
  options: { workspace: Workspace; signal?: AbortSignal },
): Promise<string[][]> {
  const { workspace, signal } = options;
  const seen = new Map<string, Set<string>>();
  for (const profile of clientProfiles.filter(({ skills }) => skills)) {
    signal?.throwIfAborted();
    const catalog = await createCatalog({ sources: await conventionSources(profile, workspace, { signal }) });
    seen.set(
      profile.name,
      new Set(catalog.list().flatMap(({ path }) => (path ? realPath(dirname(path)) : []))),
    );
  }
  return folders
    .map(realPath)
    .map((folder) => [...seen].flatMap(([client, own]) => (own.has(folder) ? client : [])));
}
