import {
  type CallContext,
  type Diagnostic,
  errorMessage,
  errorResult,
  type Tool,
  type ToolResult,
  type ToolSource,
} from "@saddlery/contracts";

/** One list of tools, and the way to call them. */
export interface Registry {
  list(): Promise<Tool[]>;
  call(name: string, input: unknown, context?: CallContext): Promise<ToolResult>;
  diagnostics(): Diagnostic[];
}

/** Joins sources into one list, and routes calls by name. */
export function createRegistry({ sources }: { sources: ToolSource[] }): Registry {
  const list = async (): Promise<Tool[]> =>
    (await Promise.all(sources.map((source) => source.tools()))).flat();
  return {
    list,
    diagnostics: () => sources.flatMap((source) => source.diagnostics?.() ?? []),
    async call(name, input, context) {
      const tool = (await list()).find((candidate) => candidate.name === name);
      return (
        tool?.call(input, context).catch((error) => errorResult(errorMessage(error))) ??
        errorResult(`There is no tool "${name}".`)
      );
    },
  };
}
