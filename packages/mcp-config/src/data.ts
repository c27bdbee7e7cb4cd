import { isRecord } from "@saddlery/contracts";
import type { ConfigData } from "./format.js";

export function valueAt(data: unknown, keys: string[]): unknown {
  return keys.reduce(
    (value, key) => (isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    data,
  );
}

/** The object at `keys`, made if it is missing. Throws rather than replace something else. */
export function objectAt(data: ConfigData, keys: string[]): ConfigData {
  return keys.reduce((parent, key) => {
    const value = valueAt(parent, [key]) ?? {};
    if (!isRecord(value)) throw new Error(`"${key}" must be an object`);
    parent[key] = value;
    return value;
  }, data);
}

/** Without the fields that are undefined or empty maps. */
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
