import { isRecord, type Json } from "@saddlery/contracts";
import type { Header, HeaderValue } from "@saddlery/frontmatter";
import type { SkillFields } from "../skill.js";
import { readFields } from "./fields.js";

function asWritten(value: unknown): HeaderValue {
  if (Array.isArray(value)) return value.map(asWritten);
  if (!isRecord(value)) return value === null || value === undefined ? null : String(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asWritten(item)]));
}

/** Converts a parsed header to typed fields, as `parseSkill` does. A value that does not fit is left in `extra`. */
export function skillFields(header: { [field: string]: Json }): SkillFields {
  const {
    name: _name,
    description: _description,
    ...fields
  } = readFields(asWritten(header) as Header, () => {});
  return fields;
}
