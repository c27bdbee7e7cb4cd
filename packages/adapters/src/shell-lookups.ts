// Implements path lookups with shell commands, for a sandbox whose own API lacks them. File contents are never read
// this way, since a command's output is decoded as text.
import { type FileEntry, type FileSystem, SaddleryError } from "@saddlery/contracts";
import { missing } from "./missing.js";

/** Runs a command in a POSIX shell, and gives all that it printed. */
export type RunCommand = (command: string, signal: AbortSignal | undefined) => Promise<string>;

// These markers delimit a script's output, so that a login banner is ignored and truncation is detected. They cannot
// occur in the output, since no name or real path has two slashes in a row.
const START = "//start//";
const END = "//end//";

// Each script reads its path from `$p`, and prints nothing if the path does not exist.
const STAT = 'if [ -d "$p" ]; then echo directory; elif [ -f "$p" ]; then wc -c "$p"; fi';
const REAL_PATH = 'if [ -e "$p" ]; then realpath "$p"; fi';
// Each entry ends with a slash, since a name may contain any other character. A glob that matches nothing stays literal
// and fails every test. Devices and pipes are skipped too, since reading one could block forever.
const LIST = `if [ -d "$p" ]; then [ -r "$p" ] && cd "$p" && printf 'folder/' && for name in * .*; do
  if [ "$name" = . ] || [ "$name" = .. ]; then :
  elif [ -L "./$name" ]; then printf 'l%s/' "$name"
  elif [ -d "./$name" ]; then printf 'd%s/' "$name"
  elif [ -f "./$name" ]; then printf 'f%s/' "$name"
  fi
done; fi`;
const TYPES: Record<string, FileEntry["type"]> = { l: "link", d: "directory", f: "file" };

const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

export function shellLookups(run: RunCommand): Required<Pick<FileSystem, "stat" | "list" | "realPath">> {
  async function ask(script: string, path: string, signal: AbortSignal | undefined): Promise<string> {
    // Treat a path with a NUL as missing. A shell would drop the NUL, and look at a different path.
    if (path.includes("\0")) return "";
    const command = `p=${quote(path)}; printf '${START}'; (${script}) && printf '${END}'`;
    const output = await run(command, signal);
    const start = output.indexOf(START);
    const end = output.lastIndexOf(END);
    if (start === -1 || end < start)
      throw new SaddleryError(
        "file-unreadable",
        `The sandbox's shell failed on ${path}, or its answer was cut short. It ended with: ${output.slice(-200)}`,
      );
    return output.slice(start + START.length, end);
  }

  return {
    async stat(path, { signal } = {}) {
      const answer = (await ask(STAT, path, signal)).trim();
      if (answer === "") return undefined;
      if (answer === "directory") return { type: "directory", size: 0 };
      // `wc -c` prints the count and then the path, which `parseInt` ignores.
      return { type: "file", size: Number.parseInt(answer, 10) };
    },
    async list(path, { signal } = {}) {
      const answer = await ask(LIST, path, signal);
      if (answer === "") throw missing(path);
      return answer
        .split("/")
        .slice(1, -1)
        .map((entry) => ({ name: entry.slice(1), type: TYPES[entry.charAt(0)] ?? "link" }));
    },
    async realPath(path, { signal } = {}) {
      const answer = await ask(REAL_PATH, path, signal);
      return answer === "" ? undefined : answer.replace(/\n$/, "");
    },
  };
}
