// The links through which a client that does not read .agents/skills sees a skill.
import { basename, dirname, join, resolve } from "node:path";
import { type ClientProfile, findProfile, profileOf } from "@saddlery/clients";
import { SaddleryError } from "@saddlery/contracts";
import { isInside, placeFinder, realPath } from "@saddlery/workspace";
import { checkLinks, folderOf, type Layout } from "./layout.js";
import { linkAt } from "./on-disk.js";

/** The folders of skills that a client reads in this scope, in its own order. */
function foldersOf(profile: ClientProfile | undefined, { workspace, root, scope }: Layout): string[] {
  const find = placeFinder({ ...workspace, cwd: root });
  return (profile?.skills?.locations ?? [])
    .filter((place) => place.scope === scope && (place.kind ?? "skills") === "skills" && !place.setting)
    .flatMap(find)
    .map(({ path }) => path)
    .filter((path) => scope === "user" || isInside(root, path));
}

/** The profiles' own names for some clients. Throws for one that cannot be given a skill in this scope. */
export function clientNames(layout: Layout, names: string[]): string[] {
  return names.map((name) => {
    const profile = profileOf(name);
    if (foldersOf(profile, layout).length > 0) return profile.name;
    const message = `${profile.name} has no ${layout.scope} folder of skills. Leave it out, or choose another scope.`;
    throw new SaddleryError("client-unsupported", message);
  });
}

/** Returns a function that lists the paths of a skill's links for the given clients. An unknown client gets no link. */
export function linkFinder(layout: Layout): (name: string, clients?: string[]) => string[] {
  const shared = realPath(folderOf(layout, "skill"));
  const known = new Map<string, string[]>();
  function linkFolders(client: string): string[] {
    const folders = foldersOf(findProfile(client), layout);
    const needed = folders.some((folder) => realPath(folder) === shared) ? [] : folders.slice(0, 1);
    for (const folder of needed) checkLinks(layout, folder);
    return needed.map(realPath);
  }
  return (name, clients = []) => {
    for (const client of clients) if (!known.has(client)) known.set(client, linkFolders(client));
    const folders = new Set(clients.flatMap((client) => known.get(client) ?? []));
    return [...folders].map((folder) => join(folder, name));
  };
}

/** Whether there is a link at `link` that names `place` itself, and not only a folder that `place` links to. */
export function leadsTo(link: string, place: string): boolean {
  const target = linkAt(link);
  return target !== undefined && realPlace(resolve(dirname(link), target)) === realPlace(place);
}

/**
 * Resolves the links in a path's parent folders, but not the path itself. A relative link must be computed from this
 * form.
 */
export const realPlace = (place: string): string => join(realPath(dirname(place)), basename(place));
