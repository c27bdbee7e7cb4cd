import { isUtf8 } from "node:buffer";
import { type CallToolResult, Server } from "@modelcontextprotocol/server";
import type { Session } from "@saddlery/host";
import type { Catalog, CatalogSkill } from "@saddlery/skills-core";

import manifest from "../package.json" with { type: "json" };

const SKILLS_A_PAGE = 100;

const uriOf = (skill: string, file: string): string =>
  `skill://${[skill, ...file.split("/")].map(encodeURIComponent).join("/")}`;

/** A session as an MCP server: its tools, its skills' files as resources, and its commands as prompts. */
export function createMcpServer(session: Session, catalog: Catalog): Server {
  const changing = { listChanged: true };
  const server = new Server(
    { name: "saddlery", version: manifest.version },
    { capabilities: { tools: changing, resources: changing, prompts: changing } },
  );
  const readable = (): CatalogSkill[] =>
    session
      .skillNames()
      .flatMap((name) => catalog.get(name) ?? [])
      .filter((skill) => !skill.disableModelInvocation);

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

  server.setRequestHandler("prompts/list", () => ({
    prompts: session.skills.commands().map(({ name, description, argumentHint }) => ({
      name,
      description,
      arguments: [{ name: "args", description: argumentHint }],
    })),
  }));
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
    const all = readable();
    const lists = all.slice(end - SKILLS_A_PAGE, end).map(async ({ name, files }) =>
      ["SKILL.md", ...((await files?.()) ?? [])].map((file) => ({
        uri: uriOf(name, file),
        name: `${name}/${file}`,
      })),
    );
    return {
      resources: (await Promise.all(lists)).flat(),
      nextCursor: end < all.length ? String(end) : undefined,
    };
  });
  server.setRequestHandler("resources/read", async ({ params: { uri } }) => {
    const [name, ...steps] = uri.replace("skill://", "").split("/").map(decodeURIComponent);
    const skill = readable().find((item) => item.name === name);
    if (!skill) throw new Error(`There is no skill at ${uri}.`);
    const file = steps.join("/");
    const bytes = Buffer.from(
      file === "SKILL.md" ? await skill.body() : await session.skills.readFile(skill.name, file),
    );
    return {
      contents: [isUtf8(bytes) ? { uri, text: bytes.toString() } : { uri, blob: bytes.toString("base64") }],
    };
  });
  return server;
}
