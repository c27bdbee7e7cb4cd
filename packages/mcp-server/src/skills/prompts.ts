// The skills that people can invoke, as prompts.
import type { Server } from "@modelcontextprotocol/server";
import { rethrowForClient } from "../errors.js";
import type { ServedSkills } from "../types.js";
import { refuseCursor } from "./cursors.js";

export function servePrompts(server: Server, skills: ServedSkills): void {
  server.setRequestHandler("prompts/list", async ({ params }) => {
    refuseCursor(params?.cursor);
    // Called for its side effect: it updates the session from the current rules, which decide which skills are
    // commands.
    await skills.tools();
    return {
      prompts: skills.commands().map(({ name, description, argumentHint }) => ({
        name,
        description,
        arguments: [{ name: "args", description: argumentHint }],
      })),
    };
  });
  server.setRequestHandler("prompts/get", async ({ params }, { mcpReq }) => {
    const { text } = await skills
      .activate(params.name, { args: params.arguments?.args, by: "user", signal: mcpReq.signal })
      .catch(rethrowForClient);
    return { messages: [{ role: "user", content: { type: "text", text } }] };
  });
}
