// The fields of a role file that limit it, in the shapes that people write them.
import { isRecord } from "@saddlery/contracts";
import { asBoolean, asList, asText, type Header, type HeaderValue } from "@saddlery/frontmatter";
import type { Role } from "./role.js";

/** Reports a field that does not have the full effect that its author meant. `field` is the normalized key. */
export type FieldReporter = (field: string, problem: string) => void;

export const mapOf = (value: HeaderValue | undefined): Header => (isRecord(value) ? (value as Header) : {});

function rulesOf(value: HeaderValue | undefined): string[] | undefined {
  return Array.isArray(value) ? (asList(asList(value)?.join(","), ", \n") ?? []) : asList(value, ", \n");
}

/** Returns the keys of a map such as `{ write: false }` whose value equals `isOn`. A key with no value is true. */
function keysWith(isOn: boolean, value: HeaderValue | undefined): string[] {
  const entries = Object.entries(mapOf(value));
  return entries
    .filter(([, setting]) => (asBoolean(setting) ?? asText(setting) !== "deny") === isOn)
    .map(([key]) => key);
}

/**
 * Adds a capitalized variant of each name. Tool maps come from clients whose tool names are lowercase, and a host may
 * spell its tools either way.
 */
function inBothCases(names: string[]): string[] {
  return [...new Set(names.flatMap((name) => [name, name.charAt(0).toUpperCase() + name.slice(1)]))];
}

/**
 * The allowed tools that a field states. A map that turns some tools off is no allowlist, and gives undefined. One
 * that only turns tools on, or turns off `*`, allows just those that are on.
 */
function allowedIn(value: HeaderValue | undefined): string[] | undefined {
  if (!isRecord(value)) return rulesOf(value);
  const off = keysWith(false, value);
  return off.length === 0 || off.includes("*") ? inBothCases(keysWith(true, value)) : undefined;
}

/**
 * Returns the tools denied by opencode's `permission` field, which maps each tool to a decision or to a map of
 * decisions. A tool that is denied in part is denied entirely.
 */
function deniedInPermission(value: HeaderValue | undefined, remark: FieldReporter): string[] {
  const decisionsOf = (setting: HeaderValue): (string | undefined)[] =>
    (isRecord(setting) ? Object.values(setting) : [setting]).map((item) => asText(item as HeaderValue));
  const entries = Object.entries(typeof value === "string" ? { "*": value } : mapOf(value));
  if (entries.some(([tool, setting]) => tool === "*" || isRecord(setting) || asText(setting) === "ask"))
    remark(
      "permission",
      'is read only for the tools that it denies, each as a whole. Use "disallowedTools" for finer rules',
    );
  return entries.filter(([, setting]) => decisionsOf(setting).includes("deny")).map(([tool]) => tool);
}

export function toolLimitsOf(
  fields: Header,
  remark: FieldReporter,
): Pick<Role, "allowedTools" | "disallowedTools"> {
  const permissions = mapOf(fields.permissions);
  const listed = fields.tools ?? fields.allowedtools;
  // A file's `permissions` lists never grant anything here. They act as an allowlist only if the default is "deny".
  const permitted =
    permissions.default_decision === "deny"
      ? [permissions.allow, permissions.ask].flatMap((list) => rulesOf(list) ?? [])
      : undefined;
  const denyLists = [fields.toolsdeny, fields.disallowedtools, permissions.deny];
  const denied = [
    ...denyLists.flatMap((list) => rulesOf(list) ?? inBothCases(keysWith(true, list))),
    ...inBothCases([
      ...keysWith(false, listed).filter((name) => name !== "*"),
      ...deniedInPermission(fields.permission, remark),
    ]),
  ];
  if (/^all( tools)?$/i.test(asText(listed) ?? ""))
    remark("tools", "is read as the names of tools. Leave the field out to allow all");
  if (asText(fields.permissionmode) === "plan")
    remark("permissionmode", 'has no effect here. List the tools that only read in "tools"');
  return {
    allowedTools: asBoolean(fields.toolfree) ? [] : (allowedIn(listed) ?? permitted),
    disallowedTools: denied.length > 0 ? denied : undefined,
  };
}

/** The names in a list, in a map, or in a list of maps such as `- name: tea` and `- tea: { command: … }`. */
export function namesIn(
  field: string,
  value: HeaderValue | undefined,
  remark: FieldReporter,
): string[] | undefined {
  const items = [value].flat();
  if (!items.some(isRecord)) return asList(value);
  if (items.some((item) => Object.values(mapOf(item)).some(isRecord)))
    remark(field, "is read only for its names. What it defines must be set up elsewhere");
  return items.flatMap((item) =>
    isRecord(item) ? (asText(mapOf(item).name) ?? keysWith(true, item)) : (asText(item) ?? []),
  );
}
