export {
  type GatedServers,
  type GatedServersOptions,
  gatedServers,
  type ServerPool,
} from "./gated-servers.js";
export { subagentLimits } from "./grants.js";
export type { Listing } from "./listing.js";
export { createSkillSession } from "./session.js";
export type * from "./types.js";
