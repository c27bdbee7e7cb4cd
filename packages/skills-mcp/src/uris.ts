// A skill's URIs are only names here, of any scheme. None is ever fetched, except through its server.

export const SKILL_FILE = "SKILL.md";

/** The form in which URIs are compared, with `.` and `..` resolved. Undefined for what is no URI. */
export function canonical(uri: unknown): string | undefined {
  return typeof uri === "string" && URL.canParse(uri) ? new URL(uri).href : undefined;
}

/**
 * Percent-decodes a path segment, or returns it unchanged if that fails: some servers do not escape a `%` in a name.
 */
function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** The URI of a skill's folder, without a trailing slash. Undefined unless `uri` is that of a SKILL.md. */
export function folderOf(uri: unknown): string | undefined {
  const href = canonical(uri);
  return href?.endsWith(`/${SKILL_FILE}`) && !/[?#]/.test(href)
    ? href.slice(0, -SKILL_FILE.length - 1)
    : undefined;
}

/** The names of the folders that lead to a skill, with its own last. */
export function stepsTo(folder: string): string[] {
  return folder
    .slice(folder.indexOf(":") + 1)
    .split("/")
    .filter(Boolean)
    .map(decoded);
}

/** The path of a URI in a skill's folder. Undefined if it lies elsewhere. */
export function pathIn(folder: string, uri: unknown): string | undefined {
  const href = canonical(uri);
  if (!href?.startsWith(`${folder}/`) || /[?#]/.test(href)) return undefined;
  const names = href
    .slice(folder.length + 1)
    .split("/")
    .map(decoded);
  return names.some((name) => /^\.{0,2}$|[/\0]/.test(name)) ? undefined : names.join("/");
}

export function uriIn(folder: string, path: string): string {
  return [folder, ...path.split("/").map(encodeURIComponent)].join("/");
}
