export { type AssembledPrompt, type AssembleOptions, assemblePrompt } from "./assemble.js";
export { createPromptCache, type PromptCache } from "./cache.js";
export { type FileSourceOptions, instructionFiles } from "./file-source.js";
export { nestedInstructions } from "./middleware.js";
export { type PresetName, presetNames } from "./presets.js";
export { type RenderOptions, renderPrompt } from "./render.js";
export type { SharedBudget } from "./shared-budget.js";
export type * from "./types.js";
