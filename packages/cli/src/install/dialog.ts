// What the installing commands show and ask before they write. All of it goes to stderr.

import { type Diagnostic, SaddleryError } from "@saddlery/contracts";
import { escapeInvisible } from "@saddlery/contracts/internal";
import type { InstallChoice, InstallReview } from "@saddlery/installer";
import type { Terminal } from "../terminal/terminal.js";

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function linesOf({
  kind,
  name,
  source,
  previousSource,
  requests,
  files,
  bytes,
  scripts,
  hiddenText,
  servers,
  changes,
}: InstallReview): string[] {
  const size = bytes < 1000 ? counted(bytes, "byte") : `${Math.round(bytes / 1000)} kB`;
  return [
    `${name}: a ${kind} of ${counted(files, "file")}, ${size}`,
    `  from     ${source}`,
    ...(previousSource ? [`  was      ${previousSource}`] : []),
    ...Object.entries(changes ?? {}).flatMap(([how, paths]) =>
      paths.map((path) => `  ${how.padEnd(8)} ${path}`),
    ),
    ...scripts.map((path) => `  script   ${path}`),
    ...requests.map(({ path, description }) => `  asks     ${path} has ${description}`),
    ...hiddenText.map(({ path, line, description }) => `  hidden   ${path}:${line} has ${description}`),
    ...servers.flatMap((server) => [
      `  server   ${server.name}: ${server.runs}`,
      ...server.settings.map((setting) => `           ${setting}`),
    ]),
  ];
}

export async function askWhich(
  terminal: Terminal,
  found: InstallChoice[],
  signal: AbortSignal,
): Promise<string[]> {
  terminal.progress();
  for (const [index, { name, description }] of found.entries()) {
    const line = escapeInvisible(
      `${String(index + 1).padStart(3)}  ${name}  ${description.replace(/\s+/g, " ")}`,
    );
    terminal.note(line.length > 79 ? `${line.slice(0, 78)}…` : line);
  }
  const names = found.map(({ name }) => name);
  for (;;) {
    const answer = await terminal.ask('Which? Give numbers or names, or "all": ', signal);
    if (answer === "all") return names;
    const words = answer.split(/[\s,]+/).filter(Boolean);
    const chosen = words.map((word) => (names.includes(word) ? word : (names[Number(word) - 1] ?? word)));
    const unknown = chosen.find((name) => !names.includes(name));
    if (unknown === undefined) return chosen;
    terminal.note(`"${unknown}" is not in the list.`);
  }
}

/** Shows the reviews even with `yes`, so that a log has what was agreed to. */
export async function askToWrite(
  terminal: Terminal,
  reviews: InstallReview[],
  diagnostics: Diagnostic[],
  { yes, aboutServers, signal }: { yes?: boolean; aboutServers?: string; signal: AbortSignal },
): Promise<boolean> {
  terminal.progress();
  for (const line of reviews.flatMap(linesOf)) terminal.note(escapeInvisible(line));
  terminal.diagnostics(diagnostics);
  if (yes) return true;
  if (!terminal.isInteractive)
    throw new SaddleryError(
      "not-interactive",
      "Nothing was changed. Answer yes on a terminal, or pass --yes.",
    );
  const also =
    aboutServers && reviews.some(({ servers }) => servers.length > 0) ? `, and ${aboutServers}` : "";
  return /^y(es)?$/i.test(
    await terminal.ask(`Install ${reviews.length === 1 ? "this" : "these"}${also}? [y/N] `, signal),
  );
}
