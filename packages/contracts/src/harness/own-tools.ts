// Handles the tools that a harness runs itself: checks calls against the policy, and finds their nested instructions.
import { SaddleryError } from "../error.js";
import { isRecord } from "../text.js";
import type { Verdict } from "../tools/tool.js";
import { joinTexts } from "./parts.js";
import { fromItsFolder, stricter, withResolvedPaths } from "./readings.js";
import type { HarnessOptions, HarnessSession } from "./types.js";

/** A call of one of the harness's own tools. */
export interface OwnCall {
  name: string;
  input: unknown;
  id?: string;
  /** The current working directory, for a shell that keeps it between calls. */
  shellFolder?: string;
}

/** What an adapter knows about the tools that are built into its harness. */
export interface BuiltInTools {
  /** Maps a tool's name to a standard name, such as `Read` or `Bash`, that rules may also use for it. */
  aliases?: Record<string, string>;
  /** The name of its shell tool, if that is not among the names that `Bridge.tools` is given. */
  shell?: string;
  /**
   * Maps a path in a tool's input to the workspace path, or to every path that it could mean. The user's `resolvePath`
   * option overrides this.
   */
  resolvePath?(path: string, toolName: string): string | string[];
  /** Splits a call that does several operations into one input for each. Must return at least one. */
  split?(input: unknown, toolName: string): unknown[];
}

/** What an adapter asks about the tools that its harness runs itself. */
export interface OwnTools {
  isGuarded(name: string): boolean;
  /** Call this for a tool that the adapter cannot block. Throws `guard-impossible`, with `reason`, if it is guarded. */
  requireUnguarded(name: string, reason: string): void;
  /** Whether a tool with this JSON Schema for its input can bring nested instructions. */
  touchesFiles(name: string, inputSchema: unknown): boolean;
  /** A tool that is not guarded is always allowed. */
  check(call: OwnCall): Promise<Verdict>;
  /** Call this right before a tool runs. Returns the refusal text for the model, or undefined if the call may run. */
  refusal(call: OwnCall, approved: boolean): Promise<string | undefined>;
  /** The nested instructions that a call has newly brought, or "". Ask only after a call that succeeded. */
  instructionsFor(call: OwnCall): Promise<string>;
}

const PATH_FIELD = /^((file|notebook|dir|target)_?)?paths?$|^(file|file_?name|dir|directory)$/i;
/**
 * The most paths of one call to look at. A call with more is about a whole tree, and each path costs a search of
 * its folders.
 */
const MAX_PATHS = 100;
const FILE_RULE = /^\s*(read|edit)\s*\(/i;
const UNGUARDED: Verdict = { decision: "allow", reason: "it is not under the policy" };

const fieldsOf = (input: unknown): string[] => (isRecord(input) ? Object.keys(input) : []);

const entryOf = <Value>(table: Record<string, Value> | undefined, name: string): Value | undefined =>
  table && Object.hasOwn(table, name) ? table[name] : undefined;

export function createOwnTools(
  session: HarnessSession,
  options: HarnessOptions,
  builtIn: BuiltInTools,
): OwnTools {
  const { guard = false, subjects } = options;
  const { registry } = session;
  const resolvePath: BuiltInTools["resolvePath"] = options.resolvePath ?? builtIn.resolvePath;
  if (typeof guard !== "boolean" && !Array.isArray(guard))
    throw new SaddleryError("usage", "guard must be true, false or a list of tool names.");
  if (guard !== false && !registry)
    throw new SaddleryError("usage", "guard needs a policy. Give { registry: createRegistry({ policy }) }.");
  /**
   * Denied calls are remembered. They never went through approval, so they must stay denied even if the rules
   * change before they run.
   */
  const denied = new Map<string, Verdict>();

  const aliasOf = (name: string): string | undefined =>
    entryOf(options.aliases, name) ?? entryOf(builtIn.aliases, name);
  /** The `guard` list matches tools as rules do: case-insensitively, by name or by alias. */
  function isGuarded(name: string): boolean {
    if (typeof guard === "boolean") return guard;
    const names = [name, aliasOf(name) ?? name].map((known) => known.toLowerCase());
    return guard.some((listed) => names.includes(listed.toLowerCase()));
  }
  const pathFields = (name: string, fields: string[]): string[] =>
    entryOf(subjects, name)?.paths ?? fields.filter((field) => PATH_FIELD.test(field));

  function readingsOf({ name, input }: OwnCall): unknown[] {
    const inputs = builtIn.split?.(input, name) ?? [input];
    if (!resolvePath) return inputs;
    return inputs.flatMap((part) =>
      withResolvedPaths(part, pathFields(name, fieldsOf(part)), (path) => resolvePath(path, name)),
    );
  }

  async function verdictOn(call: OwnCall): Promise<Verdict> {
    const { name, shellFolder } = call;
    if (!registry || !isGuarded(name)) return UNGUARDED;
    const tool = { name, alias: aliasOf(name), subject: entryOf(subjects, name) };
    const verdicts: Verdict[] = [];
    for (const input of readingsOf(call)) {
      verdicts.push(await registry.checkExternal(tool, input));
      const moved = fromItsFolder(input, shellFolder);
      const verdict = moved ? await registry.checkExternal(tool, moved) : undefined;
      // Only rules about files count here, since the `cd` is ours and needs no permission.
      if (verdict && FILE_RULE.test(verdict.rule ?? "")) verdicts.push(verdict);
    }
    return verdicts.reduce(stricter);
  }

  return {
    isGuarded,
    requireUnguarded(name, reason) {
      if (!isGuarded(name)) return;
      const message = `"${name}" cannot be put under the policy: ${reason}. Give guard a list of the other tools.`;
      throw new SaddleryError("guard-impossible", message);
    },
    touchesFiles(name, inputSchema) {
      const fields = fieldsOf(isRecord(inputSchema) && inputSchema.properties);
      return session.onFileTouched !== undefined && pathFields(name, fields).length > 0;
    },
    async check(call) {
      const verdict = await verdictOn(call);
      if (verdict.decision === "deny" && call.id !== undefined) denied.set(call.id, verdict);
      return verdict;
    },
    async refusal(call, approved) {
      const { name, id = "" } = call;
      const { decision, reason } = denied.get(id) ?? (await verdictOn(call));
      denied.delete(id);
      if (decision === "allow" || (decision === "ask" && approved)) return undefined;
      return `${name} was not run: ${reason}${decision === "ask" ? ", and the user has not approved it" : ""}.`;
    },
    async instructionsFor(call) {
      if (!session.onFileTouched) return "";
      const values = readingsOf(call)
        .filter(isRecord)
        .flatMap((input) => pathFields(call.name, Object.keys(input)).flatMap((field) => input[field]));
      const paths = [...new Set(values.filter((value) => typeof value === "string"))];
      const texts: string[] = [];
      for (const path of paths.slice(0, MAX_PATHS)) texts.push(await session.onFileTouched(path));
      return joinTexts(...texts);
    },
  };
}
