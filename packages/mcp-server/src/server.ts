// Puts a session's tools, prompts and resources on one of the SDK's servers.
import { Server } from "@modelcontextprotocol/server";
import { callSafely, SaddleryError } from "@saddlery/contracts";
import manifest from "../package.json" with { type: "json" };
import { type Approvals, createApprovals } from "./approvals/approvals.js";
import { instructionsOf } from "./instructions.js";
import { servePrompts } from "./skills/prompts.js";
import { serveResources } from "./skills/resources.js";
import { SKILLS_EXTENSION, serveSkillsExtension } from "./skills/skills-extension.js";
import { serveTools } from "./tools.js";
import type { ServedSession, ServeOptions } from "./types.js";

/** All that is kept for one client. Over HTTP it outlives many of the SDK's servers. */
export interface ClientState {
  session: ServedSession;
  options: ServeOptions;
  approvals: Approvals;
  /** By server, the instructions that the client got in its handshake. */
  announced?: ReadonlyMap<string, string>;
}

/** The lists that a client can be told have changed. */
export type List = "tools" | "prompts" | "resources";

export function createClientState(
  session: ServedSession,
  options: ServeOptions,
  approvals: Approvals = createApprovals(),
): ClientState {
  if (typeof session?.registry?.list !== "function")
    throw new SaddleryError("usage", "A session to serve needs a registry, as in { registry }.");
  // Require approval for remote skills, since a client can run code with its own tools, which our registry never sees.
  session.skills?.askBeforeRemoteSkills?.();
  return { session, options, approvals };
}

/** Creates an SDK server for a client. `instructions` are built only if the server will answer a handshake. */
export async function createServer(client: ClientState, forHandshake: boolean): Promise<Server> {
  const { session, options } = client;
  const { serverInfo = { name: "saddlery", version: manifest.version }, skillsExtension = true } = options;
  const instructions = forHandshake ? await instructionsOf(session, options) : undefined;
  client.announced ??= instructions?.announced;
  const changing = { listChanged: true };
  const forSkills = {
    prompts: changing,
    resources: changing,
    ...(skillsExtension && { extensions: SKILLS_EXTENSION }),
  };
  const server = new Server(serverInfo, {
    capabilities: { tools: changing, ...(session.skills && forSkills) },
    instructions: instructions?.text,
  });
  serveTools(server, client);
  if (session.skills) {
    servePrompts(server, session.skills);
    const context = { skills: session.skills, registry: session.registry, options };
    serveResources(server, context);
    if (skillsExtension) serveSkillsExtension(server, context);
  }
  return server;
}

/** Calls `onChange` whenever one of the session's lists changes. Returns a function that unsubscribes. */
export function followLists({ registry, skills }: ServedSession, onChange: (list: List) => void): () => void {
  const stopTools = registry.subscribe?.(() => onChange("tools"));
  const stopSkills = skills?.subscribe(() => {
    onChange("prompts");
    onChange("resources");
  });
  return () => {
    stopTools?.();
    stopSkills?.();
  };
}

export function sendListChanged(server: Server, list: List): void {
  // This fails only when the client has gone.
  server.notification({ method: `notifications/${list}/list_changed` }).catch(() => {});
}

export function reportError({ onError }: ServeOptions, error: unknown): void {
  callSafely(() => onError?.(error));
}
