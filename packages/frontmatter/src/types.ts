import type { Diagnostic } from "@saddlery/contracts";

/** A header value. Scalars stay strings, so `007` and `1.10` are preserved. An empty value is null. */
export type HeaderValue = string | null | HeaderValue[] | { [key: string]: HeaderValue };

/** A header's fields. */
export type Header = Record<string, HeaderValue>;

/** How to read a file. */
export interface FrontmatterOptions {
  /** The file's path, for diagnostics. */
  path?: string;
  /** Fields that hold prose. In them, `[city]` is text, not a list, and text cut off by a ` #` comment is reported. */
  textFields?: readonly string[];
  /** Default: 64 KiB. */
  maxHeaderBytes?: number;
}

/** A file split into its header and body. Line ends are normalized to `\n`. */
export interface Frontmatter {
  /** Undefined if the file has no header, or if it was refused, in which case `diagnostics` has an error. */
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
