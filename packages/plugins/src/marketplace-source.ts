// Normalizes the many ways to write a marketplace plugin's source into five types.
import { isAbsolute, join, resolve } from "node:path";
import { isRecord } from "@saddlery/contracts";
import { type Files, isInside } from "@saddlery/workspace";
import { type Data, textOf } from "./reading/data-file.js";

/** Where a plugin comes from. A `folder` is an absolute path inside the marketplace. A git `path` is relative. */
export type MarketplaceSource =
  | { type: "folder"; path: string }
  | { type: "git"; url: string; ref?: string; sha?: string; path?: string }
  | { type: "npm"; package: string; version?: string; registry?: string }
  | { type: "archive"; url: string; sha256?: string }
  | { type: "unsupported"; reason: string };

const unsupported = (reason: string): MarketplaceSource => ({ type: "unsupported", reason });

function folderSource(files: Files, root: string, given: string): MarketplaceSource {
  const path = resolve(root, given);
  const isWithin = !isAbsolute(given) && isInside(root, path) && isInside(root, files.realPath(path));
  return isWithin ? { type: "folder", path } : unsupported(`"${given}" leads outside the marketplace`);
}

function gitSource(source: Data): MarketplaceSource {
  const address = textOf(source.repo) ?? textOf(source.url);
  if (!address) return unsupported('it names no "url" or "repo"');
  const path = textOf(source.path)?.replace(/^\.\//, "");
  if (path && (isAbsolute(path) || path.split(/[\\/]/).includes("..")))
    return unsupported(`"${path}" leads outside the repository`);
  const isShorthand = /^\w[\w-]*\/[\w.-]+$/.test(address);
  const url = isShorthand ? `https://github.com/${address.replace(/\.git$/, "")}.git` : address;
  return { type: "git", url, ref: textOf(source.ref), sha: textOf(source.sha), path: path || undefined };
}

/** Normalizes an entry's `source`. A relative path that does not start with a dot is resolved against `pluginRoot`. */
export function sourceOf(files: Files, root: string, pluginRoot: string, source: unknown): MarketplaceSource {
  if (typeof source === "string") {
    const isFromRoot = source.startsWith(".") || isAbsolute(source);
    return folderSource(files, root, isFromRoot ? source : join(pluginRoot, source));
  }
  if (!isRecord(source)) return unsupported('it has no "source"');
  const [path, url, name] = [source.path, source.url, source.package].map(textOf);
  switch (source.source) {
    case "local":
      return path ? folderSource(files, root, path) : unsupported('it names no "path"');
    case "github":
    case "url":
    case "git-subdir":
      return gitSource(source);
    case "npm":
      if (!name) return unsupported('it names no "package"');
      return {
        type: "npm",
        package: name,
        version: textOf(source.version),
        registry: textOf(source.registry),
      };
    case "archive":
      return url ? { type: "archive", url, sha256: textOf(source.sha256) } : unsupported('it names no "url"');
    case "command":
      return unsupported("it is fetched by running a program, and Saddlery runs none");
    default:
      return unsupported(`${JSON.stringify(source.source)} is no known kind of source`);
  }
}
