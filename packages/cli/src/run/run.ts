import { modelSelector, pruneEachStep, subagentRunner, toolSet } from "@saddlery/ai-sdk";
import type { ToolSearch } from "@saddlery/contracts";
import {
  errorMessage,
  isRecord,
  SaddleryError,
  type Selection,
  type SelectionRequest,
} from "@saddlery/contracts";
import { createHost, type Session } from "@saddlery/host";
import type { Consent, PolicyRules } from "@saddlery/tool-registry";
import { findProject, isInside, realPath } from "@saddlery/workspace";
import { type LanguageModel, type ModelMessage, stepCountIs, streamText } from "ai";
import type { CommandContext } from "../context.js";
import { serverCache, serverProgress } from "../servers.js";
import { printable, type Terminal } from "../terminal/terminal.js";
import { openModel } from "./models.js";
import { builtInTools } from "./tools.js";

const DEFAULT_TURNS = 50;

interface Flags extends Partial<Record<keyof PolicyRules, string[]>> {
  model?: string;
  baseUrl?: string;
  role?: string;
  flow?: string;
  skill?: string[];
  toolSearch: ToolSearch;
  trust?: boolean;
}

function consentOn(terminal: Terminal): Consent {
  return {
    name: "terminal",
    async ask({ name, command, preview, reason }) {
      terminal.note(`\n${name} ${command ?? preview}\n(${reason})`);
      const answer = (await terminal.ask("Run it? [y]es, for the [s]ession, [N]o: ")).toLowerCase();
      return /^y(es)?$/.test(answer) ? "allow-once" : /^s(ession)?$/.test(answer) ? "allow-session" : "deny";
    },
  };
}

async function chooseOn(terminal: Terminal, { role, candidates }: SelectionRequest): Promise<Selection> {
  const selection: Record<string, string[]> = {};
  for (const [dimension, list] of Object.entries(candidates)) {
    terminal.note(`\n${list.map(({ name }) => name).join(", ")}`);
    selection[dimension] = (
      await terminal.ask(`Which of these ${dimension} should ${role.name} have? `)
    ).split(/[\s,]+/);
  }
  return selection;
}

function calledName({ toolName, input }: { toolName: string; input: unknown }): string {
  return toolName === "call_tool" && isRecord(input) ? String(input.name) : toolName;
}

async function runTurn(
  session: Session,
  model: LanguageModel,
  history: ModelMessage[],
  input: string,
  terminal: Terminal,
): Promise<void> {
  try {
    history.push({ role: "user", content: (await session.beginTurn(input)).text });
    const isStable = session.registry.toolSearch !== "list";
    const result = streamText({
      model,
      system: (await session.systemPrompt()) || undefined,
      messages: history,
      tools: await toolSet(session.registry, { model }),
      // Prune only in `list` mode. Pruning rewrites earlier messages, which would invalidate the prompt cache that the
      // other modes exist to preserve.
      ...(isStable
        ? { providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } } }
        : { prepareStep: pruneEachStep(session) }),
      stopWhen: stepCountIs(session.configuration.role?.maxTurns ?? DEFAULT_TURNS),
      onError: () => {},
    });
    for await (const part of result.fullStream) {
      if (part.type === "text-delta") process.stdout.write(printable(part.text));
      else if (part.type === "text-end") terminal.line();
      else if (part.type === "tool-call") terminal.note(`> ${calledName(part)}`);
      else if (part.type === "error")
        throw new SaddleryError("model-failed", `The model's request failed: ${errorMessage(part.error)}`, {
          cause: part.error,
        });
    }
    history.push(...(await result.response).messages);
    if ((await result.finishReason) === "tool-calls") terminal.note("Stopped at the limit of turns.");
  } finally {
    session.endTurn();
  }
}

export async function run({ workspace, terminal, args }: CommandContext, flags: Flags): Promise<void> {
  // Left alone, the AI SDK would print to stdout.
  globalThis.AI_SDK_LOG_WARNINGS = ({ warnings }) => terminal.note(`warning: ${JSON.stringify(warnings)}`);
  const task = args.join(" ");
  const { isInteractive } = terminal;
  const { toolSearch } = flags;
  let session: Session | undefined;
  const model = (name?: string): Promise<LanguageModel> =>
    openModel(name, {
      main: flags.model ?? session?.configuration.model ?? host.settings().model,
      baseUrl: host.settings().baseUrl,
      toolSearch,
      workspace,
    });
  const root = realPath(findProject(workspace).root);
  const host = await createHost({
    workspace,
    trustProject: flags.trust,
    baseUrl: flags.baseUrl,
    watch: !task,
    // Reading in the project is the one thing that needs no consent.
    permissions: {
      ...flags,
      allow: ["read(/**)", ...(flags.allow ?? [])],
      ask: ["read(.env*)", "read(secrets.json)", ...(flags.ask ?? [])],
    },
    // The built-in tools read only inside the project, so a skill outside it has its files read through
    // read_skill_file.
    skillOptions: { canOpenFiles: ({ folder = root }) => isInside(root, realPath(folder)) },
    tools: builtInTools(workspace),
    registryOptions: { toolSearch },
    consent: isInteractive ? consentOn(terminal) : undefined,
    askSelection: isInteractive ? (request) => chooseOn(terminal, request) : undefined,
    selector: {
      name: "model",
      select: async (...request) => modelSelector(await model()).select(...request),
    },
    runner: (open) => subagentRunner({ model, open }),
    poolOptions: { cacheDir: serverCache(workspace), onStatus: serverProgress(terminal) },
  });
  try {
    session = await host.createSession({
      role: flags.role,
      skills: flags.skill,
      flow: flags.flow,
      model: flags.model,
      task,
    });
    const main = await model();
    session.subscribe(
      (notice) => (notice.severity !== "info" || notice.configuration) && terminal.diagnostics([notice]),
    );
    const history: ModelMessage[] = [];
    if (task) return await runTurn(session, main, history, task, terminal);
    // From a pipe, each line is a turn. On a terminal, an empty line ends the conversation.
    const lines = isInteractive
      ? undefined
      : (await (await import("node:stream/consumers")).text(process.stdin)).split(/\r?\n/).filter(Boolean);
    const next = async (): Promise<string | undefined> => (lines ? lines.shift() : terminal.ask("\nyou> "));
    for (let input = await next(); input; input = await next()) {
      await runTurn(session, main, history, input, terminal).catch((error: unknown) => {
        if (lines) throw error;
        terminal.note(`error: ${errorMessage(error)}`);
      });
    }
  } finally {
    await host.close();
  }
}
