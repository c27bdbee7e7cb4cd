// The rules for names and paths that come from a source or a lock, and become part of a path here.
const NAME = /^[\p{L}\p{N}](?:[\p{L}\p{N}._-]{0,126}[\p{L}\p{N}_-])?$/u;
/** Matches `.git`, including the other spellings that open the same folder on Windows and macOS. */
const GIT_FOLDER = /^(\.git[. ]*(:.*)?|git~1)$/i;

export const isInstallName = (name: string): boolean => NAME.test(name);

/** Converts a name such as "PDF tools" to a folder name. The result may still fail `isInstallName`. */
export function folderNameFor(name: string): string {
  return name.normalize("NFC").replace(/[^\p{L}\p{N}._-]+/gu, "-");
}

function isPlainPart(part: string): boolean {
  if (/^[. ]*$|[\\\p{Cc}]/u.test(part)) return false;
  if (process.platform === "win32" && part.includes(":")) return false;
  return !GIT_FOLDER.test(part.replace(/\p{Default_Ignorable_Code_Point}/gu, ""));
}

/** Whether a path with `/` stays below its folder, and out of any `.git`. */
export function isPlainPath(path: string): boolean {
  return !/^[a-z]:/i.test(path) && path.split("/").every(isPlainPart);
}

/** Joins paths, dropping `.` and empty segments. Returns undefined if nothing is left, meaning the folder itself. */
export function tidyPath(...paths: (string | undefined)[]): string | undefined {
  const parts = paths.flatMap((path) => path?.split("/") ?? []);
  return parts.filter((part) => part !== "" && part !== ".").join("/") || undefined;
}

/** A branch, tag or commit that git cannot take for an option, a pattern or a refspec. */
export function isPlainRef(ref: string): boolean {
  return /^[^-+/.]/.test(ref) && !/[\s\p{Cc}:*?^~[\\]|\.\.|@\{/u.test(ref);
}

/** Orders by UTF-8 bytes, which is the same in every locale and language. */
export const compareBytes = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));
