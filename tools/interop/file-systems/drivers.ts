// Each framework's own file interfaces, holding given files, behind our drivers. The type check of this file
// shows that the frameworks' types fit the drivers'.
import { spawnSync } from "node:child_process";
import { createJustBashSandbox } from "@ai-sdk/sandbox-just-bash";
import { InMemoryStore } from "@langchain/langgraph";
import { CompositeFilesystem, LocalFilesystem, LocalSkillSource } from "@mastra/core/workspace";
import { aiSdkFileSystem } from "@saddlery/adapters/ai-sdk";
import { deepagentsFileSystem } from "@saddlery/adapters/deepagents";
import { mastraFileSystem } from "@saddlery/adapters/mastra";
import type { FileSystem } from "@saddlery/contracts";
import type { FileTree } from "@saddlery/workspace/testing";
import type { Experimental_SandboxSession } from "ai";
import {
  BaseSandbox,
  CompositeBackend,
  type ExecuteResponse,
  type FileDownloadResponse,
  FilesystemBackend,
  type FileUploadResponse,
  StoreBackend,
} from "deepagents";
import { InMemoryFs, Sandbox } from "just-bash";
import { write } from "../../testing/files.js";

export interface Driver {
  /** The folder that the files go in, given an empty one on the disk. */
  root(disk: string): string;
  create(files: FileTree, disk: string): Promise<FileSystem>;
  links?: boolean;
  emptyFolders?: boolean;
}

const ROOT = "/project";
const bytesOf = (content: string | Uint8Array): Uint8Array =>
  typeof content === "string" ? new TextEncoder().encode(content) : content;

/** For an interface that takes the disk's own paths. */
function onDisk(open: (disk: string) => FileSystem): Driver {
  return {
    root: (disk) => disk + ROOT,
    async create(files, disk) {
      write("/", files);
      return open(disk);
    },
    links: true,
    emptyFolders: true,
  };
}

/** For an interface that shows a folder of the disk as `/`. */
function belowFolder(open: (disk: string) => FileSystem): Driver {
  return {
    ...onDisk(open),
    root: () => ROOT,
    async create(files, disk) {
      write(disk, files);
      return open(disk);
    },
  };
}

/** The three methods that every deepagents sandbox provider supplies, here with this machine's shell. */
class ShellSandbox extends BaseSandbox {
  readonly id = "shell";
  readonly #files = new FilesystemBackend();

  execute(command: string): ExecuteResponse {
    const { stdout, stderr, status } = spawnSync("sh", ["-c", command], { encoding: "utf8" });
    return { output: stdout + stderr, exitCode: status, truncated: false };
  }

  uploadFiles(files: [string, Uint8Array][]): Promise<FileUploadResponse[]> {
    return this.#files.uploadFiles(files);
  }

  downloadFiles(paths: string[]): Promise<FileDownloadResponse[]> {
    return this.#files.downloadFiles(paths);
  }
}

async function storeWith(files: FileTree): Promise<StoreBackend> {
  const backend = new StoreBackend({ store: new InMemoryStore(), namespace: ["files"] });
  for (const [path, content] of Object.entries(files)) {
    if (typeof content === "object" && "link" in content) throw new Error("A store has no links.");
    await backend.uploadFiles([[path, bytesOf(content)]]);
  }
  return backend;
}

async function justBashWith(files: FileTree): Promise<{ session: OlderSession; fs: InMemoryFs }> {
  const fs = new InMemoryFs();
  for (const [path, content] of Object.entries(files)) {
    await fs.mkdir(path.slice(0, path.lastIndexOf("/")), { recursive: true });
    if (typeof content === "object" && "link" in content) await fs.symlink(content.link, path);
    else if (!path.endsWith("/")) await fs.writeFile(path, bytesOf(content));
  }
  const provider = createJustBashSandbox({ sandbox: await Sandbox.create({ fs }) });
  return { session: (await provider.createSession()).restricted(), fs };
}

type OlderSession = Pick<Experimental_SandboxSession, "readBinaryFile" | "run">;
type NewerSession = OlderSession & Pick<Experimental_SandboxSession, "stat" | "listDirectory">;

/** No published provider has the two methods that `ai` 7.1 declares, so they are added here, to its types. */
function withLookups(session: OlderSession, fs: InMemoryFs): NewerSession {
  return {
    readBinaryFile: (options) => session.readBinaryFile(options),
    run: (options) => session.run(options),
    async stat({ path }) {
      const stat = await fs.stat(path).catch(() => null);
      return stat && { type: stat.isDirectory ? "directory" : "file", size: stat.size };
    },
    async listDirectory({ path }) {
      if (!(await fs.exists(path))) return null;
      return (await fs.readdirWithFileTypes(path)).map(({ name, isSymbolicLink, isDirectory }) => {
        if (isSymbolicLink) return { name, type: "symlink" };
        return { name, type: isDirectory ? "directory" : "file" };
      });
    },
  };
}

export const drivers: Record<string, Driver> = {
  "Mastra's LocalFilesystem": onDisk((basePath) => mastraFileSystem(new LocalFilesystem({ basePath }))),
  "Mastra's LocalSkillSource": onDisk((basePath) => mastraFileSystem(new LocalSkillSource({ basePath }))),
  "Mastra's CompositeFilesystem": belowFolder((disk) => {
    const mounts = { [ROOT]: new LocalFilesystem({ basePath: disk + ROOT }) };
    return mastraFileSystem(new CompositeFilesystem({ mounts }));
  }),
  "deepagents' FilesystemBackend": onDisk(() => deepagentsFileSystem(new FilesystemBackend())),
  "deepagents' FilesystemBackend in virtual mode": belowFolder((rootDir) =>
    deepagentsFileSystem(new FilesystemBackend({ rootDir, virtualMode: true })),
  ),
  "deepagents' CompositeBackend": belowFolder((disk) => {
    const routes = { [`${ROOT}/`]: new FilesystemBackend({ rootDir: disk + ROOT, virtualMode: true }) };
    const store = new StoreBackend({ store: new InMemoryStore(), namespace: ["files"] });
    return deepagentsFileSystem(new CompositeBackend(store, routes));
  }),
  "deepagents' StoreBackend": {
    root: () => ROOT,
    create: async (files) => deepagentsFileSystem(await storeWith(files)),
  },
  "deepagents' BaseSandbox": onDisk(() => deepagentsFileSystem(new ShellSandbox())),
  "the AI SDK's just-bash sandbox": {
    root: () => ROOT,
    create: async (files) => aiSdkFileSystem((await justBashWith(files)).session),
    links: true,
    emptyFolders: true,
  },
  "the AI SDK's just-bash sandbox, with stat and listDirectory": {
    root: () => ROOT,
    async create(files) {
      const { session, fs } = await justBashWith(files);
      return aiSdkFileSystem(withLookups(session, fs));
    },
    links: true,
    emptyFolders: true,
  },
};
