// Finds the links in a deepagents backend, whose listings show each link as its target.
import { posix } from "node:path";
import type { FileSystem } from "@saddlery/contracts";
import type { Lookups } from "./deepagents-listings.js";

/**
 * Resolves the links in a path, which need not exist. Rejects on a link loop, or if the path leaves the backend's root.
 */
export type ResolvePath = (path: string) => Promise<string>;

export function withLinks(
  lookups: Lookups,
  resolvePath: ResolvePath,
): Lookups & Pick<FileSystem, "realPath"> {
  // A composite backend gives a route's folder with a slash at its end.
  const realPathOf = async (path: string): Promise<string> => posix.resolve(await resolvePath(path));
  const resolve = (path: string): Promise<string | undefined> => realPathOf(path).catch(() => undefined);
  return {
    async stat(path) {
      return (await resolve(path)) === undefined ? undefined : lookups.stat(path);
    },
    async list(path) {
      const entries = await lookups.list(path);
      const realFolder = await realPathOf(path);
      return Promise.all(
        entries.map(async ({ name, type }) => {
          // Treat an entry that cannot be resolved as a link, so that no guard mistakes it for a plain file.
          const real = await resolve(posix.join(path, name));
          return { name, type: real === posix.join(realFolder, name) ? type : "link" };
        }),
      );
    },
    async realPath(path) {
      const real = await resolve(path);
      // Return the target even if it does not exist. Listings omit broken links, so this is the only way for a policy
      // to learn where a write to one would land.
      if (real !== path) return real;
      return (await lookups.stat(path)) && real;
    },
  };
}
