/** An `@word` outside code, which is an import if it names a file. */
export interface Mention {
  /** What it may mean, likeliest first. */
  candidates: string[];
  line: number;
  /** It is plainly a path, so a missing file is worth a warning. */
  isPath: boolean;
}

export function mentionsIn(text: string): Mention[] {
  if (!text.includes("@")) return [];
  const mentions: Mention[] = [];
  let fence: string | undefined;
  let isIndentedCode = false;
  const lines = text.replace(/<!--.*?-->/gs, (comment) => comment.replace(/[^\n]/g, "")).split("\n");
  lines.forEach((line, index) => {
    const [, marker, info] = /^[\s>]*(?:[-*+] +|\d+\. +)?(`{3,}(?!.*`)|~{3,})(.*)/.exec(line) ?? [];
    const wasInCode = fence !== undefined;
    if (marker && !fence) fence = marker;
    else if (fence && marker?.startsWith(fence) && !info?.trim()) fence = undefined;
    if (line.trim())
      isIndentedCode =
        /^( {4}|\t)(?!\s*([-*+]|\d+\.) )/.test(line) && (isIndentedCode || !lines[index - 1]?.trim());
    if (wasInCode || fence || isIndentedCode) return;

    const prose = line.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
    for (const match of prose.matchAll(/(?<=^|[\s(*])@((?:\\ |\S)+)/g)) {
      const word = (match[1] ?? "").replaceAll("\\ ", " ");
      const bare = word.replace(/(#[\w-]*)?[.,;:!?)\]"'*。，]*$/, "");
      // A path that has its line to itself may hold spaces.
      const wholeLine = /^\s*(?:[-*+] +)?$/.test(prose.slice(0, match.index))
        ? [prose.slice(match.index + 1).trim()]
        : [];
      mentions.push({
        candidates: [...new Set([...wholeLine, word, bare])].filter(Boolean),
        line: index + 1,
        isPath: /^(\.\.?|~)\/|\.md$/i.test(bare),
      });
    }
  });
  return mentions;
}
