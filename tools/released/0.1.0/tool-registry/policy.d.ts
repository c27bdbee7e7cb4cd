import type { Policy, PolicyOptions } from "./policy-types.js";
export declare function createPolicy(options?: PolicyOptions): Policy;
