// A server while it is being typed, and how that differs from the stored one.
import type { Row, ServerControls, ServerFields } from "../../src/api.js";
import { type DraftRow, draftRow, MARK, rowOf } from "./rows.js";

export type FieldName = keyof ServerFields;
export type Draft = Omit<ServerFields, "args" | "env" | "headers"> &
  Record<"args" | "env" | "headers", DraftRow[]>;

export const BLANK: ServerFields = {
  transport: "stdio",
  command: "",
  args: [],
  env: [],
  cwd: "",
  url: "",
  headers: [],
};

export const LABELS: Record<FieldName, string> = {
  transport: "Transport",
  command: "Command",
  args: "Arguments",
  env: "Variables",
  cwd: "Folder",
  url: "URL",
  headers: "Headers",
};

export function draftOf({ args, env, headers, ...rest }: ServerFields): Draft {
  const ofArgs = args.map((value) => draftRow({ key: "", value }));
  return { ...rest, args: ofArgs, env: env.map(draftRow), headers: headers.map(draftRow) };
}

export function fieldsOf({ args, env, headers, ...rest }: Draft): ServerFields {
  return {
    ...rest,
    args: args.map((row) => rowOf(row).value),
    env: env.map(rowOf),
    headers: headers.map(rowOf),
  };
}

const differs = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b);

/** Only the fields that were changed, of those that the transport has. */
export function changesOf(base: ServerFields, edited: ServerFields): Partial<ServerFields> {
  const isLocal = edited.transport === "stdio";
  const names: FieldName[] = isLocal
    ? ["transport", "command", "args", "env", "cwd"]
    : ["transport", "url", "headers"];
  const isOtherKind = isLocal !== (base.transport === "stdio");
  const changed = names.filter((name) => isOtherKind || differs(base[name], edited[name]));
  return Object.fromEntries(changed.map((name) => [name, edited[name]]));
}

/** Whether the newer version has another value in a field, or in a row such as `env NAME`. */
type HasChanged = (place: string) => boolean;

/** The user's changes to variables or headers, on top of newer rows. Undefined if both changed the same name. */
function rebaseRows(base: Row[], edited: Row[], current: Row[], hasChanged: HasChanged): Row[] | undefined {
  const valueIn = (rows: Row[], name: string): string | undefined =>
    rows.find(({ key }) => key === name)?.value;
  const names = new Set([...base, ...edited].map(({ key }) => key));
  const changed = [...names].filter((name) => valueIn(base, name) !== valueIn(edited, name));
  if (changed.some(hasChanged)) return undefined;
  const added: Row[] = [];
  for (const { key, value } of edited.filter((row) => changed.includes(row.key))) {
    // Secret marks are renumbered in each version, so find a secret's new mark through the row name that it had.
    const origin = base.find((row) => row.value === value);
    const rebased = value.match(MARK) ? origin && valueIn(current, origin.key) : value;
    if (rebased === undefined) return undefined;
    added.push({ key, value: rebased });
  }
  return [...current.filter(({ key }) => !changed.includes(key)), ...added];
}

/** Puts the user's changes on top of a newer version. Where both changed the same thing, the newer version wins. */
export function rebase(
  opened: ServerControls,
  edited: ServerFields,
  newer: ServerControls,
): { fields: ServerFields; dropped: Partial<ServerFields> } {
  const [base, current] = [opened.fields ?? BLANK, newer.fields ?? BLANK];
  const hasChanged: HasChanged = (place) => opened.digests[place] !== newer.digests[place];
  function merge(name: FieldName): ServerFields[FieldName] | undefined {
    // Compare the fields as well as the digests. Approving a server hides values that were shown before, so the same
    // stored value can arrive with different marks.
    if (!hasChanged(name) && !differs(base[name], current[name])) return edited[name];
    if (name !== "env" && name !== "headers") return undefined;
    return rebaseRows(base[name], edited[name], current[name], (key) => hasChanged(`${name} ${key}`));
  }
  const kept: Partial<ServerFields> = {};
  const dropped: Partial<ServerFields> = {};
  for (const name of Object.keys(changesOf(base, edited)) as FieldName[]) {
    const merged = merge(name);
    Object.assign(merged === undefined ? dropped : kept, { [name]: merged ?? edited[name] });
  }
  return { fields: { ...current, ...kept }, dropped };
}

/**
 * Names the secrets that would be lost by switching between a local and a remote transport. The form does not show
 * their values, so the user could not retype them from it.
 */
export function secretsLost(base: ServerFields, edited: ServerFields): string[] {
  if ((base.transport === "stdio") === (edited.transport === "stdio")) return [];
  const inRows = [...base.env, ...base.headers].flatMap(({ key, value }) => (value.match(MARK) ? key : []));
  const inTexts = (["command", "args", "url"] as const).filter((name) => String(base[name]).match(MARK));
  return [...inRows, ...inTexts.map((name) => `those in its ${LABELS[name].toLowerCase()}`)];
}

/**
 * Formats fields as text for the user to copy from. Secret marks are replaced by a placeholder, since in a newer
 * version they would stand for different secrets.
 */
export function describeFields(fields: Partial<ServerFields>): string {
  const linesOf = (value: ServerFields[FieldName]): string[] =>
    [value].flat().map((item) => (typeof item === "string" ? item : `${item.key}=${item.value}`));
  return Object.entries(fields)
    .map(([name, value]) => [`${LABELS[name as FieldName]}:`, ...linesOf(value)].join("\n"))
    .join("\n\n")
    .replace(MARK, "(a stored secret)");
}
