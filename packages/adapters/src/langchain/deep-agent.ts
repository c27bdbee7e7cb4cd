import { isAbsolute, join } from "node:path";
import { isRecord } from "@saddlery/contracts";
import {
  type BuiltInTools,
  createBridge,
  type HarnessOptions,
  type HarnessSource,
} from "@saddlery/contracts/harness";

interface Subagent {
  name: string;
  middleware?: readonly unknown[];
  mode?: string;
}

/** The parameters of `createDeepAgent` that are merged with ours. */
interface Merged {
  middleware?: readonly { name: string }[];
  subagents?: readonly Subagent[];
  skills?: unknown;
  backend?: unknown;
}

/** Keeps TypeScript from widening the decisions to strings. */
interface Reviews {
  interruptOn?: Record<string, boolean | { allowedDecisions: ("approve" | "edit" | "reject" | "respond")[] }>;
}

const ALIASES: Record<string, string> = {
  read_file: "Read",
  write_file: "Write",
  edit_file: "Edit",
  delete: "Edit",
  execute: "Bash",
};

/**
 * The names of the middleware that deepagents gives every sub-agent. A user's middleware with one of these names
 * replaces the default in the general-purpose sub-agent.
 */
const REPLACEABLE = [
  "FilesystemMiddleware",
  "SummarizationMiddleware",
  "patchToolCallsMiddleware",
  "SkillsMiddleware",
  "UnsupportedContentMiddleware",
];

/**
 * How a backend resolves a tool's path. A local backend resolves relative paths from its root folder, and in
 * virtual mode absolute ones too. For any other backend we cannot tell, so the policy checks the path both ways.
 */
function pathsOf(backend: unknown): BuiltInTools["resolvePath"] {
  if (!isRecord(backend) || typeof backend.cwd !== "string") return (path) => [path, join(".", path)];
  const { cwd, virtualMode } = backend;
  return (path) => (virtualMode || !isAbsolute(path) ? join(cwd, path) : path);
}

/** A compiled or remote sub-agent takes no middleware. */
const takesMiddleware = (subagent: Subagent): boolean => !("runnable" in subagent || "graphId" in subagent);

/**
 * Adds a session to the parameters of `createDeepAgent`, as `saddleryMiddleware` does for a plain agent. Its
 * sub-agents get the same tools and policy, so that none of them is a way round a rule.
 */
export async function withSaddlery<Params extends object & Reviews>(
  source: HarnessSource,
  params: Params,
  options: HarnessOptions = {},
): Promise<Params> {
  // Import these lazily: the file system driver shares this entry point, and needs neither.
  const [{ GENERAL_PURPOSE_SUBAGENT }, { middlewareOf }] = await Promise.all([
    import("deepagents"),
    import("./hooks.js"),
  ]);
  const { middleware = [], subagents = [], skills, backend }: Merged & Reviews = params;
  const bridge = createBridge(source, options, { aliases: ALIASES, resolvePath: pathsOf(backend) });
  const ofSubagents = middlewareOf(bridge, { ...options, bySubagent: true });
  // Define the general-purpose sub-agent here. Otherwise deepagents would add it without our middleware.
  const generalPurpose = subagents.some(({ name }) => name === GENERAL_PURPOSE_SUBAGENT.name)
    ? []
    : [
        {
          ...GENERAL_PURPOSE_SUBAGENT,
          skills,
          middleware: middleware.filter(({ name }) => REPLACEABLE.includes(name)),
        },
      ];
  return {
    ...params,
    middleware: [...middleware, middlewareOf(bridge, options)],
    subagents: [...generalPurpose, ...subagents].map((subagent: Subagent) =>
      takesMiddleware(subagent)
        ? { ...subagent, middleware: [...(subagent.middleware ?? []), ofSubagents] }
        : subagent,
    ),
  };
}
