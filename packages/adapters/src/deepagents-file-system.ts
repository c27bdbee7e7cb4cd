import { type FileSystem, SaddleryError } from "@saddlery/contracts";
import { type ResolvePath, withLinks } from "./deepagents-links.js";
import { type ListingBackend, listingLookups } from "./deepagents-listings.js";
import { missing } from "./missing.js";
import { shellLookups } from "./shell-lookups.js";

/** What is used of deepagents' `BackendProtocolV2`, and of a sandbox's. */
export interface DeepagentsBackend extends ListingBackend {
  downloadFiles?(paths: string[]): Download[] | Promise<Download[]>;
  execute?(command: string): { output: string } | Promise<{ output: string }>;
}

interface Download {
  content: Uint8Array | null;
  error: string | null;
}

/** Where deepagents' own backends keep the function that resolves links. Its protocol has no such method. */
const REALPATH = Symbol.for("deepagents.realpath");

/**
 * The files of a deepagents backend, under the paths that its agent uses. It must have `downloadFiles`, as all
 * of deepagents' own do, since `read` and `readRaw` decode text. Throws `file-system-unsupported` otherwise.
 *
 * With `virtualMode`, a `FilesystemBackend` shows its `rootDir` as `/`, and a link that leaves it counts as
 * broken. Without, it has no bound, and shows the whole disk.
 *
 * The protocol says nothing of links. They are found in a `FilesystemBackend`, also behind a `CompositeBackend`,
 * through an undocumented hook, and in a sandbox by commands that only read and need `realpath` and `wc`.
 * **In any other backend, and in a sandbox behind a `CompositeBackend`, a link looks like its target**, so
 * nothing stops it from leading out of the project.
 *
 * A `FilesystemBackend` does not list broken links, and shows an unreadable folder as empty. For a broken link,
 * `realPath` gives where a write would land. State and store backends have no empty folders. Each file is
 * fetched whole, a request cannot be cancelled, and changes are not announced.
 */
export function deepagentsFileSystem(backend: DeepagentsBackend): FileSystem {
  const downloadFiles = backend.downloadFiles?.bind(backend);
  if (!downloadFiles)
    throw new SaddleryError(
      "file-system-unsupported",
      "This deepagents backend cannot give a file's bytes. Add downloadFiles to it.",
    );

  const read = async (path: string): Promise<Uint8Array> => {
    const [download] = await downloadFiles([path]);
    if (download?.content) return download.content;
    if (download?.error === "file_not_found") throw missing(path);
    throw new SaddleryError("file-unreadable", `The backend answered ${download?.error ?? "nothing"}`);
  };

  const common = { name: "deepagents", read };
  // Prefer the hook to the shell. A local shell backend has both, and its shell does not know virtual paths.
  const resolvePath = (backend as { [REALPATH]?: ResolvePath })[REALPATH];
  if (resolvePath) return { ...common, ...withLinks(listingLookups(backend, read), resolvePath) };
  const execute = backend.execute?.bind(backend);
  if (execute) return { ...common, ...shellLookups(async (command) => (await execute(command)).output) };
  return { ...common, ...listingLookups(backend, read) };
}
