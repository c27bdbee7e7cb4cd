// The steps of one tool call: look-up, middleware, validation, the views' limits, the permission check, and the
// tool itself.
import {
  abortable,
  type CallContext,
  callSafely,
  type ExternalTool,
  errorMessage,
  errorResult,
  type Tool,
  type ToolResult,
  type Validation,
} from "@saddlery/contracts";
import { nearestNames } from "@saddlery/search";
import type { Inventory, Snapshot } from "../inventory.js";
import { CALL_TOOL, type OwnTools, READ_RESULT, SEARCH_TOOLS, type Visible } from "../listing/tool-list.js";
import { withoutUpdateTags } from "../listing/update-text.js";
import { judgedOnly } from "../permissions/check-tool.js";
import type { Gate, Route } from "../permissions/gate.js";
import type { Decision } from "../permissions/policy-types.js";
import type { Limit } from "../permissions/view-limit.js";
import type { createValidation } from "../schema/validate.js";
import type { CallOptions, RegistryOptions } from "../types.js";
import { innerCall } from "./call-tool.js";
import { aliasNotes, readInput } from "./input.js";

/** What calls need of a registry or a view. */
export interface CallParts {
  options: RegistryOptions;
  inventory: Inventory;
  gate: Gate;
  validate: ReturnType<typeof createValidation>;
  limits: Limit[];
  own: OwnTools;
  hasCallTool: boolean;
  visible(): Promise<Visible>;
}

export interface Calls {
  /** Runs a call. Rejects only when the signal aborts. The result is not truncated yet. */
  call(name: string, input: unknown, options: CallOptions): Promise<ToolResult>;
  check(name: string, input: unknown): Promise<Decision>;
  checkExternal(tool: ExternalTool, input: unknown): Promise<Decision>;
}

/** Catches errors from `onProgress`. A tool may call it from an event handler, where nothing else would. */
function withSafeProgress(context: CallContext): CallContext {
  const { onProgress } = context;
  return onProgress
    ? { ...context, onProgress: (progress) => callSafely(() => onProgress(progress)) }
    : context;
}

/**
 * Removes `foundTools` from a result. Only `search_tools` may set it: otherwise any tool could make the provider load
 * tool definitions that it made up.
 */
function withoutFoundTools(result: ToolResult): ToolResult {
  if (result.foundTools === undefined) return result;
  const { foundTools: _foundTools, ...rest } = result;
  return rest;
}

const denial = (error: unknown): Decision => ({ decision: "deny", reason: errorMessage(error) });

