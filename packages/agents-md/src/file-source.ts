import type { ClientProfile } from "@saddlery/clients";
import type { Workspace } from "@saddlery/contracts";
import { createQueue } from "@saddlery/contracts/internal";
import { readFiles } from "@saddlery/workspace";
import type { PromptCache } from "./cache.js";
import { withinLimit } from "./rendering/budget.js";
import { nameOf, type PresetName, presetOf } from "./settings/presets.js";
import { describe } from "./settings/stated.js";
import { begin, type Conversation, type StepOptions, touch } from "./steps.js";
import type { InstructionSource, LoadedInstructions } from "./types.js";

/** Which files are read. */
export interface FileSourceOptions {
  workspace: Workspace;
  /**
   * Which client's conventions to follow: `all` (the default), any name of a known client, or a profile of your own.
   */
  preset?: PresetName | (string & {}) | ClientProfile;
  /** Set to false to skip the project's files, for a host that asks before it trusts a project. */
  project?: boolean;
  /** Also read the folders above the project's root. Default: if the client does. */
  ancestors?: boolean;
  /** Whether a project's file may import or link to this real path outside the project. Default: no. */
  allowOutside?(path: string): boolean | Promise<boolean>;
  /** The prompt's budget. If it is set, it replaces a client's own default limit on a project's files. */
  maxBytes?: number;
  /** The maximum size of one instruction file. Default: 4 MiB. */
  maxFileBytes?: number;
  /** The maximum depth of nested imports. Default: the preset's, which is 5 under `all`. */
  maxImportDepth?: number;
  /** How many different `@words` are looked up in one conversation. Default: 10,000. */
  maxImports?: number;
  /** The folder that holds `etc`, where an administrator's files are. Default: the top of the file system. */
  systemRoot?: string;
  /** From `createPromptCache()`, for a host with many conversations. */
  cache?: PromptCache;
}

/** Asks the host once about each path, however often a step runs. */
function askingOnce(allowOutside: FileSourceOptions["allowOutside"]): FileSourceOptions["allowOutside"] {
  const answers = new Map<string, boolean | Promise<boolean>>();
  return (path) => {
    const answer = answers.get(path) ?? allowOutside?.(path) ?? false;
    answers.set(path, answer);
    return answer;
  };
}

/**
 * Lets conversations that began with the same files share one copy of their state. That is safe because no step
 * changes an earlier one's results.
 */
function sharing(conversation: Conversation, cache: PromptCache | undefined): Conversation {
  if (!cache) return conversation;
  const { collected, progress, plan } = conversation;
  const { offered, firstPaths, texts, importsLookedUp } = progress;
  const key = ["read", collected, [...offered], [...firstPaths], [...texts.values()], importsLookedUp];
  const lists = { project: plan.project, nested: plan.nested, supplements: plan.supplements };
  return {
    ...conversation,
    ...cache.remember(key, () => ({ collected, progress })),
    plan: { ...plan, ...cache.remember(["lists", lists], () => lists) },
  };
}

/** What a conversation starts with, within the client's own limit on a project's files. */
function startOf({ plan, collected }: Conversation, hostsBudget: number | undefined): LoadedInstructions {
  const stated = plan.choices.maxProjectBytes;
  const byDefault = hostsBudget === undefined ? plan.preset.instructions.maxProjectBytes : undefined;
  const bytes = stated?.value ?? byDefault;
  if (bytes === undefined) return collected;
  const source = stated ? describe(stated) : `the default of ${nameOf(plan.preset)}, which maxBytes replaces`;
  return { ...collected, ...withinLimit(collected.instructions, bytes, source) };
}

/**
 * Creates the source that reads a workspace's instruction files. It looks only for known names, so a project's size
 * does not matter.
 */
export function instructionFiles(options: FileSourceOptions): InstructionSource {
  const { workspace, project = true, ancestors, systemRoot, maxFileBytes, maxImports } = options;
  const preset = presetOf(options.preset);
  const own = preset.instructions.imports;
  const imports = { ...own, depth: options.maxImportDepth ?? own?.depth ?? 0 };

  function step(
    work: (options: StepOptions) => Promise<Conversation>,
    signal?: AbortSignal,
  ): Promise<Conversation> {
    const allowOutside = askingOnce(options.allowOutside);
    const shared = {
      preset,
      project,
      ancestors,
      systemRoot,
      imports,
      maxFileBytes,
      maxImports,
      allowOutside,
    };
    return readFiles(workspace, (files) => work({ ...shared, files }), { signal });
  }

  async function load({ signal }: { signal?: AbortSignal } = {}): Promise<LoadedInstructions> {
    let conversation = sharing(await step(begin, signal), options.cache);
    const queue = createQueue();
    const forPath = (path: string): Promise<LoadedInstructions> =>
      queue.run(async () => {
        conversation = await step((shared) => touch(shared, conversation, path));
        return conversation.collected;
      });

    return { ...startOf(conversation, options.maxBytes), forPath };
  }

  return { name: "files", load };
}
