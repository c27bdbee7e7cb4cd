// Makes a header valid by the Agent Skills standard. What does not fit its field is kept whole under `metadata`.
import { isRecord } from "@saddlery/contracts";
import { asBoolean, type Header, type HeaderValue } from "@saddlery/frontmatter";
import type { Skill } from "@saddlery/skills-core";
import { addressOf } from "./skill-uri.js";

const MAX_DESCRIPTION_LENGTH = 1024;
const MAX_COMPATIBILITY_LENGTH = 500;
const KEPT_PREFIX = "saddlery/";
/** Keys that `validHeader` writes itself. They are not copied in any letter case, which would duplicate them. */
const REPLACED_KEY = /^(?:name|description|compatibility|metadata)$/i;
const FLAG_KEY = /^(?:user[-_]?invo[ck]able|disable[-_]?model[-_]?invocation|background|template)$/i;
const TEXT_KEY = /^(?:license|version|author|model|agent|argument[-_]?hint|when[-_]?to[-_]?use)$/i;
const QUOTED_WORD = /(?:([\w-]+)["']?:[ \t]*)?["']([\w.+-]+)["']/g;

/** A header with JSON's types. */
export interface ValidHeader {
  frontmatter: Record<string, unknown>;
  /** Describes each way in which the served header differs from the written one. */
  changes: string[];
}

/** Truncates a text with an ellipsis. The standard's limits count code points, not UTF-16 units. */
function shortened(text: string, maxLength: number): string {
  const characters = [...text];
  return characters.length <= maxLength ? text : `${characters.slice(0, maxLength - 1).join("")}…`;
}

export function validDescription({ name, description }: Pick<Skill, "name" | "description">): string {
  return shortened(description.trim() || name, MAX_DESCRIPTION_LENGTH);
}

const isMap = (value: HeaderValue | undefined): value is Header => isRecord(value);

function asString(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/**
 * Returns a function that gives header values their YAML types, since our parser keeps every scalar as text. A value
 * stays text if it was quoted in `source`, or if converting would change it, as with `1.10`.
 */
function typedFrom(source: string): (value: HeaderValue, key?: string) => unknown {
  const quoted = new Set([...source.matchAll(QUOTED_WORD)].map(([, key = "", word]) => `${key}:${word}`));
  return function typed(value, key = ""): unknown {
    if (value === null) return null;
    if (Array.isArray(value)) return value.map((item) => typed(item));
    if (typeof value === "object")
      return Object.fromEntries(Object.entries(value).map(([inner, item]) => [inner, typed(item, inner)]));
    if (quoted.has(`${key}:${value}`)) return value;
    if (/^(?:true|false)$/i.test(value)) return asBoolean(value);
    if (value === "null" || value === "~") return null;
    return /^-?[\d.]+$/.test(value) && String(Number(value)) === value ? Number(value) : value;
  };
}

/**
 * Makes a header valid. `written` is the parsed header, and `source` its text, if it had any. The name and description
 * are taken from `skill`.
 */
export function validHeader(skill: Skill, written: Header, source = ""): ValidHeader {
  const typed = typedFrom(source);
  const changes: string[] = [];
  const metadata = new Map<string, string>();
  const keepWhole = (key: string, value: string, change: string): void => {
    metadata.set(KEPT_PREFIX + key, value);
    changes.push(`${change}, and metadata has the original as "${KEPT_PREFIX}${key}"`);
  };

  const given = written.metadata ?? written.Metadata;
  if (isMap(given)) {
    for (const [key, value] of Object.entries(given)) {
      const isNested = typeof value === "object" && value !== null;
      metadata.set(key, isNested ? asString(typed(value)) : (value ?? ""));
      if (isNested) changes.push(`metadata may hold only text, so its "${key}" is JSON`);
    }
  } else if (given) keepWhole("metadata", asString(given), "its metadata is no map");

  const { name } = addressOf(skill.name);
  if (name !== skill.name) keepWhole("name", skill.name, `its name becomes "${name}"`);

  const description = validDescription(skill);
  if (skill.description.trim() === "") changes.push("its name stands in for a description");
  else if (description !== skill.description.trim())
    keepWhole(
      "description",
      skill.description,
      `its description is cut to ${MAX_DESCRIPTION_LENGTH} characters`,
    );

  const fields = new Map<string, unknown>(Object.entries({ name, description }));
  for (const [key, value] of Object.entries(written)) {
    if (REPLACED_KEY.test(key)) continue;
    if (FLAG_KEY.test(key)) fields.set(key, asBoolean(value) ?? value);
    else fields.set(key, TEXT_KEY.test(key) ? value : typed(value, key));
  }
  if (skill.compatibility) {
    const compatibility = shortened(skill.compatibility, MAX_COMPATIBILITY_LENGTH);
    const original = written.compatibility ?? skill.compatibility;
    fields.set("compatibility", compatibility);
    if (compatibility !== asString(original).trim())
      keepWhole(
        "compatibility",
        asString(original),
        `its compatibility becomes a text of at most ${MAX_COMPATIBILITY_LENGTH} characters`,
      );
  }
  if (metadata.size > 0) fields.set("metadata", Object.fromEntries(metadata));
  return { frontmatter: Object.fromEntries(fields), changes };
}
