import { type Client, findProfile, type SkillPolicyFile } from "@saddlery/clients";
import type { Diagnostic, Workspace } from "@saddlery/contracts";
import { inlineSkills, type SkillScope, type SkillSource, skillDialect } from "@saddlery/skills-core";
import { expandPath, type Files, readFiles, trustsHome } from "@saddlery/workspace";
import {
  type Convention,
  type ConventionOptions,
  conventionOf,
  type Location,
  shortNameOf,
} from "./conventions/convention.js";
import { distinct, layoutOf, locationsOf, placesOf } from "./conventions/locate.js";
import { locationSource } from "./directory.js";
import { lateSource } from "./late-source.js";
import { createSwitchboard, withSwitches } from "./switches/switchboard.js";

/** The folders of a convention, and what went wrong in finding them. */
interface Located {
  found: Location[];
  /** The project's root folder. */
  root: string;
  /** The settings files that may hold skill switches. */
  settingsPaths: string[];
  diagnostics: Diagnostic[];
}

/**
 * The formats of policy files to read. A file's `products` list limits a skill to certain clients, so it is ignored
 * under `all`.
 */
function policyFilesOf({ profile, profiles }: Convention): SkillPolicyFile[] {
  const formats = profiles.flatMap(({ skills }) => skills?.policyFile ?? []);
  return profile ? formats : formats.map((format) => ({ ...format, products: undefined }));
}

/** The dialect to store on a source, if its profile is a custom one, which cannot be looked up by name later. */
function ownDialect({ profile, profiles }: Convention, owner: string | undefined): SkillSource["dialect"] {
  const ofOwner = profiles.find((item) => shortNameOf(item) === owner);
  const isKnown = [profile, ofOwner].every((item) => !item || findProfile(item.name) === item);
  return isKnown ? undefined : skillDialect({ convention: profile, owner: ofOwner ?? owner });
}

/**
 * The sources of `all`, or of one client by its name or profile, highest precedence first. Folders that do not
 * exist yet are among them.
 */
export async function conventionSources(
  client: Client,
  workspace: Workspace,
  options: ConventionOptions = {},
): Promise<SkillSource[]> {
  const convention = conventionOf(client, options);
  const { name, profile, profiles } = convention;
  const layout = profile ? layoutOf(profile.skills) : { placeAliases: true };
  const owner = profile?.skills?.ownsHostFolders ? name : undefined;
  const named = (scope: SkillScope, dir: string): Location => ({
    scope,
    owner,
    path: expandPath(dir, workspace),
  });
  const dirs = (options.dirs ?? []).map((dir) => named("host", dir));
  if (layout.laterWins) dirs.reverse();

  async function locate(files: Files): Promise<Located> {
    const diagnostics: Diagnostic[] = [];
    const places = placesOf(files, profiles, options, (diagnostic) => diagnostics.push(diagnostic));
    const settings = withSwitches(convention).flatMap((item) => item.settings ?? []);
    return {
      found: distinct([...dirs, ...(await locationsOf(convention, places))], files),
      root: places.root,
      settingsPaths: [...new Set(settings.flatMap(places.find).map(({ path }) => path))],
      diagnostics,
    };
  }
  const { maxFileBytes, maxHeaderBytes, maxEntries, watch, scanSubfolders } = options;
  const policyFiles = policyFilesOf(convention);
  const shared = { ...layout, maxFileBytes, maxHeaderBytes, maxEntries, watch, scanSubfolders, policyFiles };
  const sourceAt = (location: Location, project?: string): SkillSource =>
    locationSource(location.path, {
      ...shared,
      ...location,
      workspace,
      project,
      convention: name,
      dialect: ownDialect(convention, location.owner),
      maxDepth: options.maxDepth ?? location.maxDepth ?? layout.maxDepth,
      scope: trustsHome(workspace) ? location.scope : "project",
    });

  /** Makes the sources. No client's switches apply to `options.dirs`, since the host chose those folders. */
  function sourcesOf({
    found,
    root,
    settingsPaths,
    diagnostics,
  }: Located): Record<"folders" | "reports", SkillSource[]> {
    const switchboard = createSwitchboard(convention, workspace, settingsPaths, options);
    const folders = found.map((location) => {
      const source = sourceAt(location, root);
      return switchboard && !dirs.includes(location) ? switchboard.govern(source, location) : source;
    });
    const reports: SkillSource[] = switchboard ? [switchboard.reporter] : [];
    if (diagnostics.length > 0) reports.push({ name, load: async () => ({ skills: [], diagnostics }) });
    return { folders, reports };
  }
  const arranged = (sources: SkillSource[], root?: string): SkillSource[] => [
    ...(options.inline ? [inlineSkills(options.inline, { convention: profile ?? name })] : []),
    ...sources,
    ...(options.bundled ?? []).map((item) =>
      typeof item === "string" ? sourceAt(named("bundled", item), root) : item,
    ),
  ];

  try {
    const located = await readFiles(workspace, locate, options);
    const { folders, reports } = sourcesOf(located);
    return [...arranged(folders, located.root), ...reports];
  } catch {
    options.signal?.throwIfAborted();
    const late = lateSource(name, workspace, async (signal) => {
      const located = await readFiles(workspace, locate, { signal });
      const found = located.found.filter((location) => !dirs.includes(location));
      const { folders, reports } = sourcesOf({ ...located, found });
      return [...folders, ...reports];
    });
    const dialect = ownDialect(convention, undefined);
    return arranged([
      ...dirs.map((location) => sourceAt(location)),
      { ...late, ...(dialect && { dialect }) },
    ]);
  }
}
