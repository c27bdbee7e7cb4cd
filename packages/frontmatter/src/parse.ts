import { type Diagnostic, SaddleryError } from "@saddlery/contracts";
import { hasSpeaker } from "./dialogue.js";
import { type HeaderSpan, locateHeader } from "./locate.js";
import { parseSimpleYaml } from "./simple-yaml.js";
import type { Frontmatter, FrontmatterOptions, Report } from "./types.js";

const OTHER_LANGUAGE = /^\s*---[ \t]*(?!ya?ml\s*$)([a-z]+)[ \t]*$/i;

/** The full parser, loaded on first use. It is cached, since another `import()` costs as much as parsing a header. */
let fullParser: Promise<typeof import("./full-yaml.js")> | undefined;

function isOver(text: string, maxBytes: number): boolean {
  return text.length * 3 > maxBytes && new TextEncoder().encode(text).length > maxBytes;
}

function fieldLine(lines: string[], field: string, firstLine: number): number | undefined {
  const index = lines.findIndex((line) => line.startsWith(field) && /^\s*:/.test(line.slice(field.length)));
  return index < 0 ? undefined : firstLine + index;
}

/** The fast path for a typical file: exact `---` fences around simple YAML. Returns undefined for any other. */
function parseUsual(text: string, options: FrontmatterOptions, maxBytes: number): Frontmatter | undefined {
  const end = text.startsWith("---\n") ? text.indexOf("\n---\n", 3) : -1;
  if (end < 0) return undefined;
  const source = text.slice(4, end);
  const header = isOver(source, maxBytes) ? undefined : parseSimpleYaml(source);
  if (!header || hasSpeaker(header)) return undefined;
  for (const field in header) {
    if (typeof header[field] === "object" && options.textFields?.includes(field)) return undefined;
  }
  const lineOf = (field: string): number | undefined => fieldLine(source.split("\n"), field, 2);
  let bodyLine = 3;
  for (let at = 3; at < end; at = text.indexOf("\n", at + 1)) bodyLine++;
  return {
    header,
    body: text.slice(end + 5),
    bodyLine,
    lineOf,
    diagnostics: [],
  };
}

function bodyOf(lines: string[], { preface, bodyStart, bodyEnd }: HeaderSpan): string {
  return [...preface, ...lines.slice(bodyStart, bodyEnd)].join("\n");
}

async function parseUnusual(
  text: string,
  options: FrontmatterOptions,
  maxHeaderBytes: number,
): Promise<Frontmatter> {
  const { path, textFields = [] } = options;
  const diagnostics: Diagnostic[] = [];
  const reporter =
    (code: string, offset: number, severity: Diagnostic["severity"] = "warning"): Report =>
    (index, message) => {
      diagnostics.push({
        code,
        severity,
        message,
        ...(path !== undefined && { path }),
        line: offset + index + 1,
      });
    };
  const headless: Frontmatter = { body: text, bodyLine: 1, lineOf: () => undefined, diagnostics };
  const refuse = (code: string, message: string): Frontmatter => {
    reporter(code, 0, "error")(0, message);
    return headless;
  };

  const lines = text.split("\n");
  const language = OTHER_LANGUAGE.exec(lines.find((line) => line.trim()) ?? "")?.[1];
  if (language && lines.includes("---")) {
    return refuse(
      "header-language",
      `The header is marked as ${language}, and is never run. Write it as YAML, after a bare ---.`,
    );
  }
  const span = locateHeader(lines, reporter("header-repaired", 0));
  if (!span) return headless;
  // Text pasted from a web page has no-break spaces, which YAML does not take for spaces.
  const headerLines = lines.slice(span.start, span.end).map((line) => line.replaceAll("\u00a0", " "));
  if (isOver(headerLines.join("\n"), maxHeaderBytes)) {
    return refuse(
      "header-too-large",
      `The header is over the limit of ${maxHeaderBytes} bytes. Shorten it, or raise maxHeaderBytes.`,
    );
  }
  fullParser ??= import("./full-yaml.js");
  const { parseFullYaml } = await fullParser;
  try {
    return {
      header: parseFullYaml(
        headerLines,
        textFields,
        reporter("header-repaired", span.start),
        reporter("header-comment", span.start),
      ),
      body: bodyOf(lines, span),
      bodyLine: span.bodyStart + 1 - span.preface.length,
      lineOf: (field) => fieldLine(headerLines, field, span.start + 1),
      diagnostics,
    };
  } catch (error) {
    if (error instanceof SaddleryError) return refuse(error.code, error.message);
    throw error;
  }
}

/**
 * Splits Markdown into its YAML header and its body. Never rejects: an ordinary mistake is mended with a
 * warning, and a header that is code, oversized or an alias bomb is refused with an error diagnostic.
 */
export async function parseFrontmatter(
  input: string,
  options: FrontmatterOptions = {},
): Promise<Frontmatter> {
  const { maxHeaderBytes = 64 * 1024 } = options;
  const isClean = input[0] !== "\uFEFF" && !input.includes("\r");
  // A file converted to CRLF twice has \r\r\n.
  const text = isClean ? input : input.replace(/^\uFEFF+/, "").replace(/\r{0,2}\n|\r/g, "\n");
  return parseUsual(text, options, maxHeaderBytes) ?? parseUnusual(text, options, maxHeaderBytes);
}
