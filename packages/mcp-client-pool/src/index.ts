export type { Elicitation, ElicitationAnswer } from "@saddlery/contracts";
export { createPool } from "./pool.js";
export { tenantTokenStore } from "./tenant-tokens.js";
export { fileTokenStore, type StoredLogin, type TokenStore } from "./token-store.js";
export type * from "./types.js";
export { verifyServer } from "./verify.js";
