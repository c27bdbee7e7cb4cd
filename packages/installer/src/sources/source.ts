// Where a skill or plugin comes from, as the lock records it.
import { isRecord } from "@saddlery/contracts";
import { isPlainPath, isPlainRef } from "../names.js";
import { isDownloadUrl, isGitUrl, shownUrl } from "./urls.js";

export interface GitSource {
  type: "git";
  url: string;
  ref?: string;
  commit?: string;
  path?: string;
}

export interface FolderSource {
  type: "folder";
  /** From the project's root, with `/`. Absolute in the user's lock. */
  folder: string;
  link?: boolean;
  path?: string;
}

export interface NpmSource {
  type: "npm";
  package: string;
  version?: string;
  path?: string;
}

export interface DownloadSource {
  type: "download";
  url: string;
  /** With `files`, `url` is the folder that holds them. */
  format: "skill-md" | "archive" | "files";
  files?: string[];
  digest?: string;
  /** The well-known index that lists it, and its name there. */
  index?: string;
  name?: string;
  path?: string;
}

export type Source = GitSource | FolderSource | NpmSource | DownloadSource;

export const DIGEST: RegExp = /^sha256:[\da-f]{64}$/;
const COMMIT = /^[\da-f]{40}$/;

type Rule = (value: unknown) => boolean;
const text =
  (isValid: (value: string) => boolean): Rule =>
  (value) =>
    typeof value === "string" && isValid(value);
const matching = (pattern: RegExp): Rule => text((value) => pattern.test(value));
const optional =
  (rule: Rule): Rule =>
  (value) =>
    value === undefined || rule(value);

export const isPathList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every(text(isPlainPath));

const PATH: [Rule, string] = [optional(text(isPlainPath)), "a path that stays inside the source"];
const FIELDS: Record<Source["type"], Record<string, [isValid: Rule, expected: string]>> = {
  git: {
    url: [text(isGitUrl), "an https, http, ssh, git or file address without a query"],
    ref: [optional(text(isPlainRef)), "the name of a branch, a tag or a commit"],
    commit: [optional(matching(COMMIT)), "a commit's 40 digits"],
    path: PATH,
  },
  folder: {
    folder: [matching(/^(?![\\/]{2})\P{Cc}+$/u), "a local path"],
    link: [optional((value) => typeof value === "boolean"), "true or false"],
    path: PATH,
  },
  npm: {
    package: [matching(/^(@\w[\w.-]*\/)?\w[\w.-]*$/), "a package's name, without a version"],
    version: [optional(matching(/^/)), "text"],
    path: PATH,
  },
  download: {
    url: [text(isDownloadUrl), "an https address"],
    format: [matching(/^(skill-md|archive|files)$/), "skill-md, archive or files"],
    files: [optional(isPathList), "a list of paths that stay inside the skill"],
    digest: [optional(matching(DIGEST)), "sha256: and 64 digits"],
    index: [optional(text(isDownloadUrl)), "an https address"],
    name: [optional(matching(/^/)), "text"],
    path: PATH,
  },
};

/** Why a value is no source that may be fetched, or undefined if it is one. It quotes no value. */
export function sourceFault(source: unknown): string | undefined {
  const fields = Object.entries(FIELDS).find(([type]) => isRecord(source) && source.type === type)?.[1];
  if (!fields || !isRecord(source)) return '"type" must be git, folder, npm or download';
  const broken = Object.entries(fields).find(([key, [isValid]]) => !isValid(source[key]));
  return broken && `"${broken[0]}" must be ${broken[1][1]}`;
}

/** Returns the source without its pinned commit, so that it resolves to whatever its ref points to now. */
export function unpinned(source: Source): Source {
  return source.type === "git" ? { ...source, commit: undefined } : source;
}

export const isLinked = (source: Source): source is FolderSource =>
  source.type === "folder" && source.link === true;

export function describeSource(source: Source): string {
  const path = source.path ? `, ${source.path}` : "";
  switch (source.type) {
    case "git":
      return `${shownUrl(source.url)}${source.commit ? ` at ${source.commit.slice(0, 10)}` : ""}${path}`;
    case "folder":
      return `${source.folder}${source.path ? `/${source.path}` : ""}${source.link ? " (linked)" : ""}`;
    case "npm":
      return `npm:${source.package}${source.version ? ` ${source.version}` : ""}${path}`;
    case "download":
      return `${shownUrl(source.url)}${path}`;
  }
}
