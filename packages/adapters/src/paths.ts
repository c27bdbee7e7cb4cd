import { isAbsolute, join } from "node:path";

/** Resolves a relative path against `folder`. A path that starts with `~` is left for the policy to expand. */
export function resolveFrom(folder: string, path: string): string {
  return isAbsolute(path) || /^~($|[\\/])/.test(path) ? path : join(folder, path);
}
