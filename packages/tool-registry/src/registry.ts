import {
  abortable,
  type CallContext,
  callSafely,
  type Diagnostic,
  errorMessage,
  errorResult,
  type Tool,
  type ToolResult,
  type Validation,
} from "@saddlery/contracts";
import { nearestNames } from "@saddlery/search";
import { adaptTools } from "./adapt-schema.js";
import { PROVIDER_LIMITS } from "./convert.js";
import { createDeferral, SEARCH_TOOLS } from "./deferral.js";
import { definitionOf } from "./definition.js";
import { type Check, createGate, type Gate, narrowing } from "./gate.js";
import { readInput } from "./input.js";
import { createInventory, type Inventory, type Snapshot } from "./inventory.js";
import { createOverflow, READ_RESULT } from "./overflow.js";
import type { Decision } from "./policy-types.js";
import { namesTool, parseRule } from "./rule.js";
import { checkState } from "./state.js";
import type { CallOptions, Registry, RegistryOptions, RegistryViewOptions } from "./types.js";
import { createValidation } from "./validate.js";

/** What a registry shares with its views. */
interface Core {
  options: RegistryOptions;
  inventory: Inventory;
  gate: Gate;
  validate: ReturnType<typeof createValidation>;
  reported: Map<string, Diagnostic>;
}

/** One view's narrowing. */
interface Limit {
  shows(tool: Tool): boolean;
  check: Check;
  faults(tools: Tool[]): Diagnostic[];
}

function limitOf(core: Core, view: RegistryViewOptions): Limit {
  const allowed = (view.allowedTools ?? ["*"]).map((text) => parseRule(text, false));
  const hidden = (view.disallowedTools ?? [])
    .map((text) => parseRule(text, true))
    .filter(({ pattern }) => pattern === undefined);
  const naming =
    ({ name, origin }: Tool) =>
    (rule: (typeof allowed)[number]) =>
      (rule.restricts || !rule.isBroken) && namesTool(rule, name, origin);
  return {
    shows: (tool) => allowed.some(naming(tool)) && !hidden.some(naming(tool)),
    check: narrowing(core.gate.base(), view),
    faults: (tools) =>
      allowed
        .filter((rule) => rule.text !== "*" && !tools.some((tool) => naming(tool)(rule)))
        .map(({ text }) => ({
          code: "rule-unmatchable",
          severity: "warning",
          message: `The allowed tool ${JSON.stringify(text)} matches no tool here.`,
        })),
  };
}

/** A tool may report progress from an event handler, where nothing would catch the caller's failure. */
function withSafeProgress(context: CallContext): CallContext {
  const { onProgress } = context;
  return onProgress
    ? { ...context, onProgress: (progress) => callSafely(() => onProgress(progress)) }
    : context;
}

