// Where a host's skills come from, and a session's own.
import type { Workspace } from "@saddlery/contracts";
import { type Catalog, createCatalog, inlineSkills, type SkillSource } from "@saddlery/skills-core";
import { conventionSources, skillDirectory } from "@saddlery/skills-fs";
import { expandPath, type LoadedSettings, type Settings } from "@saddlery/workspace";
import { conventionOf } from "../loading/own-profiles.js";
import type { Host, HostOptions, Notice, SessionOptions } from "../types.js";

/**
 * Returns a predicate that is true for inline skills and explicitly named folders, and false for the sources that a
 * convention discovers.
 */
function isNamedIn(dirs: string[], workspace: Workspace): (source: SkillSource) => boolean {
  // Match by path as well as by scope: in a workspace's `fs`, the folders that the host names have the project's
  // scope.
  const paths = dirs.map((dir) => expandPath(dir, workspace));
  return ({ name, scope }) => scope === "inline" || scope === "host" || paths.includes(name);
}

/** Returns the host's skill sources, highest precedence first. */
export async function skillSourcesOf(
  options: HostOptions,
  { user, project }: LoadedSettings,
  settings: Settings,
): Promise<SkillSource[]> {
  const convention = conventionOf(options, settings) ?? "all";
  const { workspace, watch = true, discoveryOptions, skillSources = [] } = options;
  const inline = [options, user].flatMap((layer) => layer.inlineSkills ?? []);
  const dirs = [options, user].flatMap((layer) => layer.skillDirs ?? []);
  const found = await conventionSources(convention, workspace, {
    watch,
    inline,
    dirs,
    ...discoveryOptions,
  });
  // Skills that the project's settings add keep the scope `project`.
  const own = { scope: "project", convention } as const;
  const brought = [
    inlineSkills(project.inlineSkills ?? [], own),
    ...(project.skillDirs ?? []).map((dir) => skillDirectory(dir, { ...own, watch, workspace })),
  ];
  const isAhead = isNamedIn(dirs, workspace);
  return [
    ...skillSources,
    ...found.filter(isAhead),
    ...brought,
    ...found.filter((source) => !isAhead(source)),
    ...(options.fallbackSkillSources ?? []),
  ];
}

/**
 * Returns the host's catalog, with the session's own skills taking precedence. Those skills are read once, so the
 * result does not need closing.
 */
export async function catalogFor(
  host: Host,
  options: HostOptions,
  { skillDirs: dirs = [], inlineSkills: inline = [], signal }: SessionOptions,
): Promise<{ catalog: Catalog; notices: readonly Notice[] }> {
  if (dirs.length + inline.length === 0) return { catalog: host.catalog, notices: [] };
  const { workspace, discoveryOptions, catalogOptions } = options;
  const convention = conventionOf(options, host.settings()) ?? "all";
  const found = await conventionSources(convention, workspace, {
    ...discoveryOptions,
    watch: false,
    inline,
    dirs,
    signal,
  });
  const own = await createCatalog({
    ...catalogOptions,
    sources: found.filter(isNamedIn(dirs, workspace)),
    signal,
  });
  own.close();
  return { catalog: host.catalog.view({ skills: own.list() }), notices: own.diagnostics };
}
