export type { Listing } from "./listing.js";
export { createSkillSession } from "./session.js";
export type * from "./types.js";
