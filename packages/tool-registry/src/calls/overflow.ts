import { errorResult, modelContent, type Tool, type ToolResult } from "@saddlery/contracts";
import { estimateTokens } from "@saddlery/contracts/tokens";
import { defineTool } from "../define-tool.js";
import { READ_RESULT } from "../listing/tool-list.js";
import type { RegistryState } from "../types.js";

/** The oldest results are forgotten once all together pass this. */
const MAX_KEPT_CHARACTERS = 128 * 1024 * 1024;
const MAX_SAVED_CHARACTERS = 16 * 1024 * 1024;
const MARKER_TOKENS = 85;
/** Also limits a result by length, since the token estimate is too low for text without spaces. */
const MAX_CHARACTERS_A_TOKEN = 4;

/** Cuts long results, and keeps their text for `read_result`. */
export interface Overflow {
  cap(result: ToolResult): ToolResult;
  /** `read_result`. Most sessions never need it, so it is made on first use. */
  tool(): Tool;
  hasCut(): boolean;
  /** The newest results that fit in a saved state, oldest first. */
  save(): RegistryState["results"];
  keep(id: string, text: string): void;
}

/**
 * `isAlwaysListed` says that the model has `read_result` from the start. Otherwise it joins the list at the first
 * cut, which a host that lists its tools only once will miss.
 */
export function createOverflow(maxTokens: number, isAlwaysListed: boolean, onFirstCut: () => void): Overflow {
  const fallback = isAlwaysListed ? "" : ` If you have no ${READ_RESULT}, ask for a smaller part.`;
  const kept = new Map<string, string>();
  let reader: Tool | undefined;

  function page(id: string, text: string, offset: number): string {
    const room = Math.max(1, maxTokens - MARKER_TOKENS);
    let piece = text.slice(offset, offset + room * MAX_CHARACTERS_A_TOKEN);
    for (
      let tokens = estimateTokens(piece);
      tokens > room && piece.length > 2;
      tokens = estimateTokens(piece)
    ) {
      piece = piece.slice(0, Math.max(2, Math.floor((piece.length * room) / tokens) - 1));
    }
    const end = offset + piece.replace(/[\ud800-\udbff]$/, "").length;
    if (end >= text.length) return piece;
    return `${text.slice(offset, end)}\n[Cut at character ${end} of ${text.length}.${fallback} For more, call ${READ_RESULT} with {"id":"${id}","offset":${end}}.]`;
  }

  const createReader = (): Tool =>
    defineTool({
      name: READ_RESULT,
      description: "Reads on in a tool result that was cut.",
      inputSchema: {
        type: "object",
        properties: { id: { type: "string" }, offset: { type: "integer", minimum: 0 } },
        required: ["id", "offset"],
      },
      annotations: { readOnlyHint: true },
      call({ id, offset }) {
        const text = kept.get(id);
        return text === undefined
          ? errorResult(`The result "${id}" is not kept. Run its tool again.`)
          : page(id, text, offset);
      },
    });

  function keep(id: string, text: string): void {
    let size = [...kept.values()].reduce((sum, { length }) => sum + length, text.length);
    for (const [old, { length }] of kept) {
      if (size <= MAX_KEPT_CHARACTERS) break;
      kept.delete(old);
      size -= length;
    }
    const isFirst = kept.size === 0;
    kept.set(id, text);
    if (isFirst) onFirstCut();
  }

  function save(): RegistryState["results"] {
    const results: RegistryState["results"] = [];
    let room = MAX_SAVED_CHARACTERS;
    for (const [id, text] of [...kept].reverse()) {
      if (text.length > room) continue;
      room -= text.length;
      results.push({ id, text });
    }
    return results.reverse();
  }

  return {
    keep,
    save,
    tool() {
      reader ??= createReader();
      return reader;
    },
    hasCut: () => kept.size > 0,
    cap(result) {
      const [only] = result.content;
      const isPlainlyShort =
        result.content.length === 1 && only?.type === "text" && only.text.length <= maxTokens / 2;
      if (isPlainlyShort && result.structuredContent === undefined) return result;
      const parts = modelContent(result);
      const text = parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
      if (
        text.length <= maxTokens / 2 ||
        (text.length <= maxTokens * MAX_CHARACTERS_A_TOKEN && estimateTokens(text) <= maxTokens)
      )
        return result;

      // The id is random, so that it cannot be guessed, or collide with one from another registry or process.
      const id = `r${crypto.randomUUID().replaceAll("-", "").slice(-15)}`;
      keep(id, text);
      return {
        content: [{ type: "text", text: page(id, text, 0) }, ...parts.filter(({ type }) => type === "image")],
        ...(result.isError && { isError: true }),
        ...(result.foundTools && { foundTools: result.foundTools }),
      };
    },
  };
}
