// The logic that all harness adapters share, so that each holds only what is particular to its harness.
import { SaddleryError } from "../error.js";
import { errorResult } from "../tools/result.js";
import type { CallContext, GatedRouter, Tool, ToolResult, Verdict } from "../tools/tool.js";
import { type BuiltInTools, createOwnTools, type OwnTools } from "./own-tools.js";
import { sessionOf } from "./parts.js";
import type { HarnessOptions, HarnessSource } from "./types.js";

/** A session, or the parts of one, as a harness needs it. */
export interface Bridge {
  registry?: GatedRouter;
  /** The harness's own tools. */
  own: OwnTools;
  /** Returns the system prompt. It is cheap enough to call at each step. */
  systemPrompt(): Promise<string>;
  /** Call this for each user message. Returns the text to send: any skill that it invoked, followed by the message. */
  beginTurn(input: string, signal?: AbortSignal): Promise<string>;
  /**
   * Returns the text to give the model again after a compaction, or "". With `messages`, it returns only the
   * instructions and skills that are missing from them.
   */
  reinject(messages?: readonly unknown[]): Promise<string>;
  /**
   * The tools to offer beside the harness's own. It is the same array until they change, and cheap enough to ask
   * for at each step. Throws `tool-name-taken` if one has the name of one of the harness's own.
   */
  tools(ownNames: readonly string[]): Promise<Tool[]>;
  /** Registers the names of the harness's own tools. Only an adapter that does not call `tools` needs to call this. */
  noteOwnTools(ownNames: readonly string[]): void;
  /** Whether `tools()` may give something new. */
  hasChanged(): boolean;
  /** The session's skills, for a harness that finds skills itself. */
  skillNames(): string[];
  /** Whether Saddlery provides a tool of this name, even one that is not currently listed. */
  has(name: string): Promise<boolean>;
  check(name: string, input: unknown): Promise<Verdict>;
  /** Pass `approved` only if the user has approved this very call. Rejects only when the signal aborts. */
  call(name: string, input: unknown, context: CallContext & { approved?: boolean }): Promise<ToolResult>;
}

/** A registry's own tools, which `available()` leaves out. */
const REGISTRY_TOOLS = ["search_tools", "call_tool", "read_result"];
const NO_TOOLS: Verdict = { decision: "deny", reason: "there is no registry" };

/** Throws `tool-name-taken` if one of our tools has the name of one of the harness's own. */
export function requireFreeNames(ours: readonly string[], ownNames: readonly string[]): void {
  const taken = ours.find((name) => ownNames.includes(name));
  if (taken === undefined) return;
  const remedy = taken === "skill" ? "give ours another name with the skill option toolName" : "rename it";
  throw new SaddleryError(
    "tool-name-taken",
    `The harness has a tool "${taken}", and so has Saddlery. Remove the harness's, or ${remedy}.`,
  );
}

/** Creates the bridge that a harness adapter is built on. Throws `usage` if `source` or `options` is invalid. */
export function createBridge(
  source: HarnessSource,
  options: HarnessOptions = {},
  builtIn: BuiltInTools = {},
): Bridge {
  const session = sessionOf(source);
  const { registry } = session;
  const { provider = "openai", maxTools } = options;
  const own = createOwnTools(session, options, builtIn);
  /**
   * If the harness has a tool that the policy does not check, it could run code unasked, so ask the user before
   * loading a server's skill.
   */
  function noteOwnTools(names: readonly string[]): void {
    if (!names.every(own.isGuarded)) source.skills?.askBeforeRemoteSkills?.();
  }
  noteOwnTools(builtIn.shell === undefined ? [] : [builtIn.shell]);
  let prompt: { revision?: number; text: string } | undefined;
  let listed: { revision?: number; ownNames: string; tools: Tool[] } | undefined;
  let available: { revision?: number; names: Set<string> } | undefined;
  const currentRevision = (): number | undefined => (registry ? registry.revision?.() : 0);
  const hasChanged = (): boolean => listed?.revision === undefined || listed.revision !== currentRevision();

  return {
    registry,
    own,
    noteOwnTools,
    async systemPrompt() {
      const revision = currentRevision();
      if (revision === undefined || prompt?.revision !== revision)
        prompt = { revision, text: await session.systemPrompt() };
      return prompt.text;
    },
    async beginTurn(input, signal) {
      // Drop both caches: a changed rule can affect the prompt and the tool list without any notification.
      prompt = undefined;
      listed = undefined;
      const turn = await session.beginTurn?.(input, { signal });
      return turn?.text ?? input;
    },
    reinject: async (messages) => (await session.reinject?.({ messages })) ?? "",
    async tools(ownNames) {
      const revision = currentRevision();
      const key = ownNames.join();
      if (listed?.ownNames === key && !hasChanged()) return listed.tools;
      noteOwnTools(ownNames);
      const all = (await registry?.list({ provider, maxTools, otherTools: ownNames.length })) ?? [];
      // Leave out deferred tools, which only Anthropic's API supports. The model runs them through `call_tool`.
      const tools = all.filter(({ deferLoading }) => !deferLoading);
      requireFreeNames(
        tools.map(({ name }) => name),
        ownNames,
      );
      listed = { revision, ownNames: key, tools };
      return tools;
    },
    hasChanged,
    skillNames: () => session.skillNames?.() ?? [],
    async has(name) {
      if (registry && REGISTRY_TOOLS.includes(name)) return true;
      const revision = currentRevision();
      if (revision === undefined || available?.revision !== revision) {
        const tools = (await registry?.available?.()) ?? [];
        available = { revision, names: new Set(tools.map((tool) => tool.name)) };
      }
      return available.names.has(name);
    },
    check: (name, input) => registry?.check(name, input) ?? Promise.resolve(NO_TOOLS),
    call: (name, input, context) =>
      registry?.call(name, input, context) ??
      Promise.resolve(errorResult(`There is no tool "${name}" here.`)),
  };
}
