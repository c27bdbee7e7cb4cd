// Works out which form of an entry was approved before an edit, and which may be approved after it.
import { isRecord, type McpServerConfig } from "@saddlery/contracts";
import { isSameData, valueAt } from "../data.js";
import type { FormatContext, FoundServer } from "../format.js";
import { formatOf } from "../formats/index.js";
import { type Form, type Forms, formsOf } from "../loading/forms.js";
import type { Layer } from "../loading/layers.js";
import { type Reader, serverNamed } from "../loading/reading.js";
import type { PlacedServer } from "../switches/leftover-switches.js";
import type { ConfigTarget } from "../types.js";
import { mergedDown, type Stack, stackAround } from "./layers.js";

/** An entry as its file's data has it at one moment. */
export interface EntrySnapshot {
  server: FoundServer | undefined;
  stack: Stack;
  /** Undefined if there is no entry, or it is too malformed to decode. Nobody can have approved that. */
  forms: Forms | undefined;
  /** The other entries that give it fields. */
  givers: Layer[];
  /** Whether the config that runs is the user's own, and so needs no approval. */
  isUsers: boolean;
}

function formsIn(server: FoundServer, stack: Stack, context: FormatContext): Forms | undefined {
  try {
    return formsOf(server, context, mergedDown(stack, context));
  } catch {
    return undefined;
  }
}

export async function standingOf(
  target: ConfigTarget,
  placed: PlacedServer,
  read: Reader,
): Promise<EntrySnapshot> {
  const { name, data, context } = placed;
  const server = serverNamed(name, formatOf(target.client), data, context);
  const stack = await stackAround(target, placed, read);
  const merged = mergedDown(stack, context);
  return {
    server,
    stack,
    forms: server && formsIn(server, stack, context),
    givers: merged?.givers.filter((layer) => layer !== stack.own) ?? [],
    isUsers: (merged?.owner.source ?? context.location).scope === "user",
  };
}

/** Whether each value in `config` is in one of `known`, at the same keys. */
function isMadeOf(config: unknown, known: unknown[]): boolean {
  if (!isRecord(config)) return known.some((value) => isSameData(value, config));
  return Object.entries(config).every(([key, value]) =>
    isMadeOf(
      value,
      known.map((other) => valueAt(other, [key])),
    ),
  );
}

/**
 * The form of the entry that an edit may approve, if any. The user vouches for what they passed in, and for the
 * form that was `trusted` before, but not for anything that the project's other files would newly add.
 */
export function formToApprove(
  { forms, givers }: EntrySnapshot,
  given: McpServerConfig,
  before: EntrySnapshot,
  trusted: Form | undefined,
): Form | undefined {
  if (!forms) return undefined;
  if (trusted && trusted === before.forms?.alone) return forms.alone ?? forms.whole;
  const takesFromProject = givers.some(({ source }) => source.scope === "project");
  const isVouchedFor = !takesFromProject || isMadeOf(forms.whole.config, [given, trusted?.config]);
  return isVouchedFor ? forms.whole : forms.alone;
}

/** The form of a copy that inherits the original's approval: only what was copied, without what other files add. */
export function formOfCopy({ forms, givers }: EntrySnapshot): Form | undefined {
  return givers.length === 0 ? forms?.whole : (forms?.alone ?? forms?.whole);
}
