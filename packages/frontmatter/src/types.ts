import type { Diagnostic } from "@saddlery/contracts";

/** Every scalar is the author's own text, so `007` and `1.10` survive. An empty value is null. */
export type HeaderValue = string | null | HeaderValue[] | { [key: string]: HeaderValue };

/** A header's fields. */
export type Header = Record<string, HeaderValue>;

/** How to read a file. */
export interface FrontmatterOptions {
  /** Named in diagnostics. */
  path?: string;
  /** Fields that hold prose: `[city]` stays text in them, and a tail lost to ` #` is reported. */
  textFields?: readonly string[];
  /** Default: 64 KiB. */
  maxHeaderBytes?: number;
}

/** A file, taken apart. Line ends are `\n` throughout. */
export interface Frontmatter {
  /** Undefined if the file has none, or if it was refused: then a diagnostic is an error. */
  header?: Header;
  body: string;
  /** The line of the file on which `body` starts. */
  bodyLine: number;
  /** The line of the file on which a top-level field stands. */
  lineOf(field: string): number | undefined;
  diagnostics: Diagnostic[];
}

/** Receives what was mended. `index` counts lines from 0. */
export type Report = (index: number, problem: string) => void;
