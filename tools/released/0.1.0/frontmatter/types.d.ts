import type { Diagnostic } from "@saddlery/contracts";
export type HeaderValue = string | null | HeaderValue[] | {
    [key: string]: HeaderValue;
};
export type Header = Record<string, HeaderValue>;
export interface FrontmatterOptions {
    path?: string;
    textFields?: readonly string[];
    maxHeaderBytes?: number;
}
export interface Frontmatter {
    header?: Header;
    body: string;
    bodyLine: number;
    lineOf(field: string): number | undefined;
    diagnostics: Diagnostic[];
}
export type Report = (index: number, problem: string) => void;