export function createCalls(parts: CallParts): Calls {
  const { options, inventory, gate, validate, limits, own, hasCallTool, visible } = parts;
  const { middleware = [] } = options;
  const isReader = (tool: Tool): boolean => tool.name === READ_RESULT && tool === own.reader();
  const isSearch = (tool: Tool): boolean => tool.name === SEARCH_TOOLS && tool === own.search();
  const isWrapped = (name: string): boolean => hasCallTool && name === CALL_TOOL;
  const routeOf = (tool: Tool, isIndirect: boolean): Route => ({ isSearch: isSearch(tool), isIndirect });

  function find(name: string, snapshot: Snapshot): Tool | undefined {
    const tool = snapshot.byName.get(name);
    if (tool) return limits.every((limit) => limit.shows(tool)) ? tool : undefined;
    return name === READ_RESULT ? own.reader() : name === SEARCH_TOOLS ? own.search() : undefined;
  }

  /** Finds a tool by name, waiting for slow sources. If its source cannot provide it now, `obstacle` says why. */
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

  /** Returns why a view refuses a call, if one does. `search_tools` is exempt: it finds only this view's tools. */
  async function viewRefusal(tool: Tool, input: unknown): Promise<string | undefined> {
    let refusal: string | undefined;
    for (const limit of isSearch(tool) ? [] : limits) refusal ??= await limit.check(tool, input);
    return refusal;
  }

  async function decide(name: string, input: unknown, isIndirect: boolean): Promise<Decision> {
    if (isWrapped(name)) {
      const inner = innerCall(input);
      return decide(inner.name, inner.input, true);
    }
    const { tool, obstacle } = await lookUp(name);
    if (obstacle !== undefined) return { decision: "deny", reason: obstacle, isUnavailable: true };
    if (!tool) return { decision: "deny", reason: `there is no tool "${name}" here` };
    const checked = await validated(tool, readInput(tool, input));
    if ("issues" in checked)
      return { decision: "deny", reason: `its input is invalid: ${checked.issues.join(" ")}` };
    if (isReader(tool)) return { decision: "allow", reason: "it reads on in the result of an allowed call" };
    const reason = await viewRefusal(tool, checked.value);
    if (reason !== undefined) return { decision: "deny", reason };
    return gate.decide(tool, checked.value, routeOf(tool, isIndirect));
  }

  async function decideExternal(external: ExternalTool, input: unknown): Promise<Decision> {
    const tool = judgedOnly(external);
    const reason = await viewRefusal(tool, input);
    return reason === undefined ? gate.decide(tool, input, {}) : { decision: "deny", reason };
  }

  async function refusalOf(
    tool: Tool,
    input: unknown,
    call: CallOptions & Route,
  ): Promise<string | undefined> {
    // `read_result` needs no permission, since it only pages through the result of a call that was allowed.
    if (isReader(tool)) return undefined;
    return (await viewRefusal(tool, input)) ?? gate.check(tool, input, call);
  }

  async function run(
    tool: Tool,
    given: unknown,
    context: CallContext,
    arrival: Route & Pick<CallOptions, "approved">,
  ): Promise<ToolResult> {
    const { signal, callId } = context;
    const checked = await validated(tool, given);
    if ("issues" in checked) {
      // A model that runs a tool through `call_tool` may never have seen its schema.
      const hints = arrival.isIndirect
        ? [`Its inputSchema: ${JSON.stringify(tool.inputSchema)}`]
        : aliasNotes(tool, checked.issues);
      const advice = `The input of ${tool.name} is invalid. Correct it and call again.`;
      return errorResult([advice, ...checked.issues, ...hints].join("\n"));
    }
    const refusal = await refusalOf(tool, checked.value, { signal, callId, ...arrival });
    if (refusal !== undefined) return errorResult(`${tool.name} was not run: ${refusal}.`);
    signal?.throwIfAborted();
    const result = await abortable(tool.call(checked.value, withSafeProgress(context)), signal);
    if (!Array.isArray(result?.content)) throw new Error("it ran, but gave no { content: [...] }");
    if (arrival.isSearch) return result;
    return withoutFoundTools(hasCallTool && tool.origin ? withoutUpdateTags(result) : result);
  }

  function throughMiddleware(
    tool: Tool,
    given: unknown,
    call: CallOptions,
    route: Route,
  ): Promise<ToolResult> {
    // Keep `approved` out of the context: a tool that passed its context to another call would approve that call too.
    const { approved, appendUpdates: _appendUpdates, ...context } = call;
    if (options.onElicit) context.onElicit ??= options.onElicit;
    const from = (index: number, input: unknown): Promise<ToolResult> => {
      const wrapper = middleware[index];
      if (!wrapper) return run(tool, input, context, { approved, ...route });
      return wrapper({ tool, input, context }, (changed = input) => from(index + 1, changed));
    };
    return from(0, given);
  }

  async function unknownTool(name: string): Promise<ToolResult> {
    const names = (await visible()).tools.map((item) => item.name);
    const near = nearestNames(name, names);
    const advice = near.length > 0 ? ` Did you mean: ${near.join(", ")}?` : "";
    return errorResult(`There is no tool "${name}" here.${advice}`);
  }

  async function call(
    name: string,
    input: unknown,
    context: CallOptions,
    isIndirect: boolean,
  ): Promise<ToolResult> {
    try {
      if (isWrapped(name)) {
        const inner = innerCall(input);
        return await call(inner.name, inner.input, context, true);
      }
      const { tool, obstacle } = await abortable(lookUp(name), context.signal);
      if (obstacle !== undefined) return errorResult(`${name} was not run: ${obstacle}`);
      if (!tool) return await unknownTool(name);
      return await throughMiddleware(tool, readInput(tool, input), context, routeOf(tool, isIndirect));
    } catch (error) {
      context.signal?.throwIfAborted();
      return errorResult(`${name} failed: ${errorMessage(error)}`);
    }
  }

  return {
    call: (name, input, context) => call(name, input, context, false),
    check: (name, input) => decide(name, input, false).catch(denial),
    checkExternal: (tool, input) => decideExternal(tool, input).catch(denial),
  };
}
