import { join } from "node:path";
import { errorMessage } from "@saddlery/contracts";
import { type Approval, expandPath, type Files, isInside, openTrustStore } from "@saddlery/workspace";
import { failureAt } from "../walk.js";
import { readSkillDirs } from "./a3s-config.js";
import type { Convention, Location, Places } from "./convention.js";

/** What a user must approve before a project's own files may name a skill folder outside it. */
export function skillFolderApproval(path: string, files: Files): Approval {
  return { id: `skill-folder:${path}`, content: files.realPath(path) };
}

function dirsIn(file: string, { workspace, files, root, report }: Places): string[] {
  try {
    return readSkillDirs(files.readText(file) ?? "", workspace.env).map((dir) =>
      expandPath(dir, workspace, root),
    );
  } catch (error) {
    report({
      code: "config-invalid",
      severity: "error",
      path: file,
      message: `Cannot read skill_dirs: ${errorMessage(error)}`,
    });
    return [];
  }
}

/** The folders outside the project that its `.a3s/config.acl` names. */
export function outsideFolders(places: Places): string[] {
  return dirsIn(join(places.root, ".a3s", "config.acl"), places).filter(
    (dir) => !isInside(places.root, places.files.realPath(dir)),
  );
}

function isResolvable(path: string, { files, report }: Places): boolean {
  try {
    files.realPath(path);
    return true;
  } catch (error) {
    report(failureAt(path, error));
    return false;
  }
}

async function configured(places: Places): Promise<Location[]> {
  const { root, home, workspace, files, options, report } = places;
  // Whoever names it, a folder in the project holds what the project's authors wrote.
  const located = (path: string): Location => ({
    path,
    scope: isInside(root, path) && root !== files.realPath(home) ? "project" : "user",
  });
  if (options.configFile) return dirsIn(expandPath(options.configFile, workspace), places).map(located);
  const locations = dirsIn(join(home, ".a3s", "config.acl"), places).map(located);
  const projectFile = join(root, ".a3s", "config.acl");
  for (const path of root === files.realPath(home) ? [] : dirsIn(projectFile, places)) {
    if (!isResolvable(path, places)) continue;
    if (isInside(root, files.realPath(path))) locations.push({ path, scope: "project" });
    else if (await openTrustStore(workspace).isApproved(skillFolderApproval(path, files)))
      locations.push({ path, scope: "host" });
    else
      report({
        code: "needs-approval",
        severity: "warning",
        path: projectFile,
        message: `${path} is outside the project. Run "saddlery trust" to load skills from it.`,
      });
  }
  return locations;
}

/** In A3S a later folder replaces an earlier one, so its order is reversed here. */
export const a3s: Convention = {
  reading: { flat: true, confined: true, laterWins: true, owner: "a3s" },
  locations: async (places) =>
    [
      ...(await configured(places)),
      ...(places.options.agentSkillDirs ?? []).map(
        (dir): Location => ({ scope: "host", path: expandPath(dir, places.workspace) }),
      ),
    ].reverse(),
};
