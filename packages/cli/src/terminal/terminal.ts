import { isAbsolute, relative, sep } from "node:path";
import { type Diagnostic, SaddleryError, type Workspace } from "@saddlery/contracts";
import { align, type ColumnKind, wrap } from "./layout.js";

const COLOURS = { bold: 1, dim: 2, error: 31, warning: 33, info: 36 } as const;

/** Shows control characters instead of obeying them, since text from files and servers passes through here. */
export function printable(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Data goes to stdout; progress, questions and diagnostics go to stderr. */
export interface Terminal {
  line(text?: string): void;
  /** Text for a model or another program: byte for byte into a pipe, and made printable on a terminal. */
  verbatim(text: string): void;
  json(value: unknown): void;
  heading(text: string): void;
  /** The first row holds the titles. */
  table(rows: string[][], kinds: ColumnKind[]): void;
  /** An item of a list, with its text indented below it. Both are wrapped, and paths are shortened. */
  entry(title: string, text: string): void;
  note(text: string): void;
  /**
   * Shows a transient status: overwritten in place on a terminal, and one line each elsewhere. Call it without text to
   * clear the status.
   */
  progress(text?: string): void;
  diagnostics(diagnostics: readonly Diagnostic[], stream?: "stdout" | "stderr"): void;
  /** Shortens a path for display: relative to `cwd` if it is in the project, else relative to `~`, else absolute. */
  path(path: string): string;
  /**
   * Asks a question, and throws if the terminal is not interactive. With a `signal`, an abort or Ctrl-C resolves with
   * an empty answer, so that the caller can clean up.
   */
  ask(question: string, signal?: AbortSignal): Promise<string>;
  readonly isInteractive: boolean;
}

export async function createTerminal(workspace: Workspace): Promise<Terminal> {
  const { findProject, isInside } = await import("@saddlery/workspace");
  const { stdin, stdout, stderr } = process;
  const { root, folders } = findProject(workspace);
  const width = stdout.isTTY ? Math.min(Math.max(stdout.columns, 40), 120) : 80;
  const paint = (stream: NodeJS.WriteStream, style: keyof typeof COLOURS, text: string): string =>
    stream.isTTY && !workspace.env.NO_COLOR && workspace.env.TERM !== "dumb"
      ? `\x1b[${COLOURS[style]}m${text}\x1b[0m`
      : text;
  const path = (absolute: string): string => {
    // Leave alone what is not a file path, such as the location of a server's skill.
    if (!isAbsolute(absolute)) return absolute;
    if (isInside(root, absolute) && root !== workspace.home)
      return relative(folders[0] ?? root, absolute) || ".";
    return isInside(workspace.home, absolute) ? `~${sep}${relative(workspace.home, absolute)}` : absolute;
  };
  const withShortPaths = (message: string): string =>
    [root, workspace.home].reduce(
      (text, base) =>
        base.length < 2
          ? text
          : text.replace(new RegExp(`${base.replace(/\W/g, "\\$&")}[\\\\/]\\S*[\\w/]`, "g"), path),
      message,
    );
  const isInteractive = Boolean(stdin.isTTY && stderr.isTTY);

  return {
    path,
    isInteractive,
    line: (text = "") => void stdout.write(`${printable(text)}\n`),
    verbatim: (text) =>
      void stdout.write((stdout.isTTY ? printable(text) : text) + (text.endsWith("\n") ? "" : "\n")),
    json: (value) => void stdout.write(`${printable(JSON.stringify(value, null, 2))}\n`),
    heading: (text) => void stdout.write(`${paint(stdout, "bold", printable(text))}\n`),
    note: (text) => void stderr.write(`${printable(text)}\n`),
    table(rows, kinds) {
      const cells = rows.map((row) => row.map((cell) => printable(cell.replace(/\s+/g, " "))));
      const lines = align(cells, kinds, width - 2).map(
        (line, index) => `  ${index === 0 ? paint(stdout, "dim", line) : line}\n`,
      );
      stdout.write(rows.length > 1 ? lines.join("") : "  none\n");
    },
    entry(title, text) {
      const indented = (part: string, indent: string): string[] =>
        wrap(printable(withShortPaths(part)), width - indent.length).map((line) => `${indent}${line}\n`);
      stdout.write([...indented(title, "  "), ...indented(text, "    ")].join(""));
    },
    progress(text = "") {
      if (stderr.isTTY) stderr.write(`\r\x1b[K${printable(text).slice(0, stderr.columns - 1)}`);
      else if (text) stderr.write(`${printable(text)}\n`);
    },
    diagnostics(diagnostics, streamName = "stderr") {
      const stream = process[streamName];
      for (const { severity, code, message, path: file, line } of diagnostics) {
        const place = file === undefined ? "" : printable(`${path(file)}${line ? `:${line}` : ""}`);
        const title =
          `${severity} ${code} ${place}`.length + 2 > width ? `\n    ${place}` : ` ${place}`.trimEnd();
        const body = wrap(printable(withShortPaths(message)), width - 4).map((text) => `    ${text}\n`);
        stream.write(
          `  ${paint(stream, severity, severity)} ${paint(stream, "dim", code)}${title}\n${body.join("")}`,
        );
      }
    },
    async ask(question, signal) {
      if (!isInteractive) throw new SaddleryError("not-interactive", "There is no terminal to ask on.");
      const { createInterface } = await import("node:readline");
      const reader = createInterface({ input: stdin, output: stderr, signal });
      return new Promise((resolve) => {
        reader
          .on("SIGINT", () => (signal ? reader.close() : process.exit(130)))
          .on("close", () => resolve(""));
        reader.question(printable(question), (answer) => {
          resolve(answer.trim());
          reader.close();
        });
      });
    },
  };
}
