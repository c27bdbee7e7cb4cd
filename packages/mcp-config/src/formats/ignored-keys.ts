import { isRecord } from "@saddlery/contracts";
import { isEmpty, valueAt } from "../data.js";
import type { ConfigData } from "../format.js";
import { SWITCH_KEYS } from "../map-format.js";
import { fieldValue, unwrapped } from "./decode-entry.js";
import { type Dialect, stepsOf } from "./dialect.js";

/** Keys that people use as comments in any client's file. They are not reported as ignored. */
const NOTES = /^(name|title|description|comment|notes?|[_$#/].*)$/;

const saysNothing = (value: unknown): boolean => value === null || value === "" || isEmpty(value);

/** Lists the keys of an entry that have a meaningful value which decoding drops, such as `oauth.audience`. */
export function ignoredKeys(written: ConfigData, dialect: Dialect): string[] {
  const entry = unwrapped(written, dialect);
  const { typeKey, references = {}, cosmeticKeys = [], oauth } = dialect;
  const fieldKeys = [...dialect.fields].flatMap(([name, keys]) =>
    keys.flatMap((field) => {
      const value = valueAt(entry, stepsOf(field.key));
      const isUnreadable =
        !field.blank && value !== undefined && fieldValue(name, value, field) === undefined;
      return isUnreadable ? [] : field.key;
    }),
  );
  const known = [
    ...[...SWITCH_KEYS, "type", "transport", typeKey, ...cosmeticKeys, ...fieldKeys],
    ...Object.values<string>(references),
    ...(oauth?.redirectKey ? [oauth.redirectKey] : []),
  ];
  const isParent = (key: string): boolean => known.some((other) => other.startsWith(`${key}.`));
  const keysIn = (data: ConfigData, prefix: string): string[] =>
    Object.entries(data).flatMap(([step, value]) => {
      const key = prefix + step;
      if (known.includes(key) || saysNothing(value) || NOTES.test(step)) return [];
      if (isParent(key)) return isRecord(value) ? keysIn(value, `${key}.`) : key;
      return value === false ? [] : key;
    });
  return keysIn(entry, "");
}
