// A temporary bare copy of as much of one repository as is needed.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { callSafely, SaddleryError } from "@saddlery/contracts";
import type { InstallerOptions } from "../types.js";
import { type BlobReader, blobReader } from "./git-blobs.js";
import { type GitOutcome, runGit } from "./git-process.js";
import type { Tree, TreeEntry } from "./tree.js";
import { shownUrl, withoutCredentials } from "./urls.js";

export interface GitRepository {
  /** Gets all these commits, in one fetch if the server allows it. */
  fetchCommits(commits: string[]): Promise<void>;
  /** Fetches a branch, tag or commit, and resolves with the commit. */
  resolve(ref: string): Promise<string>;
  /** Lists the files of a commit, which must already have been fetched. */
  tree(commit: string): Promise<Tree>;
  close(): Promise<void>;
}

/** Matches the git errors after which a fallback fetch of the full history would fail too. */
const UNREACHABLE =
  /Authentication failed|could not read|unable to access|unable to connect|not found|not allowed/i;
const ENTRY_TYPES: Record<string, TreeEntry["type"]> = { "100": "file", "120": "link" };

/** Creates the temporary copy. `url` may contain credentials, which never appear in a message. */
export function gitRepository(url: string, options: InstallerOptions): GitRepository {
  const folder = mkdtempSync(join(tmpdir(), "saddlery-git-"));
  const shown = shownUrl(url);
  const git = (...args: string[]): Promise<GitOutcome> => runGit(folder, args, options);
  const fetched = new Set<string>();
  const resolved = new Map<string, string>();
  const trees = new Map<string, Tree>();
  let blobs: BlobReader | undefined;

  function failure({ stderr }: GitOutcome): SaddleryError {
    const secret = /^https?:\/\/(?:[^/:]*:)?([^/]+)@/.exec(url)?.[1];
    const plain = withoutCredentials(stderr).replace(/\s+/g, " ").trim();
    const said = secret ? plain.replaceAll(secret, "[redacted]") : plain;
    const advice = `Check the address, and that \`git ls-remote ${shown}\` works without asking.`;
    return new SaddleryError("fetch-failed", `Cannot fetch ${shown}. ${advice} git said: ${said}`);
  }

  async function fetch(flags: string[], refspecs: string[]): Promise<GitOutcome> {
    callSafely(() => options.onProgress?.({ step: "fetch", subject: shown }));
    if (!existsSync(join(folder, "HEAD"))) await git("init", "--quiet", "--bare", "--template=");
    return git("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...flags, "--", url, ...refspecs);
  }

  /** Fetches the full history. This is the fallback for servers that refuse a shallow fetch or a fetch by commit id. */
  async function fetchHistory(refusal: GitOutcome, ...more: string[]): Promise<void> {
    if (UNREACHABLE.test(refusal.stderr)) throw failure(refusal);
    const flags = ["--update-head-ok", ...(existsSync(join(folder, "shallow")) ? ["--unshallow"] : [])];
    const outcome = await fetch(flags, ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", ...more]);
    if (!outcome.succeeded) throw failure(outcome);
  }

  async function commitOf(revision: string, asked: string): Promise<string> {
    const { succeeded, stdout } = await git("rev-parse", "--verify", "--quiet", `${revision}^{commit}`);
    if (succeeded) return stdout.trim();
    throw missing(asked);
  }

  function missing(ref: string): SaddleryError {
    const advice =
      "Check the name. If the history was rewritten, `saddlery skills update` locks what is there now.";
    return new SaddleryError("ref-not-found", `${shown} has no branch, tag or commit "${ref}". ${advice}`);
  }

  function parseEntry(line: string): TreeEntry {
    const tab = line.indexOf("\t");
    const [mode = "", , id = "", sizeText] = line.slice(0, tab).split(/ +/);
    const size = Number(sizeText) || 0;
    const read = (): Promise<Buffer> => {
      blobs ??= blobReader(folder, options);
      return blobs.read(id, size);
    };
    const type = ENTRY_TYPES[mode.slice(0, 3)] ?? "other";
    return { path: line.slice(tab + 1), type, size, executable: mode === "100755", read };
  }

  return {
    async fetchCommits(commits) {
      const wanted = [...new Set(commits)].filter((commit) => !fetched.has(commit));
      if (wanted.length === 0) return;
      const outcome = await fetch(["--depth=1"], wanted);
      if (!outcome.succeeded) await fetchHistory(outcome);
      for (const commit of wanted) fetched.add(commit);
    },
    async resolve(ref) {
      const known = resolved.get(ref);
      if (known) return known;
      const local = `refs/wanted/${resolved.size}`;
      const refspec = `+${ref}:${local}`;
      const outcome = await fetch(["--depth=1"], [refspec]);
      const needsHistory = !outcome.succeeded && /^[\da-f]{7,40}$/.test(ref);
      if (needsHistory) await fetchHistory(outcome);
      else if (outcome.stderr.includes("couldn't find remote ref")) throw missing(ref);
      else if (!outcome.succeeded) await fetchHistory(outcome, refspec);
      const commit = await commitOf(needsHistory ? ref : local, ref);
      resolved.set(ref, commit);
      fetched.add(commit);
      return commit;
    },
    async tree(commit) {
      const known = trees.get(commit);
      if (known) return known;
      const { succeeded, stdout } = await git("ls-tree", "-r", "-z", "--long", commit);
      if (!succeeded) throw missing(commit);
      const tree = { entries: stdout.split("\0").filter(Boolean).map(parseEntry) };
      trees.set(commit, tree);
      return tree;
    },
    async close() {
      await blobs?.close();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