function openRegistry(core: Core, limits: Limit[]): Registry {
  const { options, inventory, gate, validate, reported } = core;
  const { middleware = [], maxResultTokens = 25_000 } = options;
  const report = (diagnostic: Diagnostic): void => void reported.set(diagnostic.message, diagnostic);
  const subscriptions = new Map<() => void, () => void>();
  const announce = (): void => {
    for (const listener of [...subscriptions.keys()]) callSafely(listener);
  };
  const isShown = (tool: Tool): boolean => limits.every((limit) => limit.shows(tool));
  let memo: { snapshot: Snapshot; tools: Tool[] } | undefined;
  const visible = async (): Promise<Tool[]> => {
    const snapshot = await inventory.refresh();
    if (memo?.snapshot !== snapshot) memo = { snapshot, tools: snapshot.tools.filter(isShown) };
    return memo.tools;
  };
  const overflow = createOverflow(maxResultTokens, announce);
  const deferral = createDeferral(visible, options, announce, report);

  function find(name: string, snapshot: Snapshot | undefined): Tool | undefined {
    const tool = snapshot?.byName.get(name);
    if (tool) return isShown(tool) ? tool : undefined;
    return name === READ_RESULT ? overflow.tool() : name === SEARCH_TOOLS ? deferral.tool() : undefined;
  }

  /** Without a tool, `obstacle` says why its source cannot give it now, if that is why. */
  async function lookUp(name: string): Promise<{ tool?: Tool; obstacle?: string }> {
    const known = inventory.current();
    const snapshot = known?.byName.has(name) ? known : await inventory.refresh();
    const tool = find(name, snapshot);
    if (tool || snapshot.byName.has(name)) return { tool };
    const obstacle = await inventory.awaitTool(name);
    return obstacle === undefined ? { tool: find(name, await inventory.refresh()) } : { obstacle };
  }
  const validated = (tool: Tool, given: unknown): Promise<Validation> =>
    validate(tool, tool.normalizeInput ? tool.normalizeInput(given) : given);

  /** Why one of the views refuses a call. Searching shows only what this view shows, so it needs no rule. */
  async function viewRefusal(tool: Tool, input: unknown): Promise<string | undefined> {
    let refusal: string | undefined;
    const isSearch = tool.name === SEARCH_TOOLS && tool === deferral.tool();
    for (const limit of isSearch ? [] : limits) refusal ??= await limit.check(tool, input);
    return refusal;
  }

  async function decide(name: string, input: unknown): Promise<Decision> {
    const { tool, obstacle } = await lookUp(name);
    if (obstacle !== undefined) return { decision: "deny", reason: obstacle, isUnavailable: true };
    if (!tool) return { decision: "deny", reason: `there is no tool "${name}" here` };
    const checked = await validated(tool, readInput(tool, input));
    if ("issues" in checked)
      return { decision: "deny", reason: `its input is invalid: ${checked.issues.join(" ")}` };
    if (tool === overflow.tool())
      return { decision: "allow", reason: "it reads on in the result of an allowed call" };
    const reason = await viewRefusal(tool, checked.value);
    return reason === undefined ? gate.decide(tool, checked.value) : { decision: "deny", reason };
  }

  async function run(
    tool: Tool,
    given: unknown,
    context: CallContext,
    approved?: boolean,
  ): Promise<ToolResult> {
    const checked = await validated(tool, given);
    if ("issues" in checked)
      return errorResult(
        `The input of ${tool.name} is invalid. Correct it and call again.\n${checked.issues.join("\n")}`,
      );
    // Reading on shows only what an allowed call gave.
    const refusal =
      tool === overflow.tool()
        ? undefined
        : ((await viewRefusal(tool, checked.value)) ??
          (await gate.check(tool, checked.value, {
            signal: context.signal,
            callId: context.callId,
            approved,
          })));
    if (refusal !== undefined) return errorResult(`${tool.name} was not run: ${refusal}.`);
    context.signal?.throwIfAborted();
    const result = await abortable(tool.call(checked.value, withSafeProgress(context)), context.signal);
    if (!Array.isArray(result?.content)) throw new Error("it ran, but gave no { content: [...] }");
    return result;
  }

  function throughMiddleware(tool: Tool, given: unknown, call: CallOptions): Promise<ToolResult> {
    // A tool that passed its context on to another call would approve that one too.
    const { approved, ...context } = call;
    if (options.onElicit) context.onElicit ??= options.onElicit;
    const from = (index: number, input: unknown): Promise<ToolResult> => {
      const wrapper = middleware[index];
      if (!wrapper) return run(tool, input, context, approved);
      return wrapper({ tool, input, context }, (changed = input) => from(index + 1, changed));
    };
    return from(0, given);
  }

  const registry: Registry = {
    async list({
      provider,
      maxTools = provider ? PROVIDER_LIMITS[provider] : Number.POSITIVE_INFINITY,
    } = {}) {
      const reader = overflow.tool();
      const shown = [
        ...deferral.shown(await visible(), maxTools - (reader ? 1 : 0)),
        ...(reader ? [reader] : []),
      ];
      const adapted = provider ? adaptTools(shown, provider) : { tools: shown, diagnostics: [] };
      adapted.diagnostics.forEach(report);
      // A listed tool's `call` goes through the gate as well.
      return adapted.tools.map((tool) => ({
        ...definitionOf(tool),
        call: (input, context) => registry.call(tool.name, input, context),
      }));
    },
    async call(name, input, context = {}) {
      try {
        const { tool, obstacle } = await abortable(lookUp(name), context.signal);
        if (obstacle !== undefined) return errorResult(`${name} was not run: ${obstacle}`);
        if (tool) return overflow.cap(await throughMiddleware(tool, readInput(tool, input), context));
        const near = nearestNames(
          name,
          (await visible()).map((item) => item.name),
        );
        return errorResult(
          `There is no tool "${name}" here.${near.length > 0 ? ` Did you mean: ${near.join(", ")}?` : ""}`,
        );
      } catch (error) {
        context.signal?.throwIfAborted();
        return overflow.cap(errorResult(`${name} failed: ${errorMessage(error)}`));
      }
    },
    check: (name, input) =>
      decide(name, input).catch((error: unknown) => ({ decision: "deny", reason: errorMessage(error) })),
    view: (view) => openRegistry(core, [...limits, limitOf(core, view)]),
    saveState: ({ consent = false } = {}) => ({
      version: 1,
      found: [...deferral.found],
      results: overflow.save(),
      consent: consent ? [...gate.granted] : [],
    }),
    restoreState(state) {
      checkState(state);
      for (const name of state.found) deferral.found.add(name);
      for (const { id, text } of state.results) overflow.keep(id, text);
      for (const key of state.consent) gate.granted.add(key);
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
  const { tools = [], sources = [], maxValidationMs = 500 } = options;
  const reported = new Map<string, Diagnostic>();
  const inventory = createInventory([{ name: "built-in", tools: async () => tools }, ...sources]);
  const validate = createValidation(maxValidationMs, (diagnostic) =>
    reported.set(diagnostic.message, diagnostic),
  );
  return openRegistry({ options, inventory, validate, reported, gate: createGate(options) }, []);
}
