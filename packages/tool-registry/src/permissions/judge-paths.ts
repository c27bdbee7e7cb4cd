import { sep } from "node:path";
import { expandPath } from "@saddlery/workspace";
import { allowEach, type Judge } from "./judge.js";
import { GLOB, type PathContext } from "./path-rules.js";

/** The longest path that Linux opens. */
const MAX_PATH_LENGTH = 4096;

const TOO_LONG: Judge = {
  meets: () => "perhaps",
  allowedBy: () => `a path is over the limit of ${MAX_PATH_LENGTH} characters`,
};

export const isPathSized = (text: string): boolean => text.length <= MAX_PATH_LENGTH;

/**
 * Matches paths against rules. An allow rule must cover a path's real target, while a deny or ask rule also matches the
 * path of the link itself.
 */
export function judgePaths(paths: string[], context: PathContext): Judge {
  if (!paths.every(isPathSized)) return TOO_LONG;
  const destinations = paths.flatMap(context.destinationsOf);
  const spellings = [
    ...new Set([...destinations, ...paths.map((path) => expandPath(path, context.files.workspace))]),
  ];
  const [only = ""] = destinations;
  return {
    exact: destinations.length === 1 && !GLOB.test(only) ? `/${only.replaceAll(sep, "/")}` : undefined,
    meets(rule) {
      const { has, isOpenEnded } = context.pathsOf(rule);
      return spellings.some(has) || (isOpenEnded && paths.length > 0 && "perhaps");
    },
    allowedBy: (rules) =>
      allowEach(destinations, rules, (rule, path) => context.pathsOf(rule).has(path), String),
  };
}
