import { isUtf8 } from "node:buffer";
import { type CallToolResult, Server } from "@modelcontextprotocol/server";
import { SaddleryError } from "@saddlery/contracts";
import type { Session } from "@saddlery/host";
import { type Catalog, fillSkillFolder } from "@saddlery/skills-core";

import manifest from "../package.json" with { type: "json" };

const SKILLS_A_PAGE = 100;
const BY_MODEL = { by: "model" } as const;

const uriOf = (skill: string, file: string): string =>
  `skill://${[skill, ...file.split("/")].map(encodeURIComponent).join("/")}`;

/** A session as an MCP server: its tools, its skills' files as resources, and its commands as prompts. */
export function createMcpServer(session: Session, catalog: Catalog): Server {
  const changing = { listChanged: true };
  const server = new Server(
    { name: "saddlery", version: manifest.version },
    { capabilities: { tools: changing, resources: changing, prompts: changing } },
  );
  /** A client's model reads resources without being asked, so it gets only skills that its tool would load unasked. */
  async function requireReadable(name: string): Promise<void> {
    const [tool] = await session.skills.tools();
    const { decision, reason } = await session.registry.check(tool?.name ?? "skill", { name });
    if (decision !== "allow")
      throw new SaddleryError("skill-forbidden", `The skill "${name}" is not allowed: ${reason}.`);
  }
  async function resourcesOf(name: string): Promise<{ uri: string; name: string }[]> {
    let files: string[] = [];
    try {
      await requireReadable(name);
      files = await session.skills.files(name, BY_MODEL);
    } catch (error) {
      if (error instanceof SaddleryError && error.code === "skill-forbidden") return [];
    }
    return ["SKILL.md", ...files].map((file) => ({ uri: uriOf(name, file), name: `${name}/${file}` }));
  }

  server.setRequestHandler("tools/list", async () => ({
    tools: (await session.tools()).map(({ name, description, inputSchema, annotations }) => ({
      name,
      description,
      annotations,
      inputSchema: { ...inputSchema, type: "object" as const },
    })),
  }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const progressToken = mcpReq._meta?.progressToken;
    const result = await session.tool(params.name, params.arguments, {
      signal: mcpReq.signal,
      onProgress: (progress) =>
        progressToken !== undefined &&
        mcpReq
          .notify({ method: "notifications/progress", params: { ...progress, progressToken } })
          .catch(() => {}),
    });
    return result as CallToolResult;
  });

  server.setRequestHandler("prompts/list", async () => {
    // This brings the session up to date with the rules, which decide what is a command.
    await session.skills.tools();
    return {
      prompts: session.skills.commands().map(({ name, description, argumentHint }) => ({
        name,
        description,
        arguments: [{ name: "args", description: argumentHint }],
      })),
    };
  });
  server.setRequestHandler("prompts/get", async ({ params }, { mcpReq }) => {
    const { text } = await session.skills.activate(params.name, {
      args: params.arguments?.args,
      by: "user",
      signal: mcpReq.signal,
    });
    return { messages: [{ role: "user", content: { type: "text", text } }] };
  });

  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler("resources/list", async ({ params }) => {
    const end = (Number(params?.cursor) || 0) + SKILLS_A_PAGE;
    const all = session.skillNames();
    const lists = all.slice(end - SKILLS_A_PAGE, end).map(resourcesOf);
    return {
      resources: (await Promise.all(lists)).flat(),
      nextCursor: end < all.length ? String(end) : undefined,
    };
  });
  server.setRequestHandler("resources/read", async ({ params: { uri } }, { mcpReq }) => {
    const [name = "", ...steps] = uri.replace("skill://", "").split("/").map(decodeURIComponent);
    const file = steps.join("/");
    await requireReadable(name);
    const { body, readFile } = session.skills;
    const options = { ...BY_MODEL, signal: mcpReq.signal };
    const skill = catalog.get(name) ?? { name };
    const bytes = Buffer.from(
      file === "SKILL.md"
        ? fillSkillFolder(skill, await body(name, options))
        : await readFile(name, file, options),
    );
    return {
      contents: [isUtf8(bytes) ? { uri, text: bytes.toString() } : { uri, blob: bytes.toString("base64") }],
    };
  });
  return server;
}
