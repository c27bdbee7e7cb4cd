// Resolves the links in a path on a `FileSystem`, in a few round trips however deep the path is.
import { dirname, join, parse, resolve, sep } from "node:path";
import { SaddleryError, type Workspace } from "@saddlery/contracts";
import { isInside } from "../paths/paths.js";

const MAX_PATH_LENGTH = 4096;
/** Each name in a path may cost a request. */
const MAX_PATH_DEPTH = 64;

/** What stands for an answer that has not been fetched yet. */
export const PENDING: unique symbol = Symbol("pending");
export type Answer<T> = T | undefined | typeof PENDING;

/** The questions that resolving asks. Both give undefined for a path that leads nowhere. */
export interface Lookups {
  /** Absent if the file system has no `realPath`. */
  realPath?(path: string): Answer<string>;
  typeOf(path: string): Answer<string>;
}

export interface Resolved {
  path: string;
  /** Some answer was pending, so `path` is only a guess. */
  isGuess: boolean;
}

/** A path and each folder above it but the root, nearest first. */
function upward(path: string): string[] {
  const paths: string[] = [];
  for (let current = path; dirname(current) !== current; current = dirname(current)) paths.push(current);
  return paths;
}

const brokenLink = (link: string, fault: string): SaddleryError =>
  new SaddleryError("link-broken", `The link ${link} ${fault}.`);

/**
 * Resolves the nearest existing ancestor of `path`, and appends the rest. It searches upward, since a file system may
 * serve a folder yet report its ancestors as missing. Most paths exist, so `path` is requested alone first. If it is
 * missing, its ancestors are requested in one batch.
 */
function followLinks(path: string, { realPath, typeOf }: Required<Lookups>): Resolved {
  let existing = parse(path).root;
  let real = existing;
  let isGuess = false;
  for (const candidate of upward(path)) {
    const answer = realPath(candidate);
    if (answer === PENDING && candidate === path) return { path, isGuess: true };
    if (answer === PENDING) isGuess = true;
    if (typeof answer !== "string") continue;
    existing = candidate;
    real = resolve(answer);
    break;
  }
  if (isGuess) return { path, isGuess };
  const missing = path.slice(existing.length).split(sep).filter(Boolean);
  const [first] = missing;
  // A link that leads nowhere must not pass for a new file: a write to it would land somewhere else.
  const type = first === undefined ? undefined : typeOf(join(real, first));
  if (type === "link") throw brokenLink(join(real, first ?? ""), "leads nowhere. Mend or remove it");
  return { path: join(real, ...missing), isGuess: type === PENDING };
}

function refuseLinks(path: string, { typeOf }: Lookups, { cwd, home, fs }: Workspace): Resolved {
  let isGuess = false;
  for (const candidate of upward(path).reverse()) {
    // Allow links in `cwd`, `home` and their ancestors, since the host chose those paths.
    if (isInside(candidate, cwd) || isInside(candidate, home)) continue;
    const type = typeOf(candidate);
    if (type === PENDING) isGuess = true;
    if (type === "link")
      throw brokenLink(candidate, `cannot be followed, since the file system "${fs?.name}" has no realPath`);
  }
  return { path, isGuess };
}

/**
 * Resolves the links in a path. It applies `..` itself, after resolving the preceding link, since some file systems
 * normalize `..` away before they follow links.
 */
export function resolveLinks(path: string, lookups: Lookups, workspace: Workspace): Resolved {
  const { root } = parse(path);
  const names = path.slice(root.length).split(sep === "/" ? "/" : /[\\/]/);
  const refuse = (limit: string): Error =>
    new SaddleryError("depth-limit", `The path ${path.slice(0, 80)}… is over the limit of ${limit}.`);
  if (path.length > MAX_PATH_LENGTH) throw refuse(`${MAX_PATH_LENGTH} characters`);
  if (names.length > MAX_PATH_DEPTH) throw refuse(`${MAX_PATH_DEPTH} folders`);

  const { realPath } = lookups;
  let isGuess = false;
  function resolveTidy(tidy: string): string {
    const resolved = realPath
      ? followLinks(tidy, { ...lookups, realPath })
      : refuseLinks(tidy, lookups, workspace);
    isGuess ||= resolved.isGuess;
    return resolved.path;
  }

  let current = resolve(root);
  for (const name of names) current = name === ".." ? dirname(resolveTidy(current)) : join(current, name);
  current = resolveTidy(current);
  return { path: current, isGuess };
}
