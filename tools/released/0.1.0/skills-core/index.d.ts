export { type SubstitutionOptions, substitute } from "./arguments.js";
export { createCatalog } from "./catalog.js";
export type { Catalog, CatalogOptions, CatalogViewOptions } from "./catalog-types.js";
export { type InlineSkill, inlineSkills } from "./inline.js";
export { type ParsedSkill, type ParseSkillOptions, parseSkill, type SkillRules } from "./parse-skill.js";
export { filterByPaths } from "./paths.js";
export type * from "./skill.js";
export { type SubagentType, subagentType } from "./subagent.js";
