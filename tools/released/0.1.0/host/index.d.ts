export { createHost } from "./host.js";
export type * from "./types.js";
