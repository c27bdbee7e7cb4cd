// A Mastra workspace's tools resolve relative paths against its `basePath`. A resumed call does not receive its
// workspace, so each step records that folder in the request context, which Mastra saves with the run.
import { isRecord } from "@saddlery/contracts";
import { resolveFrom } from "../paths.js";

interface RequestContext {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
}

/** What is needed of a step to find its workspace. */
export interface InWorkspace {
  requestContext?: RequestContext;
  agent?: { getWorkspace(options: object): Promise<{ filesystem?: { basePath?: unknown } } | undefined> };
}

export interface WorkspacePaths {
  noteStep(step: InWorkspace): Promise<void>;
  /** Takes what Mastra passes to a tool's `execute` or to its approval check. */
  noteCall(context: unknown): void;
  resolvePath(path: string, toolName: string): string[];
}

const KEY = "saddlery.basePath";
const GLOB = /[*?[{]/;

/**
 * Returns the folder before a glob's first wildcard. The search tool accepts a glob as its path, which may match
 * anything below that folder.
 */
function folderOfGlob(glob: string): string {
  const fixed = glob.slice(0, glob.search(GLOB));
  return fixed.slice(0, fixed.lastIndexOf("/") + 1) || ".";
}

export function createWorkspacePaths(): WorkspacePaths {
  let basePath: unknown;
  return {
    async noteStep({ agent, requestContext }) {
      const workspace = await agent?.getWorkspace({ requestContext });
      basePath = workspace?.filesystem?.basePath;
      if (typeof basePath === "string") requestContext?.set(KEY, basePath);
    },
    noteCall(context) {
      const values = isRecord(context) ? context.requestContext : undefined;
      // An approval check gets the context as a plain object.
      if (isRecord(values)) basePath ??= typeof values.get === "function" ? values.get(KEY) : values[KEY];
    },
    resolvePath(path, toolName) {
      if (!toolName.startsWith("mastra_workspace_")) return [path];
      const paths = toolName.endsWith("_grep") && GLOB.test(path) ? [path, folderOfGlob(path)] : [path];
      return paths.map((item) => (typeof basePath === "string" ? resolveFrom(basePath, item) : item));
    },
  };
}
