// Takes out of a file what a client does not send. Every step takes time in proportion to the text.
import { fenceIn } from "./imports.js";

const COMMENT_START = /^ {0,3}<!--/;
const LIST_ITEM = /^ {0,3}(?:[-*+]|\d{1,9}[.)])\s/;
/** A tag that has its line to itself starts a block of HTML, which goes on to a blank line. */
const LONE_TAG = /^ {0,3}<\/?[a-z][^<>]*>\s*$/i;

/** Removes a YAML header. Blank lines replace it, so that the rest keeps its line numbers. */
export function withoutHeader(text: string): string {
  const [opening] = /^---[ \t]*\n/.exec(text) ?? [];
  const end = opening ? text.indexOf("\n---", opening.length - 1) : -1;
  return end < 0 ? text : text.slice(0, end + 1).replace(/[^\n]+/g, "") + text.slice(end + "\n---".length);
}

/**
 * Removes the HTML comments that start a block. A comment in a sentence, a list, code or other HTML is kept, and so is
 * an unclosed one.
 */
export function withoutBlockComments(text: string): string {
  if (!text.includes("<!--")) return text;
  const lines = text.split("\n");
  const lastClosing = lines.findLastIndex((line) => line.includes("-->"));
  const kept: string[] = [];
  let comment: string[] = [];
  let openFence: string | undefined;
  let container: "list" | "html" | undefined;
  for (const [index, line] of lines.entries()) {
    const isBlank = line.trim() === "";
    if (container === "html" ? isBlank : /^\S/.test(line)) container = undefined;
    const startsComment = !openFence && !container && index <= lastClosing && COMMENT_START.test(line);
    if (startsComment || comment.length > 0) {
      comment.push(line);
      if (!line.includes("-->")) continue;
      const rest = comment.join("\n").replace(/<!--.*?(-->|$)/gs, (whole, end: string) => (end ? "" : whole));
      if (rest.trim() !== "") kept.push(rest);
      comment = [];
      continue;
    }
    kept.push(line);
    const fence = fenceIn(line);
    if (openFence) {
      if (fence?.marker.startsWith(openFence) && !fence.info.trim()) openFence = undefined;
    } else if (fence) openFence = fence.marker;
    else if (!container && LIST_ITEM.test(line)) container = "list";
    else if (!container && LONE_TAG.test(line)) container = "html";
  }
  return kept.join("\n");
}
