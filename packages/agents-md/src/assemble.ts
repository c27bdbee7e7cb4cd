import { abortable, errorMessage, includesText, type Workspace } from "@saddlery/contracts";
import { currentWorkspace } from "@saddlery/workspace";
import { type FileSourceOptions, instructionFiles } from "./file-source.js";
import { checkState, followNested } from "./nested.js";
import { joined, layOut, type RenderOptions, renderInstructions } from "./rendering/render.js";
import { concatenated, renderTogether, type SharedBudget } from "./rendering/shared-budget.js";
import type { Instruction, InstructionSource, LoadedInstructions, Prompt, PromptState } from "./types.js";

/** What to assemble. */
export interface AssembleOptions
  extends Omit<FileSourceOptions, "workspace" | "maxBytes">,
    Omit<RenderOptions, "instructions"> {
  /** The folders and environment to read from. Default: this process's. */
  workspace?: Workspace;
  /** Where instructions come from, least specific first. Default: `instructionFiles` with these same options. */
  sources?: InstructionSource[];
  /** Extra sources that come before `sources`, and so are the least specific. A plugin's rules are passed here. */
  baseSources?: InstructionSource[];
  /** The result of an earlier `saveState()`, to resume that conversation. */
  state?: PromptState;
  signal?: AbortSignal;
}

/** A prompt for one conversation. */
export interface AssembledPrompt extends Prompt {
  /** The same prompt with another turn, without reading anything again. */
  withTurn(turn?: string): Prompt;
  /** The same prompt with a host's own instructions, each after the files of its layer, all under one budget. */
  withInstructions(instructions: readonly Instruction[], budget?: SharedBudget): Prompt;
  /**
   * Call this before a tool reads or writes a path. It gives the instructions that apply there and have not
   * been given yet, to add to the conversation. Its `text` is empty if there are none.
   */
  onFileTouched(path: string): Promise<Prompt>;
  /**
   * Returns all the instructions for the paths touched so far, to add again after the history was compacted. If you
   * pass `messages`, additions that they still contain are left out.
   */
  reinject(options?: { messages?: readonly unknown[] }): Prompt;
  saveState(): PromptState;
}

/** Loads the sources' instructions. If one source fails, the others still load. */
async function gather(
  loads: { name: string; load(): Promise<LoadedInstructions> | undefined }[],
): Promise<LoadedInstructions[]> {
  const settle = async ({ name, load }: (typeof loads)[number]): Promise<LoadedInstructions> => {
    try {
      return (await load()) ?? { instructions: [] };
    } catch (error) {
      return {
        instructions: [],
        diagnostics: [
          {
            code: "source-failed",
            severity: "error",
            message: `The source "${name}" gave no instructions: ${errorMessage(error)}`,
          },
        ],
      };
    }
  };
  return Promise.all(loads.map(settle));
}

const merged = (loaded: LoadedInstructions[]): LoadedInstructions => ({
  instructions: loaded.flatMap(({ instructions }) => instructions),
  skipped: loaded.flatMap(({ skipped = [] }) => skipped),
  diagnostics: loaded.flatMap(({ diagnostics = [] }) => diagnostics),
});

function withFindings(prompt: Prompt, { skipped = [], diagnostics = [] }: LoadedInstructions): Prompt {
  return {
    ...prompt,
    files: [...prompt.files, ...skipped],
    diagnostics: [...diagnostics, ...prompt.diagnostics],
  };
}

/** Assembles invariants, the user's global rules, the repository's instructions and the turn into one prompt. */
export async function assemblePrompt(options: AssembleOptions = {}): Promise<AssembledPrompt> {
  const located = { ...options, workspace: options.workspace ?? currentWorkspace() };
  const { baseSources = [], state, signal } = options;
  const sources = [...baseSources, ...(options.sources ?? [instructionFiles(located)])];
  if (state !== undefined) checkState(state);
  const loaded = await abortable(
    gather(sources.map((source) => ({ name: source.name, load: () => source.load({ signal }) }))),
    signal,
  );
  const maxBytes = options.maxBytes ?? loaded.find((result) => result.maxBytes !== undefined)?.maxBytes;
  const findFor = async (path: string): Promise<LoadedInstructions> => {
    const loads = loaded.map((result, index) => ({
      name: sources[index]?.name ?? "",
      load: () => result.forPath?.(path),
    }));
    return merged(await gather(loads));
  };
  const nested = await abortable(followNested(findFor, state), signal);

  const atStart = merged([...loaded, { instructions: [], diagnostics: nested.diagnostics }]);
  const { invariants, turn, precedence, cache } = options;
  const render = (): { rendered: Omit<Prompt, "text">; first: Prompt } => {
    const rendered = renderInstructions({ ...options, maxBytes, instructions: atStart.instructions });
    return { rendered, first: withFindings(layOut(options, rendered), atStart) };
  };
  const key = ["rendered", atStart, invariants, turn, precedence, String(maxBytes)];
  const { rendered, first } = cache ? cache.remember(key, render) : render();
  const withTurn = (turn?: string): Prompt => withFindings(layOut({ ...options, turn }, rendered), atStart);
  function addition(found: LoadedInstructions): Prompt {
    const added = renderInstructions({ ...options, maxBytes, instructions: found.instructions });
    return withFindings({ ...added, text: joined(added.sections) }, found);
  }

  return {
    ...first,
    withTurn,
    withInstructions(own, budget) {
      const all = renderTogether({ ...options, instructions: atStart.instructions }, rendered, own, budget);
      return withFindings(layOut(options, all), atStart);
    },
    onFileTouched: async (path) => addition(await nested.forPath(path)),
    reinject({ messages = [] } = {}) {
      // Render each addition separately, as when it was first given, so that each has its own byte budget.
      const additions = nested.recall().map((instructions) => addition({ instructions }));
      const isLacking = ({ text }: { text: string }): boolean => !includesText(messages, text);
      const all = concatenated(
        additions.filter(({ sections }) => sections.length === 0 || sections.some(isLacking)),
      );
      return { ...all, text: joined(all.sections) };
    },
    saveState: nested.saveState,
  };
}
