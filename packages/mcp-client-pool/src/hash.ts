/** SHA-256, in hex. Importing `node:crypto` as a module would also load Web Crypto, and slow a cached start. */
export function sha256(text: string): string {
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(text).digest("hex");
}
