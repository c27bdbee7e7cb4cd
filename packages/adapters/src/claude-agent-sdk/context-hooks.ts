// Claude Code gives the model only a preview of a hook's context that is over 10,000 characters. So a text is
// spread over several hooks of the same event.

const PART_LENGTH = 9900;
/**
 * Enough hooks to carry all the instruction files of one prompt. If a text is longer, its last part is oversized, and
 * Claude Code moves that part to a file.
 */
const HOOK_COUNT = 8;

interface HookEvent {
  hook_event_name: string;
  tool_use_id?: string;
  prompt?: string;
}

type Hook<Event> = (
  event: Event & HookEvent,
  id: unknown,
  options: { signal: AbortSignal },
) => Promise<object>;

/** Splits a text into numbered parts that each fit one hook, at line ends where possible. */
function partsOf(text: string): string[] {
  const parts: string[] = [];
  let rest = text;
  while (rest.length > PART_LENGTH && parts.length < HOOK_COUNT - 1) {
    const lineEnd = rest.lastIndexOf("\n", PART_LENGTH) + 1;
    const part = rest
      .slice(0, lineEnd > PART_LENGTH / 2 ? lineEnd : PART_LENGTH)
      .replace(/[\ud800-\udbff]$/, "");
    parts.push(part);
    rest = rest.slice(part.length);
  }
  if (rest !== "") parts.push(rest);
  return parts.length === 1
    ? parts
    : parts.map((part, index) => `[Part ${index + 1} of ${parts.length}]\n${part}`);
}

/** Hooks that together add the text for an event to the conversation. `textFor` is called once for each event. */
export function contextHooks<Event>(
  textFor: (event: Event, signal: AbortSignal) => Promise<string>,
): Hook<Event>[] {
  const running = new Map<string, { parts: Promise<string[]>; served: Set<number> }>();
  return Array.from({ length: HOOK_COUNT }, (_, index) => async (event, _id, { signal }) => {
    const key = event.tool_use_id ?? event.prompt ?? "";
    const known = running.get(key);
    // Each hook takes one part of an event's text. If this hook already took its part of the stored entry, that
    // entry is left over from an aborted event, so start a new one.
    const entry =
      known && !known.served.has(index)
        ? known
        : { parts: textFor(event, signal).then(partsOf), served: new Set<number>() };
    entry.served.add(index);
    running.set(key, entry);
    if (entry.served.size === HOOK_COUNT) running.delete(key);
    const additionalContext = (await entry.parts)[index];
    return additionalContext
      ? { hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext } }
      : {};
  });
}
