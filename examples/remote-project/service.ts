// Stands for a sandbox provider's file API. It keeps its files in memory, so they are on no disk.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type FileTree, memoryFileSystem } from "@saddlery/workspace/testing";

export interface FileService {
  origin: string;
  close(): void;
}

/** Serves `/stat`, `/list` and `/read`, each with `?path=`, on loopback. */
export async function startFileService(tree: FileTree): Promise<FileService> {
  const files = memoryFileSystem(tree);

  async function answer({ pathname, searchParams }: URL): Promise<string | Uint8Array | undefined> {
    const path = searchParams.get("path") ?? "/";
    const stat = await files.stat(path);
    if (!stat) return undefined;
    if (pathname === "/stat") return JSON.stringify(stat);
    return pathname === "/list" ? JSON.stringify(await files.list(path)) : files.read(path);
  }

  const server = createServer(async (request, response) => {
    try {
      const body = await answer(new URL(request.url ?? "/", "http://localhost"));
      response.writeHead(body === undefined ? 404 : 200).end(body);
    } catch (error) {
      response.writeHead(400).end(String(error));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => void server.close(),
  };
}
