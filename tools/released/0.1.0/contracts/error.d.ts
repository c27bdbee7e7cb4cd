export declare class SaddleryError extends Error {
    readonly name = "SaddleryError";
    readonly code: string;
    constructor(code: string, message: string, options?: {
        cause?: unknown;
    });
    static [Symbol.hasInstance](value: unknown): boolean;
}
export declare function errorMessage(error: unknown): string;
