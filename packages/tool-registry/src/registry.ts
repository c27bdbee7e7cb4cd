import {
  abortable,
  callSafely,
  type Diagnostic,
  errorMessage,
  errorResult,
  modelText,
  SaddleryError,
  type Tool,
  type ToolResult,
  type ToolSearch,
} from "@saddlery/contracts";
import { type CallParts, type Calls, createCalls } from "./calls/calls.js";
import { createOverflow } from "./calls/overflow.js";
import { createInventory, type Snapshot } from "./inventory.js";
import { type Definition, definitionOf } from "./listing/definition.js";
import { createFixedList, OWN_NAMES } from "./listing/fixed-list.js";
import { createGrowingList } from "./listing/growing-list.js";
import { createSearchTool } from "./listing/search-tool.js";
import { type OwnTools, SEARCH_TOOLS, type Visible } from "./listing/tool-list.js";
import { clip, updateText } from "./listing/update-text.js";
import { createGate } from "./permissions/gate.js";
import { type Limit, limitsOf } from "./permissions/view-limit.js";
import { PROVIDER_LIMITS, sentTo } from "./providers/convert.js";
import { markRouted } from "./providers/routed.js";
import { adaptTools } from "./schema/adapt-schema.js";
import { createValidation } from "./schema/validate.js";
import { checkState } from "./state.js";
import type { CallOptions, Registry, RegistryOptions } from "./types.js";

const MODES: readonly ToolSearch[] = ["list", "call", "anthropic", "openai"];

const neverChanges = (): (() => void) => () => {};

/** What a registry shares with its views. */
interface SharedState extends Pick<CallParts, "options" | "inventory"> {
  reported: Map<string, Diagnostic>;
  checks?: Pick<CallParts, "gate" | "validate">;
}

/** Returns the gate and the validator. They are created lazily, since a backend keeps many sessions that only list. */
function checksOf(core: SharedState): Pick<CallParts, "gate" | "validate"> {
  const { options, reported } = core;
  core.checks ??= {
    gate: createGate(options),
    validate: createValidation(options.maxValidationMs ?? 500, (item) => reported.set(item.message, item)),
  };
  return core.checks;
}

/** Reports a failed search to the host, since OpenAI's search result has no field in which to tell the model why. */
function emptySearch(result: ToolResult): Diagnostic {
  const reason = result.isError ? modelText(result) : "A middleware dropped its foundTools.";
  const message = `OpenAI's model is told that a search found nothing. ${clip(reason, 300)}`;
  return { code: "search-failed", severity: "warning", message };
}

