// Finds the links in a deepagents backend, whose listings show each link as its target.
import { posix } from "node:path";
import type { FileSystem } from "@saddlery/contracts";
import type { Lookups } from "./deepagents-listings.js";

/** Resolves missing paths too. Rejects for a loop, and for a path that leaves the backend's root. */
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
          // What cannot be resolved counts as a link, so that no guard takes it for a plain file.
          const real = await resolve(posix.join(path, name));
          return { name, type: real === posix.join(realFolder, name) ? type : "link" };
        }),
      );
    },
    async realPath(path) {
      const real = await resolve(path);
      // No listing shows a broken link, so only this answer can tell a policy where a write to it would land.
      if (real !== path) return real;
      return (await lookups.stat(path)) && real;
    },
  };
}
