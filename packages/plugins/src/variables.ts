// Handles a plugin's own `${NAME}` references. A server's config may also contain references that the pool fills in,
// and there `$${NAME}` is the escape for literal text.
import { isRecord, SaddleryError } from "@saddlery/contracts";
import { MAX_FILLED_LENGTH } from "./limits.js";
import type { Plugin } from "./types.js";

const REFERENCE = /(\$?)\$\{([\w./-]+)(?::-[^${}]*)?\}/g;
const POOL_REFERENCE = /\$\{\w+(?::-[^}]*)?\}/g;

/** Escapes the references in a text, so that the pool fills in nothing. */
export function literal(text: string): string {
  // Search only up to the last brace. No reference can end after it, and searching there would take quadratic time.
  const end = text.lastIndexOf("}") + 1;
  return text.slice(0, end).replace(POOL_REFERENCE, (reference) => `$${reference}`) + text.slice(end);
}

/** Unescapes the references to `names`, so that they are filled in again. */
export function asReferences(text: string, names: readonly string[]): string {
  return text.replace(REFERENCE, (whole, mark: string, name: string) =>
    mark && names.includes(name) ? whole.slice(1) : whole,
  );
}

/**
 * Fills in the references that have a value, in a string or in every string of a JSON value. It makes a single pass, so
 * an inserted value is never expanded again. Throws if the inserted values exceed `MAX_FILLED_LENGTH` in total.
 */
export function fill<T>(target: T, values: ReadonlyMap<string, string>): T {
  let room = MAX_FILLED_LENGTH;
  const filled = (whole: string, mark: string, name: string): string => {
    const value = mark ? undefined : values.get(name);
    room -= value?.length ?? 0;
    if (room >= 0) return value ?? whole;
    const message = `Its variables come to more than ${MAX_FILLED_LENGTH} characters.`;
    throw new SaddleryError("plugin-too-large", message);
  };
  return mapTexts(target, (text) => text.replace(REFERENCE, filled));
}

/** What follows each reference to one of `names`, up to the next such reference. */
export function textsAfter(text: string, names: readonly string[] = []): string[] {
  const found = [...text.matchAll(REFERENCE)].filter(([, , name = ""]) => names.includes(name));
  return found.map(({ 0: whole, index }, at) => text.slice(index + whole.length, found[at + 1]?.index));
}

/** A copy of a JSON value with each text changed. */
export function mapTexts<T>(value: T, change: (text: string) => string): T {
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, change)) as T;
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)])) as T;
}

/** The names that a plugin may refer to. */
export function variableNames({ variables, settings }: Pick<Plugin, "variables" | "settings">): string[] {
  const { root = [], data = [], project = [], separator = [], settingPrefix = "" } = variables;
  return [...root, ...data, ...project, ...separator, ...settings.map(({ key }) => settingPrefix + key)];
}
