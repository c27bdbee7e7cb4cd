// Discovers the files of a skill that its server generates on demand. Such a skill's entry lists no files.
import { compareText, isRecord } from "@saddlery/contracts";
import { pathIn } from "./uris.js";

export interface DirectoryOptions {
  /** Sends `resources/directory/read`. */
  read(params: { uri: string; cursor?: string }): Promise<Record<string, unknown>>;
  /** The limit on the number of files, and also on the number of requests. */
  maxFiles: number;
  onGap?(reason: string): void;
}

/** The paths below `root`, sorted. What a server lists outside it is ignored. */
export async function filesBelow(
  root: string,
  { read, maxFiles, onGap }: DirectoryOptions,
): Promise<string[]> {
  const files = new Set<string>();
  const folders = new Set<string>();
  const pages: { uri: string; cursor?: string }[] = [{ uri: root }];
  // The loop also meets the pages that are added while it runs.
  for (const [index, params] of pages.entries()) {
    if (index >= maxFiles || files.size > maxFiles) break;
    const { resources, nextCursor } = await read(params);
    for (const { uri, mimeType } of Array.isArray(resources) ? resources.filter(isRecord) : []) {
      const path = pathIn(root, uri);
      if (path === undefined || folders.has(path)) continue;
      if (mimeType !== "inode/directory") {
        files.add(path);
        continue;
      }
      folders.add(path);
      pages.push({ uri: String(uri) });
    }
    const isNew = typeof nextCursor === "string" && nextCursor !== params.cursor;
    if (isNew) pages.push({ uri: params.uri, cursor: nextCursor });
  }
  if (pages.length > maxFiles || files.size > maxFiles)
    onGap?.(`it is over the limit of ${maxFiles} files (maxFiles)`);
  return [...files].sort(compareText).slice(0, maxFiles);
}
