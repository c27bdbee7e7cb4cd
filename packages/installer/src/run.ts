// What one operation shares: its options, its diagnostics, and each repository that it has fetched.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { callSafely, type Diagnostic, SaddleryError } from "@saddlery/contracts";
import { isInside, realPath } from "@saddlery/workspace";
import { type Content, sizeOf } from "./content.js";
import { type Limits, limitsOf, tooLarge } from "./limits.js";
import { diskEntries } from "./sources/disk-tree.js";
import { download } from "./sources/download.js";
import { downloadEntries } from "./sources/download-tree.js";
import { type GitRepository, gitRepository } from "./sources/git-repository.js";
import { checkOutside, findPackage, sourceFolder } from "./sources/local-sources.js";
import { type Source, sourceFault } from "./sources/source.js";
import { entriesBelow, readContent, type Tree } from "./sources/tree.js";
import { shownUrl, withoutCredentials } from "./sources/urls.js";
import { type Layout, layoutOf } from "./state/layout.js";
import { recover } from "./state/transaction.js";
import type { InstallerOptions, InstallKind, InstallProgress } from "./types.js";

const MAX_ITEMS_OF_FULL_SIZE = 8;

/** A source, pinned to what was found there, and the files below its `path`. */
export interface OpenSource {
  source: Source;
  tree: Tree;
}

export interface Run {
  options: InstallerOptions;
  layout: Layout;
  limits: Limits;
  diagnostics: Diagnostic[];
  progress(step: InstallProgress["step"], subject: string): void;
  /** Gives an address without its credentials, and keeps them for this run's requests to it. */
  keepLogin(url: string): string;
  repository(url: string): GitRepository;
  download(url: string, maxBytes: number): Promise<Buffer>;
  /** Opens a source. `isNamed` is true only if the user gave it, and not a lock, an index or a marketplace. */
  open(source: Source, isNamed?: boolean): Promise<OpenSource>;
  read(tree: Tree, item: { kind: InstallKind; name: string; path?: string }): Promise<Content>;
}

function localTree(top: string, path = ""): Tree {
  const folder = realPath(join(top, path));
  if (!isInside(top, folder))
    throw new SaddleryError(
      "path-outside",
      `${join(top, path)} is a link out of its source. Remove that link.`,
    );
  return { entries: existsSync(folder) ? diskEntries(folder, [".git", "node_modules"]) : [], isLocal: true };
}

async function open(run: Run, source: Source, isNamed: boolean): Promise<OpenSource> {
  const fault = sourceFault(source);
  if (fault) throw new SaddleryError("source-invalid", `A source cannot be fetched: its ${fault}.`);
  if (!isNamed && !run.options.allowOutside) await checkOutside(run.layout, source);
  switch (source.type) {
    case "git": {
      const url = run.keepLogin(source.url);
      const repository = run.repository(url);
      const commit = source.commit ?? (await repository.resolve(source.ref ?? "HEAD"));
      await repository.fetchCommits([commit]);
      const { entries } = await repository.tree(commit);
      return { source: { ...source, url, commit }, tree: { entries: entriesBelow(entries, source.path) } };
    }
    case "folder":
      return { source, tree: localTree(sourceFolder(run.layout, source)) };
    case "npm": {
      const { folder, version } = findPackage(run.layout, source);
      return { source: { ...source, version }, tree: localTree(folder, source.path) };
    }
    case "download": {
      const url = run.keepLogin(source.url);
      const get = (address: string): Promise<Buffer> => run.download(address, run.limits.maxBytes);
      const entries = await downloadEntries({ ...source, url }, get, run.limits);
      return { source: { ...source, url }, tree: { entries: entriesBelow(entries, source.path) } };
    }
  }
}

/**
 * Runs an operation. It first rolls back any earlier operation that was killed, and afterwards deletes the repositories
 * that it fetched.
 */
export async function withRun<T>(options: InstallerOptions, work: (run: Run) => Promise<T>): Promise<T> {
  const { signal } = options;
  const layout = layoutOf(options);
  const limits = limitsOf(options);
  const logins = new Map<string, string>();
  const repositories = new Map<string, GitRepository>();
  let heldBytes = 0;
  const run: Run = {
    options,
    layout,
    limits,
    diagnostics: [],
    progress(step, subject) {
      callSafely(() => options.onProgress?.({ step, subject }));
      signal?.throwIfAborted();
    },
    keepLogin(url) {
      const plain = withoutCredentials(url);
      if (plain !== url) logins.set(plain, url);
      return plain;
    },
    repository(url) {
      const repository = repositories.get(url) ?? gitRepository(logins.get(url) ?? url, options);
      repositories.set(url, repository);
      return repository;
    },
    download(url, maxBytes) {
      run.progress("fetch", shownUrl(url));
      const origin = `${new URL(url).origin}/`;
      const login = [...logins].find(([plain]) => `${plain}/`.startsWith(origin))?.[1];
      return download(url, { maxBytes, login, signal });
    },
    open: (source, isNamed = false) => open(run, source, isNamed),
    async read(tree, item) {
      run.progress("read", item.name);
      const content = await readContent(tree, item, limits, run.diagnostics);
      const most = limits.maxBytes * MAX_ITEMS_OF_FULL_SIZE;
      heldBytes += sizeOf(content);
      if (heldBytes > most)
        throw tooLarge("All that is to be installed", `${most} bytes (eight times maxBytes)`);
      return content;
    },
  };
  try {
    await recover(layout, signal);
    return await work(run);
  } finally {
    for (const repository of repositories.values()) await repository.close();
  }
}