function openRegistry(core: SharedState, limits: Limit[]): Registry {
  const { options, inventory, reported } = core;
  const { toolSearch = "list", defer, ranker, maxResultTokens = 25_000 } = options;
  const isStable = toolSearch !== "list";
  const report = (diagnostic: Diagnostic): void => void reported.set(diagnostic.message, diagnostic);
  const subscriptions = new Map<() => void, () => void>();
  /** How often a search, a cut result or a restored state has changed the list. */
  let ownChanges = 0;
  const announce = (): void => {
    ownChanges++;
    for (const listener of [...subscriptions.keys()]) callSafely(listener);
  };

  let memo: { snapshot: Snapshot; visible: Visible } | undefined;
  function visibleIn(snapshot: Snapshot): Visible {
    if (memo?.snapshot !== snapshot) {
      const tools = snapshot.tools.filter((tool) => limits.every((limit) => limit.shows(tool)));
      memo = { snapshot, visible: { tools, sourceOf: snapshot.sourceOf } };
    }
    return memo.visible;
  }
  const visible = async (): Promise<Visible> => visibleIn(await inventory.refresh());

  const overflow = createOverflow(maxResultTokens, isStable, announce);
  let searchTool: Tool | undefined;
  const own: OwnTools = {
    search() {
      const tools = async (): Promise<Tool[]> => (await visible()).tools;
      searchTool ??= createSearchTool({ tools, ranker, report, onFound: toolList.onFound });
      return searchTool;
    },
    reader: overflow.tool,
    hasCut: overflow.hasCut,
  };
  const toolList = isStable
    ? createFixedList(own, { toolSearch, defer, maxResultTokens, report })
    : createGrowingList(own, defer, announce);
  /** Made at the first call, since a backend keeps many sessions that only list. */
  let madeCalls: Calls | undefined;
  function calls(): Calls {
    madeCalls ??= createCalls({
      options,
      inventory,
      ...checksOf(core),
      limits,
      own,
      visible,
      hasCallTool: isStable,
    });
    return madeCalls;
  }

  /** Makes a tool whose `call` goes through the registry, so that calling it directly still checks permissions. */
  const gated = (definition: Definition): Tool => ({
    ...definitionOf(definition),
    call: markRouted((input, context) => registry.call(definition.name, input, context)),
  });

  function takeUpdates(snapshot: Snapshot, again: boolean): string {
    const more = options.moreUpdates?.({ again }) ?? [];
    return updateText([...toolList.changes(visibleIn(snapshot), again), ...more]);
  }

  async function withUpdates(result: ToolResult, signal: AbortSignal | undefined): Promise<ToolResult> {
    try {
      const text = takeUpdates(inventory.current() ?? (await abortable(inventory.refresh(), signal)), false);
      return text === "" ? result : { ...result, content: [...result.content, { type: "text", text }] };
    } catch {
      // The tool has run, so its result must not be lost. The next `list()` or `updates()` meets the same failure.
      return result;
    }
  }

  function capped(name: string, result: ToolResult): ToolResult {
    try {
      return overflow.cap(result);
    } catch (error) {
      return errorResult(`${name} failed: ${errorMessage(error)}`);
    }
  }

  /** How many calls have begun and not ended. */
  let running = 0;

  async function callWithUpdates(name: string, input: unknown, context: CallOptions): Promise<ToolResult> {
    running++;
    const uncut = await calls()
      .call(name, input, context)
      .finally(() => {
        running--;
      });
    const result = capped(name, uncut);
    const isOpenAiSearch = toolSearch === "openai" && name === SEARCH_TOOLS;
    if (isOpenAiSearch && !result.foundTools) report(emptySearch(result));
    // A provider's own form of a search's result has no place for text, so updates wait for the next result.
    const takesText = !result.foundTools && !isOpenAiSearch;
    // Append updates only to the last running call's result: the model may never see the result of a call that
    // another tool made.
    const isSeen = context.appendUpdates !== false && !context.bySubagent;
    const bringsUpdates = isSeen && running === 0 && toolList.isFixed() && takesText;
    return bringsUpdates ? withUpdates(result, context.signal) : result;
  }

  const registry: Registry = {
    toolSearch,
    async list({
      provider,
      maxTools = provider ? PROVIDER_LIMITS[provider] : Number.POSITIVE_INFINITY,
      otherTools = 0,
    } = {}) {
      const tools = toolList.definitions(await visible(), Math.max(0, maxTools - otherTools)).map(gated);
      if (!provider) return tools;
      const adapted = adaptTools(sentTo(provider, tools), provider);
      adapted.diagnostics.forEach(report);
      return adapted.tools;
    },
    revision() {
      const changes = inventory.changeCount();
      return changes === undefined ? undefined : changes + ownChanges;
    },
    available: async () => (await visible()).tools.map(gated),
    async updates({ again = false, signal } = {}) {
      if (!toolList.isFixed()) return "";
      return takeUpdates(await abortable(inventory.refresh(), signal), again);
    },
    async call(name, input, context = {}) {
      if (isStable) return callWithUpdates(name, input, context);
      return capped(name, await calls().call(name, input, context));
    },
    check: (name, input) => calls().check(name, input),
    checkExternal: (tool, input) => calls().checkExternal(tool, input),
    view: (view) => openRegistry(core, [...limits, ...limitsOf(checksOf(core).gate.base(), view)]),
    saveState: ({ consent = false } = {}) => ({
      version: 1,
      ...toolList.save(),
      results: overflow.save(),
      consent: consent ? [...checksOf(core).gate.granted] : [],
    }),
    restoreState(state) {
      checkState(state);
      toolList.restore(state.found, state.offered);
      for (const { id, text } of state.results) overflow.keep(id, text);
      for (const key of state.consent) checksOf(core).gate.granted.add(key);
      announce();
    },
    diagnostics: () => [
      ...inventory.diagnostics(),
      ...(options.policy?.diagnostics ?? []),
      ...limits.flatMap((limit) => (memo ? limit.faults(memo.snapshot.tools) : [])),
      ...reported.values(),
    ],
    subscribe(onChange) {
      const listener = (): void => onChange();
      subscriptions.set(listener, inventory.subscribe(listener));
      return () => {
        subscriptions.get(listener)?.();
        subscriptions.delete(listener);
      };
    },
    close() {
      for (const stop of subscriptions.values()) stop();
      subscriptions.clear();
      if (limits.length === 0) inventory.close();
    },
  };
  return registry;
}

/** Joins tools into one list. Each call is validated, checked, consented to, run and capped, in that order. */
export function createRegistry(options: RegistryOptions): Registry {
  const { tools = [], sources = [], toolSearch = "list" } = options;
  if (!MODES.includes(toolSearch))
    throw new SaddleryError(
      "option-invalid",
      `toolSearch must be one of ${MODES.join(", ")}; got ${JSON.stringify(toolSearch)}.`,
    );
  const reported = new Map<string, Diagnostic>();
  const inventory = createInventory(
    [{ name: "built-in", tools: async () => tools, subscribe: neverChanges }, ...sources],
    toolSearch === "list" ? [] : OWN_NAMES,
  );
  return openRegistry({ options, inventory, reported }, []);
}
