import { abortable, errorMessage, type Workspace } from "@saddlery/contracts";
import { currentWorkspace } from "@saddlery/workspace";
import { type FileSourceOptions, instructionFiles, presetOf } from "./file-source.js";
import { joined, type RenderOptions, renderInstructions, renderPrompt } from "./render.js";
import type { InstructionSource, LoadedInstructions, Prompt } from "./types.js";

/** What to assemble. */
export interface AssembleOptions
  extends Omit<FileSourceOptions, "workspace">,
    Omit<RenderOptions, "instructions"> {
  /** Default: this process's. */
  workspace?: Workspace;
  /** Least specific first. Default: `instructionFiles` with these same options. */
  sources?: InstructionSource[];
  signal?: AbortSignal;
}

/** A prompt for one conversation. */
export interface AssembledPrompt extends Prompt {
  /** The same prompt with another turn, without reading anything again. */
  withTurn(turn?: string): Prompt;
  /**
   * Call this before a tool reads or writes a path. It gives the instructions that apply there and have not
   * been given yet, to add to the conversation. Its `text` is empty if there are none.
   */
  onFileTouched(path: string): Promise<Prompt>;
}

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

function withFindings(prompt: Prompt, loaded: LoadedInstructions[]): Prompt {
  return {
    ...prompt,
    files: [...prompt.files, ...loaded.flatMap(({ skipped = [] }) => skipped)],
    diagnostics: [...loaded.flatMap(({ diagnostics = [] }) => diagnostics), ...prompt.diagnostics],
  };
}

/** Assembles invariants, the user's global rules, the repository's instructions and the turn into one prompt. */
export async function assemblePrompt(options: AssembleOptions = {}): Promise<AssembledPrompt> {
  const located = { ...options, workspace: options.workspace ?? currentWorkspace() };
  const { sources = [instructionFiles(located)], maxBytes = presetOf(located).maxBytes, signal } = options;
  const loaded = await abortable(
    gather(sources.map((source) => ({ name: source.name, load: () => source.load({ signal }) }))),
    signal,
  );
  const instructions = loaded.flatMap((result) => result.instructions);
  const withTurn = (turn?: string): Prompt =>
    withFindings(renderPrompt({ ...options, maxBytes, instructions, turn }), loaded);
  return {
    ...withTurn(options.turn),
    withTurn,
    async onFileTouched(path) {
      const found = await gather(
        loaded.map((result, index) => ({
          name: sources[index]?.name ?? "",
          load: () => result.forPath?.(path),
        })),
      );
      const addition = renderInstructions({
        ...options,
        maxBytes,
        instructions: found.flatMap((result) => result.instructions),
      });
      return withFindings({ ...addition, text: joined(addition.sections) }, found);
    },
  };
}
