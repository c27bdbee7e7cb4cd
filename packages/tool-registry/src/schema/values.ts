// Repairs the values of the keywords that hold no schemas.
import { isRecord } from "@saddlery/contracts";
import type { Changes } from "./changes.js";
import { distinct, FITS, isString, KINDS, type Kind, mapValues, namesOf } from "./keywords.js";
import { repairPattern } from "./patterns.js";

/** An unknown keyword whose value has these keys is dropped, since some validators would read it as a schema. */
const SCHEMA_KEY = /"(\$\w+|id|properties)":/;

/** Keywords that do not affect validation, so dropping one is not a loss. */
const ANNOTATIONS = ["title", "description", "examples", "deprecated", "readOnly", "writeOnly"];

/** `"true"` and `"false"` as booleans, and anything else as it is. */
export function unquoted(value: unknown): unknown {
  return value === "true" || value === "false" ? value === "true" : value;
}

const uniqueNames = (value: unknown): string[] => [...new Set(namesOf(value))];

/** What a value of the wrong form most likely means. */
function coerce(kind: Kind, value: unknown): unknown {
  switch (kind) {
    case "number":
    case "positive":
    case "count":
      return isString(value) && value.trim() !== "" ? Number(value) : undefined;
    case "boolean":
      return unquoted(value);
    case "text":
      if (Array.isArray(value) && value.every(isString)) return value.join("\n");
      return typeof value === "number" ? String(value) : undefined;
    case "pattern":
      return isString(value) ? repairPattern(value) : undefined;
    case "names":
      return Array.isArray(value) ? uniqueNames(value) : undefined;
    case "namesMap":
      return isRecord(value) ? mapValues(value, (names) => uniqueNames([names].flat())) : undefined;
    case "list":
      return [value];
    default:
      return undefined;
  }
}

/** A value that the meta-schema accepts for this keyword, or undefined if the keyword must go. `value` is JSON. */
export function repairValue(keyword: string, value: unknown, { losses, repairs }: Changes): unknown {
  const kind = KINDS.get(keyword);
  if (!kind) {
    if (typeof value !== "object" || !SCHEMA_KEY.test(JSON.stringify(value))) return value;
    repairs.push(`the unknown keyword "${keyword}"`);
    return undefined;
  }
  if (FITS[kind](value)) return kind === "choices" ? distinct(value as unknown[]) : value;
  const coerced = value === null ? undefined : coerce(kind, value);
  const fits = FITS[kind](coerced);
  if (fits || value === null || ANNOTATIONS.includes(keyword)) repairs.push(`a malformed "${keyword}"`);
  else losses.push(`a malformed "${keyword}"`);
  return fits ? coerced : undefined;
}
