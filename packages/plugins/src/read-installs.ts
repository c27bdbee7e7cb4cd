// Reads the plugin of each install. A folder outside the project that the project asks for needs approval first.
import type { Diagnostic } from "@saddlery/contracts";
import { findProject, isInside, openTrustStore, readFiles } from "@saddlery/workspace";
import { pluginFormats } from "./formats/index.js";
import { installsBelow } from "./installs/find-installs.js";
import type { Install } from "./installs/install.js";
import type { LoadPluginsOptions, PluginFolderRequest } from "./load-types.js";
import { failure } from "./reading/data-file.js";
import { type ReadPlugin, readPlugin } from "./reading/read-plugin.js";

/** The result of reading one install. */
export interface ReadInstall extends ReadPlugin {
  install: Install;
  request?: PluginFolderRequest;
}

async function requestFor(
  { path, isPlacedByProject }: Install,
  { workspace }: LoadPluginsOptions,
): Promise<PluginFolderRequest | undefined> {
  if (!isPlacedByProject) return undefined;
  return readFiles(workspace, (files) => {
    const realPath = files.realPath(path);
    if (isInside(findProject(files.workspace).root, realPath)) return undefined;
    return { path, realPath, approval: { id: `plugin-folder:${path}`, content: realPath } };
  });
}

async function readOne(install: Install, options: LoadPluginsOptions): Promise<ReadInstall[]> {
  const { workspace, signal, trustProject } = options;
  const { path, entry, mayHoldPlugins } = install;
  const request = await requestFor(install, options);
  if (request && !trustProject && !(await openTrustStore(workspace).isApproved(request.approval))) {
    const message = `The project wants ${request.realPath} read as a plugin, which lies outside it. That has no effect until "saddlery trust" approves it.`;
    return [
      { install, request, diagnostics: [{ code: "needs-approval", severity: "warning", path, message }] },
    ];
  }
  // A plugin may have a manifest for each client, so prefer the format of the client that installed it.
  const ofClient = install.client ? pluginFormats([install.client]) : [];
  const formats = [...(options.pluginFormats ?? []), ...ofClient, ...pluginFormats()];
  const read = await readPlugin(path, { workspace, formats, entry, signal });
  const own = { install, request, ...read };
  if (read.plugin || read.diagnostics.some(({ severity }) => severity === "error")) return [own];

  const below = mayHoldPlugins
    ? await readFiles(workspace, (files) => installsBelow(files, install), { signal })
    : [];
  // The approval of a folder covers the plugins in it.
  const covered = below.map((child) => ({
    ...child,
    isPlacedByProject: child.isPlacedByProject && !request,
  }));
  if (covered.length > 0) return [own, ...(await readInstalls(covered, options))];
  const message =
    "There is no plugin here: it has no manifest, and no skills, commands, agents, servers or hooks.";
  const missing: Diagnostic = { code: "plugin-not-found", severity: "warning", path, message };
  return [{ ...own, diagnostics: [...read.diagnostics, missing] }];
}

const READ_AT_ONCE = 16;

export async function readInstalls(
  installs: readonly Install[],
  options: LoadPluginsOptions,
): Promise<ReadInstall[]> {
  const attempt = (install: Install): Promise<ReadInstall[]> =>
    readOne(install, options).catch((error: unknown) => [
      { install, diagnostics: [failure(error, install.path)] },
    ]);
  const read: ReadInstall[] = [];
  for (let start = 0; start < installs.length; start += READ_AT_ONCE) {
    read.push(...(await Promise.all(installs.slice(start, start + READ_AT_ONCE).map(attempt))).flat());
    options.signal?.throwIfAborted();
  }
  return read;
}
