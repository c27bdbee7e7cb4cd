import { isRecord } from "@saddlery/contracts";
import type { ConfigData } from "./format.js";

export function valueAt(data: unknown, keys: string[]): unknown {
  return keys.reduce(
    (value, key) => (isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    data,
  );
}

export const recordOf = (value: unknown): ConfigData => (isRecord(value) ? value : {});

/** The object at `keys`, made if it is missing. Throws rather than replace something else. */
export function objectAt(data: ConfigData, keys: string[]): ConfigData {
  return keys.reduce((parent, key) => {
    const value = valueAt(parent, [key]) ?? {};
    if (!isRecord(value)) throw new Error(`"${key}" must be an object`);
    parent[key] = value;
    return value;
  }, data);
}

/** Returns a copy without the fields that are undefined, null or empty objects. */
export function compact<T extends object>(fields: T): T {
  return Object.fromEntries(
    Object.entries(fields).filter(
      ([, value]) => value !== undefined && value !== null && JSON.stringify(value) !== "{}",
    ),
  ) as T;
}

export function mapValues<T, U>(
  values: Record<string, T>,
  change: (value: T, key: string) => U,
): Record<string, U> {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, change(value, key)]));
}

export const without = (data: ConfigData, keys: readonly string[]): ConfigData =>
  Object.fromEntries(Object.entries(data).filter(([key]) => !keys.includes(key)));

/** A list or a map, as opposed to a single value such as one of TOML's dates. */
export function isContainer(value: unknown): value is ConfigData | unknown[] {
  return typeof value === "object" && value !== null && !(value instanceof Date);
}

export const isEmpty = (value: unknown): boolean => isContainer(value) && Object.keys(value).length === 0;

/** A deep copy of parsed data. Unlike `structuredClone` it shares the strings, which are most of a large file. */
export function copyData<T>(value: T): T {
  if (!isContainer(value)) return value;
  if (Array.isArray(value)) return value.map(copyData) as T;
  const copy: ConfigData = { ...value };
  for (const key of Object.keys(copy)) if (isContainer(copy[key])) copy[key] = copyData(copy[key]);
  return copy as T;
}

/** Deep equality of parsed data, several times faster than `isDeepStrictEqual`. The order of keys does not count. */
export function isSameData(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (a instanceof Date || b instanceof Date)
    return a instanceof Date && b instanceof Date && Object.is(a.getTime(), b.getTime());
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => isSameData(item, b[index]));
  if (!isRecord(a) || !isRecord(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && isSameData(a[key], b[key]))
  );
}
