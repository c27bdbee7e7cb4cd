import type { Report } from "./types.js";

/** Where a header's lines lie in a file: from `start` up to, not including, `end`. */
export interface HeaderSpan {
  start: number;
  end: number;
  /** Text above the header that belongs to the body. */
  preface: string[];
  bodyStart: number;
  bodyEnd: number;
}

/** Matches a `---` fence, or the dash that a word processor turns it into. */
const FENCE = /^(?:-{3,}|[—–][—–-]*)\s*$/;
const FIELD = /^\s*["']?[\p{L}_][\p{L}\p{N}_.-]*["']?\s*[:：]/u;
const MAIN_FIELD = /^\s*(?:name|description)\s*[:：]/i;
const HEADING = /^#{1,6} /;
const MAX_PREFACE_LINES = 20;

const isBlank = (line: string | undefined): boolean => !line?.trim();

/** Whether the lines up to the next fence are fields, and not prose between two horizontal rules. */
function fieldsFollow(lines: string[], start: number, needsMainField: boolean): boolean {
  let sawText = false;
  for (let index = start; index < lines.length; index++) {
    const line = lines[index] ?? "";
    if (FENCE.test(line)) return !sawText && !needsMainField;
    if (MAIN_FIELD.test(line) && !(sawText && needsMainField && isBlank(lines[index - 1]))) return true;
    if (isBlank(line) || line.startsWith("#")) continue;
    if (!sawText && FIELD.test(line) && !needsMainField) return true;
    if (!sawText && !FIELD.test(line) && needsMainField) return false;
    sawText = true;
  }
  return false;
}

/** Where the body plainly begins, in a header that was never closed. */
function bodyBegins(lines: string[], start: number, end: number, needsHeading: boolean): number | undefined {
  let heading: number | undefined;
  for (let index = start + 1; index < end; index++) {
    const line = lines[index] ?? "";
    if (isBlank(line)) continue;
    if (HEADING.test(line)) heading ??= index;
    else if (FIELD.test(line) || /^(\s|#|- )/.test(line)) heading = undefined;
    else if (heading !== undefined) return heading;
    else if (!needsHeading && isBlank(lines[index - 1])) return index;
  }
  return needsHeading ? undefined : heading;
}

/** Takes off a closing fence that is glued to the end of a line, or is one hyphen short. */
function withoutFence(line: string): string {
  const text = line.trimEnd();
  // The lookbehind lets only the start of a run of hyphens be tried.
  const fence = text.trimStart() === "--" ? 0 : text.search(/(?<!-)-{3,}$/);
  return fence < 0 ? line : text.slice(0, fence).trimEnd();
}

function findEnd(lines: string[], start: number, report: Report): Pick<HeaderSpan, "end" | "bodyStart"> {
  const fence = lines.findIndex(
    (line, index) => index >= start && (FENCE.test(line) || /^\.\.\.\s*$/.test(line)),
  );
  const limit = fence < 0 ? lines.length : fence;
  // A later horizontal rule must not pass for the closing fence.
  const body = bodyBegins(lines, start, limit, fence >= 0);
  const glued = lines.findIndex((line, index) => index >= start && index < limit && /^---+[^-]/.test(line));
  if (glued >= 0 && glued <= (body ?? limit)) {
    report(glued, "The closing --- needs a line of its own.");
    lines[glued] = lines[glued]?.replace(/^-+\s*/, "") ?? "";
    return { end: glued, bodyStart: glued };
  }
  if (fence >= 0 && body === undefined) return { end: fence, bodyStart: fence + 1 };
  const end = body ?? lines.length;
  const last = lines.findLastIndex((line, index) => index < end && !isBlank(line));
  report(last, "The header needs a closing --- on a line of its own.");
  lines[last] = withoutFence(lines[last] ?? "");
  return { end, bodyStart: end };
}

/** Finds the header in a file's lines. Takes stray fence characters out of `lines` as it goes. */
export function locateHeader(lines: string[], report: Report): HeaderSpan | undefined {
  let first = lines.findIndex((line) => !isBlank(line));
  let bodyEnd = lines.length;
  const wrapper = /^(`{3,})\w*\s*$/.exec(lines[first] ?? "")?.[1];
  const wrapped = wrapper !== undefined && FENCE.test(lines[first + 1] ?? "");
  if (wrapped) first++;

  const opening = lines[first] ?? "";
  let start: number | undefined;
  let preface: string[] = [];
  let problem: string | undefined;
  if (FENCE.test(opening.trim()) || /^---\s*ya?ml\s*$/i.test(opening)) {
    if (fieldsFollow(lines, first + 1, false)) start = first + 1;
    if (wrapped) problem = "The header should not be inside a code fence.";
    else if (first > 0 || opening.trimEnd() !== "---")
      problem = "The file's first line should be exactly ---.";
  } else if (MAIN_FIELD.test(opening.replace(/^-+/, ""))) {
    start = first;
    lines[first] = opening.replace(/^-+\s*/, "");
    problem = "The header needs an opening --- on a line of its own.";
  } else {
    const fence = lines.slice(0, first + MAX_PREFACE_LINES).findIndex((line) => FENCE.test(line));
    preface = lines.slice(first, fence);
    const isExample = preface.some((line) => /^\s*(```|~~~)/.test(line));
    if (fence >= 0 && !isExample && fieldsFollow(lines, fence + 1, true)) start = fence + 1;
    problem = "The header should come first, with nothing above it.";
  }
  if (start === undefined) return undefined;
  if (problem) report(Math.max(first, start - 1), problem);

  let { end, bodyStart } = findEnd(lines, start, report);
  if (wrapped) {
    const last = lines.findLastIndex((line) => !isBlank(line));
    if (lines[bodyStart]?.trim() === wrapper) bodyStart++;
    else if (lines[last]?.trim() === wrapper) bodyEnd = last;
  }
  return { start, end, preface, bodyStart, bodyEnd };
}
