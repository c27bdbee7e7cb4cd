// Keeps pi's registered and active tools in step with the registry.
import type { CallContext, Tool, ToolResult } from "@saddlery/contracts";
import { type Bridge, contentText, unflaggedContent } from "@saddlery/contracts/harness";
import type { Pi } from "./types.js";

export interface PiTools {
  /** Whether we registered this tool. */
  has(name: string): boolean;
  update(): Promise<void>;
}

/**
 * Converts a result for pi. An error is also marked in the text, since pi flags it only if the API has a flag. If the
 * model takes no images, pi itself replaces them with a note.
 */
function piResult(result: ToolResult, images: boolean | undefined): object {
  const parts = unflaggedContent(result);
  const content = images === false ? [{ type: "text", text: contentText(parts) }] : parts;
  return { content, details: {}, isError: result.isError };
}

/** `contextOf` tells what is known about a call that is about to run. */
export function createPiTools(
  pi: Pi,
  bridge: Bridge,
  {
    images,
    contextOf,
  }: { images?: boolean; contextOf(callId: string): CallContext & { approved?: boolean } },
): PiTools {
  const registered = new Map<string, Tool>();
  let listed: Tool[] = [];

  function register(tool: Tool): void {
    const { name, title, description, inputSchema, annotations } = tool;
    const known = registered.get(name);
    if (known?.description === description && known.inputSchema === inputSchema) return;
    registered.set(name, tool);
    pi.registerTool({
      name,
      label: title ?? name,
      description,
      annotations,
      parameters: inputSchema,
      async execute(
        callId: string,
        input: unknown,
        signal: AbortSignal | undefined,
        onUpdate?: (update: object) => void,
      ) {
        const result = await bridge.call(name, input, {
          ...contextOf(callId),
          callId,
          signal,
          onProgress: ({ message }) =>
            message && onUpdate?.({ content: [{ type: "text", text: message }], details: {} }),
        });
        // Ignore a failed update: the call has already run, and its result must not be lost.
        if (bridge.hasChanged()) await update().catch(() => {});
        return piResult(result, images);
      },
    });
  }

  async function update(): Promise<void> {
    const ownNames = pi.getAllTools().flatMap(({ name }) => (registered.has(name) ? [] : name));
    const current = await bridge.tools(ownNames);
    if (current === listed) return;
    const active = pi.getActiveTools();
    // A tool that was listed and is not active has been switched off by the user.
    const switchedOff = listed.map(({ name }) => name).filter((name) => !active.includes(name));
    listed = current;
    for (const tool of current) register(tool);
    const ours = current.map(({ name }) => name).filter((name) => !switchedOff.includes(name));
    pi.setActiveTools([...active.filter((name) => !registered.has(name)), ...ours]);
  }

  return { has: (name) => registered.has(name), update };
}
