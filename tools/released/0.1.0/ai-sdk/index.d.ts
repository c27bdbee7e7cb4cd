export { pruneEachStep } from "./prune.js";
export { type Subagent, type SubagentRunnerOptions, subagentRunner } from "./runner.js";
export { modelSelector } from "./selector.js";
export { toolSet } from "./tool-set.js";
