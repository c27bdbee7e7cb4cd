// Descriptions of agents often go on with example conversations, whose `user:` lines look like fields.

const SPEAKER = /^(user|human|assistant)[ \t]*:/i;
const CAPTION = /^(Context|Examples?( \d+)?|Commentary|Note|Scenario)[ \t]*:/;
const TAG = /<\/?example>/;
const FIELD = /^[\p{L}_][\p{L}\p{N}_./-]*[ \t]*:/u;

/** Whether a header that parsed as valid YAML has an `assistant` key, and so may contain a conversation. */
export const hasSpeaker = (header: object): boolean => "assistant" in header || "Assistant" in header;

/**
 * The last line of the conversation that continues the text on line `start`, or else `start`. It ends at the
 * first field that is neither a speaker, a caption, nor inside an `<example>` that is closed later.
 */
export function endOfDialogue(lines: readonly string[], start: number): number {
  const lastClosing = lines.findLastIndex((line) => line.includes("</example>"));
  let tagLine = start;
  let tag: string | undefined;
  /** Whether the next tag from line `index` on is `</example>`. After another `<example>`, it would close that one. */
  const isClosedFrom = (index: number): boolean => {
    if (index > lastClosing) return false;
    while (tagLine < index || !tag) {
      tagLine++;
      tag = TAG.exec(lines[tagLine] ?? "")?.[0];
    }
    return tag === "</example>";
  };
  const speakers = new Set<string>();
  let isInExample = false;
  let hasExample = false;
  let end = start;
  for (let index = start; index < lines.length; index++) {
    const line = lines[index] ?? "";
    const speaker = SPEAKER.exec(line)?.[1];
    if (index > start && FIELD.test(line)) {
      const isEnclosed = isInExample && isClosedFrom(index);
      if (!speaker && !isEnclosed && !CAPTION.test(line)) break;
      if (speaker) speakers.add(speaker.toLowerCase());
      if (speaker || isEnclosed) end = index;
      hasExample ||= isEnclosed;
    }
    const opening = line.lastIndexOf("<example>");
    const closing = line.lastIndexOf("</example>");
    if (opening !== closing) isInExample = opening > closing;
  }
  // A lone `user:` may well be a field.
  return hasExample || (speakers.has("assistant") && speakers.size > 1) ? end : start;
}
