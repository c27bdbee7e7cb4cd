/** The codes with which a system says that a path leads nowhere. */
const CODES: unknown[] = ["ENOENT", "ENOTDIR", "ELOOP"];

export const isMissing = (error: unknown): boolean =>
  typeof error === "object" && error !== null && "code" in error && CODES.includes(error.code);

/** It has the system's code, which spares the reader a `stat` to learn why a request failed. */
export const missing = (path: string): Error =>
  Object.assign(new Error(`There is no ${path}`), { code: "ENOENT" });
