import { dirname, join, resolve } from "node:path";
import { type Files, isInside } from "@saddlery/workspace";

/** The checkout that a worktree was made from, unless that is a bare repository. */
function mainCheckoutOf(files: Files, root: string): string | undefined {
  try {
    const gitFolder = resolve(root, (files.readText(join(root, ".git")) ?? "").replace("gitdir:", "").trim());
    const [, main] = /^(.*)[\\/]\.git[\\/]worktrees[\\/]/.exec(gitFolder) ?? [];
    const config = main && files.readText(join(main, ".git", "config"));
    return main && config !== undefined && !/^[ \t]*bare[ \t]*=[ \t]*true/m.test(config)
      ? files.realPath(main)
      : undefined;
  } catch {
    return undefined;
  }
}

/** The folders above a root, outermost first. */
export function ancestorsOf(files: Files, root: string): string[] {
  const above = (folder: string): string[] =>
    dirname(folder) === folder ? [] : [...above(dirname(folder)), dirname(folder)];
  const main = mainCheckoutOf(files, root);
  return above(root).filter((folder) => main === undefined || !isInside(main, folder));
}
