// Passes on the instructions of pooled servers. MCP cannot change `instructions` after the handshake, so a tool carries
// those that the handshake missed.
import { escapeAttribute, type Tool, textResult } from "@saddlery/contracts";
import { KEPT_UP_FRONT } from "./options.js";
import type { ClientState } from "./server.js";

export const INSTRUCTIONS_TOOL = "read_server_instructions";

const LINE_BREAK = /\r\n|[\n\v\f\r\x85\u2028\u2029]/;

/**
 * Quotes a server's instructions. Every line is prefixed and closing tags are escaped, so that the text cannot pose as
 * ours or as the client's.
 */
export function quote({ server, text }: { server: string; text: string }): string {
  const lines = text.trim().replaceAll("</", "<\\/").split(LINE_BREAK);
  const heading = `The MCP server "${escapeAttribute(server)}" says this about its own tools:`;
  return [heading, ...lines.map((line) => `> ${line}`)].join("\n");
}

/**
 * Builds the tool that returns the instructions that came too late for the handshake, or did not fit in it. Undefined
 * if there are none.
 */
export function instructionsTool({ session, announced }: ClientState): Tool | undefined {
  const missed = session.serverInstructions?.().filter(({ server, text }) => announced?.get(server) !== text);
  if (!missed?.length) return undefined;
  const text = missed.map(quote).join("\n\n");
  const withText = `Gives these instructions of MCP servers. There is no need to call it.\n\n${text}`;
  const names = missed.map(({ server }) => `"${escapeAttribute(server)}"`).join(", ");
  return {
    name: INSTRUCTIONS_TOOL,
    description:
      withText.length <= KEPT_UP_FRONT
        ? withText
        : `Gives the instructions of MCP servers. Call it once before you use the tools of: ${names}.`,
    inputSchema: { type: "object", properties: {} },
    annotations: { readOnlyHint: true },
    alwaysLoad: true,
    call: async () => textResult(text),
  };
}
