export { type ConventionName, conventionNames, conventionSources, requestedSkillFolders, } from "./convention-sources.js";
export type { ConventionOptions } from "./conventions/convention.js";
export { type SkillDirectoryOptions, type SkillLimits, skillDirectory } from "./directory.js";
export { deleteSkill, type ImportOptions, importSkill, skillStorePath, } from "./store.js";
