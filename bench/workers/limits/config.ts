import type { LimitCases } from "./limit-case.js";

export const configCases: LimitCases = {};
