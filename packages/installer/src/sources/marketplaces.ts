// Reads the marketplace in a source, and opens the plugins that it lists.
import { relative, sep } from "node:path";
import { clientProfiles } from "@saddlery/clients";
import { SaddleryError } from "@saddlery/contracts";
import { type MarketplaceEntry, readMarketplace } from "@saddlery/plugins";
import { tidyPath } from "../names.js";
import type { OpenSource, Run } from "../run.js";
import type { LockEntry } from "../state/lock-file.js";
import type { InstallChoice } from "../types.js";
import { withFolder } from "./scratch.js";
import { describeSource, type Source, unpinned } from "./source.js";
import { entriesBelow, isGenerated, readContent } from "./tree.js";

export interface OpenPlugin extends OpenSource {
  marketplace?: LockEntry["marketplace"];
}

export interface ListedPlugin extends InstallChoice {
  open(): Promise<OpenPlugin>;
}

function below({ source, tree }: OpenSource, path: string | undefined): OpenSource {
  return {
    source: { ...source, path: tidyPath(source.path, path) },
    tree: { ...tree, entries: entriesBelow(tree.entries, path) },
  };
}

/**
 * Strips the single top-level folder that an archive often wraps a plugin in. The `__MACOSX` folder that the Finder
 * adds beside it is ignored.
 */
function unwrapped(archive: OpenSource): OpenSource {
  const tops = new Set(archive.tree.entries.map(({ path }) => path.split("/")[0] ?? ""));
  const [top, ...others] = [...tops].filter((name) => name !== "__MACOSX" && !isGenerated(name));
  const isPart = top === undefined || /^(\.|(skills|commands|agents|rules|hooks)$)/.test(top);
  const inner = below(archive, top);
  return isPart || others.length > 0 || inner.tree.entries.length === 0 ? archive : inner;
}

const isOnThisMachine = (source: Source): boolean =>
  source.type === "folder" || (source.type === "git" && source.url.startsWith("file:"));

async function openEntry(
  run: Run,
  market: OpenSource,
  root: string,
  listed: MarketplaceEntry,
): Promise<OpenSource> {
  const { name, source } = listed;
  const refuse = (reason: string): SaddleryError =>
    new SaddleryError("source-invalid", `The plugin "${name}" cannot be installed: ${reason}.`);
  switch (source.type) {
    case "folder":
      return below(market, tidyPath(relative(root, source.path).split(sep).join("/")));
    case "git": {
      const { url, ref, sha, path } = source;
      const git: Source = { type: "git", url, ref, commit: sha, path: tidyPath(path) };
      if (isOnThisMachine(git) && !isOnThisMachine(market.source))
        throw refuse("a marketplace from elsewhere cannot name a repository on this machine");
      return run.open(git);
    }
    case "npm":
      return run.open({ type: "npm", package: source.package });
    case "archive": {
      const digest = source.sha256 && `sha256:${source.sha256.toLowerCase()}`;
      return unwrapped(await run.open({ type: "download", format: "archive", url: source.url, digest }));
    }
    case "unsupported":
      throw refuse(source.reason);
  }
}

/** Lists the plugins of a marketplace. Returns undefined if the source is not a marketplace. */
export async function listedPlugins(run: Run, market: OpenSource): Promise<ListedPlugin[] | undefined> {
  const paths = clientProfiles.flatMap(({ pluginFormat }) => pluginFormat?.marketplace ?? []);
  const entries = market.tree.entries.filter(({ path }) => paths.includes(path));
  if (entries.length === 0) return undefined;
  const files = await readContent(
    { entries },
    { kind: "plugin", name: "marketplace" },
    run.limits,
    run.diagnostics,
  );
  return withFolder("marketplace", files, async (folder) => {
    const { marketplace, diagnostics } = await readMarketplace(folder, run.options);
    const messages = diagnostics.map(({ message }) => message.replaceAll(folder + sep, ""));
    if (!marketplace) {
      const message = `The marketplace in ${describeSource(market.source)} cannot be read. ${messages.join(" ")}`;
      throw new SaddleryError("source-invalid", message);
    }
    for (const message of messages)
      run.diagnostics.push({ code: "source-skipped", severity: "warning", message });
    return marketplace.entries.map((listed) => ({
      name: listed.name,
      description: listed.description ?? "",
      async open(): Promise<OpenPlugin> {
        // Drop `headers` and a remote `source` from the stored entry, since they may contain credentials. A folder
        // source is kept, since only a path affects how the plugin is read.
        const { source, headers: _, ...described } = listed.entry;
        const entry = listed.source.type === "folder" ? { ...described, source } : described;
        const opened = await openEntry(run, market, marketplace.root, listed);
        return { ...opened, marketplace: { source: unpinned(market.source), name: listed.name, entry } };
      },
    }));
  });
}
