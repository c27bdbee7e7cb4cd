import { includesText } from "@saddlery/contracts";
import {
  createBridge,
  type HarnessOptions,
  type HarnessSource,
  joinTexts,
  requireFreeNames,
} from "@saddlery/contracts/harness";
import type { LanguageModel, ModelMessage, SystemModelMessage, ToolSet } from "ai";
import { ownTool } from "./own-tools.js";
import { withOurApprovals } from "./tool-approval.js";
import { openToolSet } from "./tool-set.js";
import { createTurns } from "./turns.js";

type Instructions = string | SystemModelMessage | SystemModelMessage[];
interface Step {
  stepNumber: number;
  messages: ModelMessage[];
  model: LanguageModel;
}
interface Prompted {
  system?: Instructions;
  instructions?: Instructions;
}
type StepChanges = (Partial<Omit<Step, "stepNumber">> & Prompted) | undefined;

/** The settings that are merged with ours. */
interface Merged extends Prompted {
  model: LanguageModel;
  tools?: ToolSet;
  prepareCall?(call: unknown): Prompted | PromiseLike<Prompted>;
  prepareStep?(step: Step): StepChanges | PromiseLike<StepChanges>;
  toolApproval?: object;
}

/**
 * Appends our prompt to the user's, unless it is already there. Both fields are set, since in AI SDK 6 a call reads
 * `system` and an agent reads `instructions`.
 */
function withPrompt<Fields extends Prompted>(fields: Fields, prompt: string): Fields {
  const theirs = fields.instructions ?? fields.system;
  if (prompt === "" || includesText(theirs, prompt)) return fields;
  const both =
    typeof theirs === "object"
      ? [theirs, { role: "system" as const, content: prompt }].flat()
      : joinTexts(theirs, prompt);
  return { ...fields, system: both, instructions: both };
}

/**
 * Returns the settings for `generateText`, `streamText` or a `ToolLoopAgent` with a session added. The session's system
 * prompt comes after yours, and its tools are added to yours. An "ask" decision becomes the SDK's approval request, and
 * each user message begins a turn.
 */
export async function withSaddlery<Settings extends { model: LanguageModel }>(
  source: HarnessSource,
  settings: Settings,
  options: HarnessOptions = {},
): Promise<Settings> {
  const theirs: Merged = settings;
  const bridge = createBridge(source, options);
  const turns = createTurns(bridge);
  const ownTools = Object.entries(theirs.tools ?? {});
  const ownNames = ownTools.map(([name]) => name);
  bridge.noteOwnTools(ownNames);
  const { provider, maxTools, images } = options;
  const open =
    bridge.registry &&
    (await openToolSet(bridge.registry, {
      approval: "pause",
      model: theirs.model,
      otherTools: ownNames.length,
      provider,
      maxTools,
      images,
    }));
  const tools = open?.tools ?? {};
  requireFreeNames(Object.getOwnPropertyNames(tools), ownNames);
  for (const [name, tool] of ownTools) tools[name] = await ownTool(name, tool, bridge.own);

  const prompt = await bridge.systemPrompt();

  async function prepareStep(step: Step): Promise<StepChanges> {
    const isFirst = step.stepNumber === 0;
    if (isFirst) await turns.start(step.messages);
    await open?.update(isFirst);
    const messages = turns.rewrite(step.messages);
    const changes = await theirs.prepareStep?.({ ...step, messages: messages ?? step.messages });
    open?.setModel(changes?.model ?? step.model);
    const all = messages ? { ...changes, messages: changes?.messages ?? messages } : changes;
    const replacesPrompt = (all?.instructions ?? all?.system) !== undefined;
    return all && replacesPrompt ? withPrompt(all, prompt) : all;
  }

  const { prepareCall, toolApproval } = theirs;
  const isOurs = (name: string): boolean => !ownNames.includes(name) || bridge.own.isGuarded(name);
  return {
    ...withPrompt<Settings & Prompted>(settings, prompt),
    ...(prepareCall && { prepareCall: async (call: unknown) => withPrompt(await prepareCall(call), prompt) }),
    ...(toolApproval && { toolApproval: withOurApprovals(toolApproval, tools, isOurs) }),
    tools,
    prepareStep,
  };
}
