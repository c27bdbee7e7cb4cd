// A driver for the file service in service.ts. This is all that it takes to read a project from elsewhere.
import type { FileEntry, FileStat, FileSystem } from "@saddlery/contracts";

export function httpFileSystem(origin: string): FileSystem {
  /** Undefined if the service has nothing at that path. */
  async function get(route: string, path: string, signal?: AbortSignal): Promise<Response | undefined> {
    const response = await fetch(`${origin}/${route}?${new URLSearchParams({ path })}`, { signal });
    if (response.status === 404) return undefined;
    if (!response.ok) throw new Error(`The file service answered ${response.status}`);
    return response;
  }

  async function getExisting(route: string, path: string, signal?: AbortSignal): Promise<Response> {
    const response = await get(route, path, signal);
    // The code spares Saddlery a `stat` to learn why the request failed.
    if (!response) throw Object.assign(new Error(`There is no ${path}`), { code: "ENOENT" });
    return response;
  }

  return {
    name: "file service",
    async stat(path, { signal } = {}) {
      const response = await get("stat", path, signal);
      return response && ((await response.json()) as FileStat);
    },
    async list(path, { signal } = {}) {
      const response = await getExisting("list", path, signal);
      return (await response.json()) as FileEntry[];
    },
    async read(path, { signal } = {}) {
      const response = await getExisting("read", path, signal);
      return new Uint8Array(await response.arrayBuffer());
    },
  };
}
