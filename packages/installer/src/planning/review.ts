// What a person is shown before a skill or plugin is written.
import { isUtf8 } from "node:buffer";
import { findHiddenText } from "@saddlery/skills-core";
import { decodeText } from "@saddlery/workspace";
import { type Content, type ContentFile, sizeOf } from "../content.js";
import type { InstallReview } from "../types.js";

const SCRIPT_NAME = /\.(sh|bash|zsh|fish|py|rb|pl|php|lua|[cm]?[jt]s|ps1|bat|cmd|exe|jar)$/i;

function isScript({ path, bytes, executable }: ContentFile): boolean {
  return executable || SCRIPT_NAME.test(path) || bytes.toString("latin1", 0, 2) === "#!";
}

function hiddenTextIn({ path, bytes }: ContentFile): InstallReview["hiddenText"] {
  // Always treat Markdown and text files as text, so that a stray byte cannot exempt a file that models read from the
  // scan.
  const isText = /\.(md|mdc|txt)$/i.test(path) || isUtf8(bytes) || !bytes.includes(0);
  const texts = isText ? [path, isUtf8(bytes) ? bytes.toString() : decodeText(bytes)] : [path];
  return texts.flatMap(findHiddenText).map((found) => ({ path, ...found }));
}

/** A header's line with one of these keys, and the indented lines or list items below it. */
const REQUESTING_FIELD =
  /^["']?(?:allowed[-_]?tools|hooks)["']?[ \t]*:.*(?:\r?\n(?:[ \t].*|- .*|(?=\r?\n)))*/gim;
/** A command whose output takes its place: in backticks after a `!`, or in a fence that is marked with one. */
const INLINE_COMMAND = /(?<!\S)!`[^`\n]+`|```!\r?\n[^`]+```/g;

/**
 * Finds what a skill or command file asks of a client: allowed tools, hooks and inline commands. The text is quoted as
 * written and not parsed, since each client that acts on it has its own parser.
 */
function requestsIn({ path, bytes }: ContentFile): InstallReview["requests"] {
  if (!/(^|\/)SKILL\.md$|^commands\/.*\.md$/i.test(path)) return [];
  const text = decodeText(bytes);
  const header = /^\s*---[\s\S]*?\n---/.exec(text)?.[0] ?? "";
  const found = [...(header.match(REQUESTING_FIELD) ?? []), ...(text.match(INLINE_COMMAND) ?? [])];
  return found.map((quoted) => ({ path, description: quoted.replace(/\s+/g, " ").trim() }));
}

function compare(old: Content, content: Content): InstallReview["changes"] {
  const left = new Map(old.map((file) => [file.path, file]));
  const added: string[] = [];
  const changed: string[] = [];
  for (const { path, bytes, executable } of content) {
    const before = left.get(path);
    left.delete(path);
    if (!before) added.push(path);
    else if (!before.bytes.equals(bytes) || before.executable !== executable) changed.push(path);
  }
  return { added, changed, removed: [...left.keys()] };
}

export function reviewContent(
  content: Content,
  old: Content | undefined,
): Omit<InstallReview, "kind" | "name" | "source" | "servers"> {
  return {
    files: content.length,
    bytes: sizeOf(content),
    scripts: content.filter(isScript).map(({ path }) => path),
    requests: content.flatMap(requestsIn),
    hiddenText: content.flatMap(hiddenTextIn),
    changes: old && compare(old, content),
  };
}
