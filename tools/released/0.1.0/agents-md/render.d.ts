import type { Instruction, Prompt, Section } from "./types.js";
export interface RenderOptions {
    invariants?: readonly string[];
    instructions?: readonly Instruction[];
    turn?: string;
    maxBytes?: number;
    precedence?: "layered" | "specific";
}
export declare const joined: (sections: Section[]) => string;
export declare function renderInstructions({ instructions, maxBytes, precedence, }: RenderOptions): Omit<Prompt, "text">;
export declare function renderPrompt(options: RenderOptions): Prompt;
