import { isRecord } from "@saddlery/contracts";
import { asBoolean, asList, asText, type Header, type HeaderValue } from "@saddlery/frontmatter";
import type { SkillArgument, SkillFields, SkillShell } from "../skill.js";

type Fields = Omit<SkillFields, "extra"> & { name?: string; description?: string };

/** Gives undefined for a value that does not fit. */
type Reader<T> = (value: HeaderValue) => T | undefined;

const isMap = (value: HeaderValue | undefined): value is Header => isRecord(value);

const oneOf =
  <T extends string>(...choices: T[]): Reader<T> =>
  (value) =>
    choices.find((choice) => choice === asText(value)?.toLowerCase());

function toolRules(value: HeaderValue): string[] | undefined {
  if (Array.isArray(value)) {
    // A YAML list splits `[Bash(echo a,b)]` at its comma, so items are joined before they are split. But an item
    // whose parenthesis never closes would then swallow the rest.
    const items = asList(value) ?? [];
    const joined = items.join(",");
    const isUnclosed = joined.split("(").length > joined.split(")").length;
    return (isUnclosed ? items : [joined]).flatMap((text) => asList(text, ", \t\n") ?? []);
  }
  return value === null || value === "" ? [] : asList(value, ", \t\n");
}

function argumentOf(name: string, details: HeaderValue | undefined): SkillArgument {
  const description = asText(isMap(details) ? details.description : details);
  const fallback = isMap(details) && typeof details.default === "string" ? details.default : undefined;
  return {
    name: name.replace(/^-+/, ""),
    ...(description && { description }),
    ...(fallback !== undefined && { default: fallback }),
  };
}

function argumentList(value: HeaderValue): SkillArgument[] | undefined {
  if (isMap(value)) {
    if (typeof value.name === "string") return [argumentOf(value.name, value)];
    return Object.entries(value).map(([name, details]) => argumentOf(name, details));
  }
  if (Array.isArray(value)) return value.flatMap((item) => argumentList(item) ?? []);
  return asList(value, ", \t\n")?.map((name) => argumentOf(name, undefined));
}

function commands(value: HeaderValue | undefined): string[] | undefined {
  return typeof value === "string" ? [value.trim()] : asList(value);
}

const SHELL_STAGES: Record<string, Exclude<keyof SkillShell, "program">> = {
  before: "before",
  after: "after",
  onerror: "onError",
  oncomplete: "onComplete",
};

function shellOf(value: HeaderValue): SkillShell | undefined {
  if (typeof value === "string") return { program: value };
  if (!isMap(value)) return undefined;
  const shell: SkillShell = {};
  for (const [key, list] of Object.entries(value)) {
    if (Object.hasOwn(SHELL_STAGES, plainKey(key)))
      shell[SHELL_STAGES[plainKey(key)] ?? "before"] = commands(list);
  }
  return shell;
}

function modelOf(value: HeaderValue): string | undefined {
  if (!isMap(value)) return asText(value);
  return asText(value.model) && [asText(value.provider), asText(value.model)].filter(Boolean).join("/");
}

/** Free text that people also write as a list or a map. */
function summary(value: HeaderValue): string | undefined {
  return asText(
    typeof value === "string" ? value : asList(Array.isArray(value) ? value : [value])?.join(", "),
  );
}

const READERS: { [Field in keyof Fields]-?: Reader<Fields[Field]> } = {
  name: asText,
  description: summary,
  whenToUse: summary,
  triggers: (value) =>
    isMap(value) ? Object.values(value).flatMap((item) => asList(item) ?? []) : asList(value),
  tags: (value) => asList(value),
  arguments: argumentList,
  argumentHint: asText,
  allowedTools: toolRules,
  disallowedTools: toolRules,
  model: modelOf,
  effort: (value) => asText(value)?.toLowerCase(),
  context: oneOf("inline", "fork"),
  agent: asText,
  background: asBoolean,
  shell: shellOf,
  hooks: (value) => value,
  userInvocable: asBoolean,
  disableModelInvocation: asBoolean,
  paths: (value) => asList(value, ",;\n"),
  template: asBoolean,
  mcpServers: (value) => (isMap(value) ? Object.keys(value) : asList(value, ", \n")),
  kind: oneOf("instruction", "tool", "persona"),
  license: summary,
  compatibility: summary,
  version: asText,
  author: (value) => (isMap(value) ? asText(value.name) : summary(value)),
  metadata: (value) => (isMap(value) ? value : undefined),
};

/** `allowed-tools`, `allowed_tools` and `allowedTools` are one key. */
export function plainKey(key: string): string {
  return key.toLowerCase().replace(/[-_ ]/g, "");
}

const FIELD_BY_KEY: ReadonlyMap<string, keyof Fields> = new Map([
  ...(Object.keys(READERS) as (keyof Fields)[]).map((field) => [plainKey(field), field] as const),
  ["userinvokable", "userInvocable"],
  ["args", "arguments"],
  ["argumentshint", "argumentHint"],
  ["trigger", "triggers"],
  ["licence", "license"],
]);

/** The field that a key stands for, in any spelling. */
export function fieldOf(key: string): keyof Fields | undefined {
  return FIELD_BY_KEY.get(key) ?? FIELD_BY_KEY.get(plainKey(key));
}

/** The keys whose values are prose, in their usual spellings. */
export const TEXT_KEYS: readonly string[] = [
  ...["name", "Name", "description", "Description"],
  ...["when_to_use", "when-to-use", "whenToUse", "argument-hint", "argument_hint", "argumentHint"],
];

/** Converts a header to typed fields. Calls `onInvalidValue` for each known key whose value could not be used. */
export function readFields(
  header: Header,
  onInvalidValue: (key: string) => void,
): Fields & Pick<SkillFields, "extra"> {
  const fields: Fields & Pick<SkillFields, "extra"> = {};
  const extra: [string, HeaderValue][] = [];
  for (const key in header) {
    const written = header[key] ?? null;
    const field = fieldOf(key);
    const value = field && fields[field] === undefined ? READERS[field](written) : undefined;
    if (field && value !== undefined) (fields as Record<string, unknown>)[field] = value;
    else if (!field) extra.push([key, written]);
    else if (written !== null && !(typeof written === "string" && /^(null|~|\s*)$/.test(written))) {
      extra.push([key, written]);
      onInvalidValue(key);
    }
  }
  if (fields.model === "inherit") delete fields.model;
  if (extra.length === 0) return fields;
  for (const [key, written] of extra) {
    const stage = /^on[-_]?(error|complete)$/i.test(key) ? SHELL_STAGES[plainKey(key)] : undefined;
    if (stage) fields.shell = { [stage]: commands(written), ...fields.shell };
  }
  fields.extra = Object.fromEntries(extra);
  return fields;
}
