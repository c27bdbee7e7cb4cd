// A report is computed from a trial conversation, built by the same code as a real session, so that the report cannot
// disagree with what a session gets.
import type { Prompt } from "@saddlery/agents-md";
import { abortable, type Diagnostic, errorMessage, SaddleryError, type Tool } from "@saddlery/contracts";
import type { ServerStatus } from "@saddlery/mcp-client-pool";
import type { LoadedSettings } from "@saddlery/workspace";
import {
  type Conversation,
  closeConversation,
  makeParts,
  noteDiagnostics,
} from "../sessions/conversation.js";
import { planSession } from "../sessions/plan.js";
import { systemPromptOf } from "../sessions/prompt.js";
import { openSession } from "../sessions/session.js";
import type { Shared } from "../shared.js";
import type { SessionOptions } from "../types.js";
import type { ReportOptions } from "./types.js";

/** What a conversation would send in its first request. */
export interface Trial {
  conversation: Conversation;
  prompt: Omit<Prompt, "files">;
  /** Every tool that the agent may call, including deferred tools that it must search for first. */
  available: Tool[];
  /** The tools that the model sees. */
  listed: Tool[];
  /** The servers offered to the agent, including those that currently have no tools. */
  serverNames: string[];
  /** The status of every server in the pool at the time the tools were read. */
  statuses: ServerStatus[];
  failure?: Diagnostic;
  close(): void;
}

/** Drops the tools marked `deferLoading`. The provider hides them from the model, so they cost no tokens. */
export const seenByModel = (tools: Tool[]): Tool[] => tools.filter(({ deferLoading }) => !deferLoading);

const isListed = ({ state, toolCount }: ServerStatus): boolean =>
  toolCount > 0 || state === "ready" || state === "cached";

/** Opens a conversation without side effects: with `selector` and `askSelection` removed, no selection is saved. */
async function openConversation(
  shared: Shared,
  loaded: LoadedSettings,
  request: SessionOptions,
): Promise<Conversation> {
  const options = { ...shared.options, selector: undefined, askSelection: undefined };
  const plan = await planSession(shared.host, options, loaded, request);
  const conversation = await makeParts(shared, plan, (child) => openSession(shared, child));
  conversation.notices.add(plan.notices.filter(({ code }) => code !== "selection-fell-back"));
  return conversation;
}

/** The same host, as it would be if no skill were mandatory. */
function withoutMandatorySkills(shared: Shared, loaded: LoadedSettings): [Shared, LoadedSettings] {
  const none = { mandatorySkills: [] };
  const settings = { ...shared.host.settings(), ...none };
  const host = { ...shared.host, settings: () => settings };
  return [
    { ...shared, host, options: { ...shared.options, ...none } },
    { ...loaded, user: { ...loaded.user, ...none } },
  ];
}

/** Returns the names of the servers offered to the agent, without starting any of them. */
async function offeredServers(
  shared: Shared,
  loaded: LoadedSettings,
  request: SessionOptions,
): Promise<string[]> {
  let isOpen = false;
  // Hide all servers until planning is done. Otherwise planning would query them for the skills that a role names.
  const filter = { server: () => isOpen };
  const hiding = { ...request, filter };
  // Try with the mandatory skills first, since they add the servers that they name. Planning fails if such a skill is
  // missing or comes from a server, so then retry without them.
  const conversation = await openConversation(shared, loaded, hiding).catch(() =>
    openConversation(...withoutMandatorySkills(shared, loaded), hiding),
  );
  isOpen = true;
  const names = conversation.servers.names();
  closeConversation(conversation);
  return names;
}

type Reading = Omit<Trial, "serverNames" | "statuses">;

async function read(shared: Shared, loaded: LoadedSettings, request: SessionOptions): Promise<Reading> {
  const conversation = await openConversation(shared, loaded, request);
  const close = (): void => closeConversation(conversation);
  try {
    const available = await conversation.registry.available();
    const listed = seenByModel(await conversation.registry.list());
    const prompt = await systemPromptOf(shared, conversation);
    noteDiagnostics(shared, conversation);
    conversation.notices.add(prompt.diagnostics);
    return { conversation, prompt, available, listed, close };
  } catch (error) {
    close();
    throw error;
  }
}

function failureOf(error: unknown): Diagnostic {
  const code = error instanceof SaddleryError ? error.code : "skill-invalid";
  return { code, severity: "error", message: `No session can open. ${errorMessage(error)}` };
}

/**
 * Returns the failure caused by a required server that is down, if any. Only the pool knows which servers are required,
 * so this asks it for the tools of the failed ones. It answers at once for those, and starts nothing.
 */
function requiredServerFailure({ host }: Shared, unlisted: ServerStatus[]): Promise<Diagnostic | undefined> {
  const failed = unlisted.filter(({ state }) => state === "failed" || state === "needs-login");
  return host.pool
    .view(failed.map(({ name }) => name))
    .tools()
    .then(() => undefined, failureOf);
}

/** Opens a trial conversation, which the caller must close. Throws `role-not-found` for an unknown role. */
export async function openTrial(
  shared: Shared,
  loaded: LoadedSettings,
  options: ReportOptions,
): Promise<Trial> {
  const { role, flow, signal, servers = "wait" } = options;
  const { pool, catalog } = shared.host;
  // Use a fixed id: a template may print the session's id, and the same files must produce the same report.
  const request: SessionOptions = { role, flow, signal, id: "report" };
  const serverNames = await offeredServers(shared, loaded, request);
  const starting = servers === "skip" ? undefined : pool.view(serverNames).settled();
  if (starting && servers === "wait") await abortable(starting.then(catalog.settled), signal);
  // A server's failure is in its status.
  else starting?.catch(() => {});

  // Filter out servers whose tools are not known yet, since the conversation would wait for them.
  const statuses = pool.status();
  const known = new Set(statuses.filter(isListed).map(({ name }) => name));
  const unlisted = statuses.filter(({ name }) => serverNames.includes(name) && !known.has(name));
  request.filter = { server: (name) => known.has(name) };
  const serverFailure = await requiredServerFailure(shared, unlisted);
  const trial: Reading = await read(shared, loaded, request).catch(async (error: unknown) => {
    signal?.throwIfAborted();
    return { ...(await read(...withoutMandatorySkills(shared, loaded), request)), failure: failureOf(error) };
  });
  trial.conversation.notices.add(pool.view(unlisted.map(({ name }) => name)).diagnostics());
  return {
    ...trial,
    serverNames,
    statuses,
    failure: trial.failure ?? serverFailure,
  };
}
