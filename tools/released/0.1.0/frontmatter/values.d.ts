import type { HeaderValue } from "./types.js";
export declare function asText(value: HeaderValue | undefined): string | undefined;
export declare function asBoolean(value: HeaderValue | undefined): boolean | undefined;
export declare function asList(value: HeaderValue | undefined, separators?: string): string[] | undefined;
