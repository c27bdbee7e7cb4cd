import { clientProfiles, profileOf } from "@saddlery/clients";
import type { Workspace } from "@saddlery/contracts";
import { type Approval, filesOf } from "@saddlery/workspace";
import type { ConventionOptions, Places } from "./convention.js";
import {
  configuredFolders,
  foldersInSetting,
  isOutsideProject,
  type NamedFolder,
  skillFolderApproval,
} from "./folder-settings.js";
import { placesOf } from "./locate.js";

const placesIn = (workspace: Workspace): Places => placesOf(filesOf(workspace), [], {}, () => {});

const inConfigFiles = (places: Places): NamedFolder[] =>
  clientProfiles.flatMap(({ skills }) =>
    skills?.configFile ? configuredFolders(skills.configFile, places) : [],
  );

function requestsFor(folders: NamedFolder[], places: Places): { path: string; approval: Approval }[] {
  const outside = folders.filter(
    ({ path, isNamedByProject }) => isNamedByProject && isOutsideProject(path, places),
  );
  const paths = new Set(outside.map(({ path }) => path));
  return [...paths].map((path) => ({ path, approval: skillFolderApproval(path, places.files) }));
}

/** A synchronous subset of `skillFolderRequests`: only the folders that a `skill_dirs` config file names. */
export function requestedSkillFolders(workspace: Workspace): { path: string; approval: Approval }[] {
  const places = placesIn(workspace);
  return requestsFor(inConfigFiles(places), places);
}

/** The skill folders outside the project that its files name for any client, each with the approval that it needs. */
export async function skillFolderRequests(
  workspace: Workspace,
  { profiles = [] }: Pick<ConventionOptions, "profiles"> = {},
): Promise<{ path: string; approval: Approval }[]> {
  const places = placesIn(workspace);
  const folders = inConfigFiles(places);
  for (const profile of [...clientProfiles, ...profiles.map(profileOf)]) {
    for (const { setting } of profile.skills?.locations ?? []) {
      if (setting)
        folders.push(...(await foldersInSetting(profile, { ...setting, replaces: false }, places)));
    }
  }
  return requestsFor(folders, places);
}
