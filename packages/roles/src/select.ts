import {
  type Candidate,
  type Diagnostic,
  type Dimension,
  errorMessage,
  isRecord,
  type Selection,
  type SelectionRequest,
  type Selector,
} from "@saddlery/contracts";
import type { Mode } from "@saddlery/workspace";
import type { SelectionStore } from "./selection-store.js";

const DIMENSIONS: Dimension[] = ["models", "skills", "servers"];
const MAX_ATTEMPTS = 3;
const MAX_BRACES = 40;

/** How one role is configured. */
export interface SelectOptions extends SelectionRequest {
  flow: string;
  /** How each dimension is chosen. A dimension without a mode is skipped, and is absent from the result. */
  modes: Partial<Record<Dimension, Mode>>;
  store: SelectionStore;
  selector?: Selector;
  /**
   * Asks the user to choose. If this is absent or returns undefined, the role gets nothing in the pending dimensions,
   * and the user is asked again next time.
   */
  ask?(request: SelectionRequest): Selection | undefined | Promise<Selection | undefined>;
  signal?: AbortSignal;
}

/** The JSON objects in a reply that may have prose or a code fence around them. */
function* objectsIn(reply: string): Generator<Record<string, unknown>> {
  const [opens = [], closes = []] = [/\{/g, /\}/g].map((brace) =>
    [...reply.matchAll(brace)].slice(0, MAX_BRACES).map(({ index }) => index),
  );
  for (const [start, end] of opens.flatMap((open) => closes.map((close) => [open, close + 1]))) {
    try {
      yield JSON.parse(reply.slice(start, end));
    } catch {
      // Not this pair of braces.
    }
  }
}

/** Parses a selector's reply. Returns the selection, or a string that describes what is wrong with the reply. */
function readReply(reply: Selection | string, { candidates }: SelectionRequest): Selection | string {
  const objects = (typeof reply === "string" ? [...objectsIn(reply)] : [reply]).filter(isRecord) as Record<
    string,
    unknown
  >[];
  const found =
    objects.find((item) =>
      Object.keys(item).some((key) => /^(models?|skills|servers|mcpServers)$/.test(key)),
    ) ?? objects.find((item) => Object.keys(item).length === 0);
  if (!found) return "The reply holds no JSON object with the keys that were asked for.";
  const lists = {
    models: [found.models ?? found.model ?? []].flat(),
    skills: found.skills ?? [],
    servers: found.servers ?? found.mcpServers ?? [],
  };
  if (!Object.values(lists).every(Array.isArray)) return "Each value must be a list of names.";
  return candidates.models && !candidates.models.some(({ name }) => name === lists.models[0])
    ? "The model must be one of those listed."
    : (lists as Selection);
}

async function selectByItself(
  request: SelectionRequest,
  { selector, signal }: SelectOptions,
): Promise<Selection> {
  if (!selector) throw new Error("there is no selector");
  let correction: { reply: string; problem: string } | undefined;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const reply = await selector.select(request, { correction, signal });
    const outcome = readReply(reply, request);
    if (typeof outcome !== "string") return outcome;
    correction = { reply: typeof reply === "string" ? reply : JSON.stringify(reply), problem: outcome };
  }
  throw new Error(`${MAX_ATTEMPTS} replies were of no use. ${correction?.problem}`);
}

/** Returns a role's selection in a flow. Dimensions with no saved selection are chosen now, and saved. */
export async function selectForRole(
  options: SelectOptions,
): Promise<{ selection: Selection; diagnostics: Diagnostic[] }> {
  const { role, task, flow, modes, store, ask, signal } = options;
  const diagnostics: Diagnostic[] = [];
  const warn = (code: string, message: string): void =>
    void diagnostics.push({ code, severity: "warning", message });
  const inPlay = DIMENSIONS.filter((dimension) => modes[dimension]);
  const record: Selection = inPlay.length > 0 ? { ...(await store.get(flow, role.name)) } : {};
  const candidatesOf = (dimension: Dimension): Candidate[] => options.candidates[dimension] ?? [];
  const exists =
    (dimension: Dimension) =>
    (name: string): boolean =>
      candidatesOf(dimension).some((candidate) => candidate.name === name);

  async function decide(
    dimensions: Dimension[],
    choose: (request: SelectionRequest) => ReturnType<NonNullable<typeof ask>>,
  ): Promise<void> {
    const pending = dimensions.filter(
      (dimension) => !record[dimension] && candidatesOf(dimension).length > 0,
    );
    if (pending.length === 0) return;
    const answer = await choose({
      role,
      task,
      candidates: Object.fromEntries(pending.map((dimension) => [dimension, candidatesOf(dimension)])),
    });
    if (!answer)
      return warn(
        "selection-pending",
        `Nobody has chosen ${pending.join(" or ")} for the role "${role.name}", so it has none.`,
      );
    const chosen = Object.fromEntries(
      pending.map((dimension) => [dimension, [...new Set(answer[dimension])].filter(exists(dimension))]),
    );
    Object.assign(record, chosen);
    await store.set(flow, role.name, chosen);
  }

  await decide(
    inPlay.filter((dimension) => modes[dimension] === "auto"),
    (request) => selectByItself(request, options),
  ).catch((error: unknown) => {
    signal?.throwIfAborted();
    warn(
      "selection-fell-back",
      `Automatic selection for the role "${role.name}" fell back to manual: ${errorMessage(error)}`,
    );
  });
  await decide(inPlay, (request) => ask?.(request));

  const selection: Selection = {};
  for (const dimension of inPlay) {
    const gone = record[dimension]?.filter((name) => !exists(dimension)(name)) ?? [];
    if (gone.length > 0)
      warn(
        "selection-stale",
        `The role "${role.name}" had ${dimension} that are no longer available: ${gone.join(", ")}.`,
      );
    selection[dimension] = record[dimension]?.filter(exists(dimension)) ?? [];
  }
  return { selection, diagnostics };
}
