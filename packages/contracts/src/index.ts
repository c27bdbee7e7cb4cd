export type * from "./agents.js";
export type { Diagnostic } from "./diagnostic.js";
export { errorMessage, SaddleryError } from "./error.js";
export type * from "./mcp.js";
export { compareText, escapeAttribute, isRecord } from "./text.js";
export type * from "./tool.js";
export { errorResult, textResult } from "./tool-result.js";
export type { Workspace } from "./workspace.js";
