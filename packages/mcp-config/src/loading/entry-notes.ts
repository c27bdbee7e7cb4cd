// Reports what an entry contains besides its config: flags that its client ignores, and keys that Saddlery ignores.
import type { Diagnostic } from "@saddlery/contracts";
import { topKeys } from "../formats/dialect.js";
import { ignoredKeys } from "../formats/ignored-keys.js";
import type { ProfileSwitch } from "../formats/profile-switches.js";
import { SWITCH_KEYS } from "../map-format.js";
import { isMistyped, saysOff } from "../switches/flags.js";
import type { Layer } from "./layers.js";
import { listed } from "./unloaded.js";

/** Keys that make a client run tools without asking the user. */
const GRANTS = /^(trust|autoApprove|alwaysAllow|\w*approval_mode)$/;

const FLAGS = ["enabled", "disabled"] as const;

/**
 * Lists the flags that enabling must change: those that turn an entry off, and those that are not booleans. This
 * includes a flag that the client does not read, since its author clearly meant it to apply.
 */
export function offFlagsOf({ source, keys, entry, dialect }: Layer): ProfileSwitch[] {
  return FLAGS.filter((kind) => saysOff(kind, entry[kind]) || isMistyped(entry[kind])).map((kind) => ({
    path: source.location.path,
    keys: [...keys, kind],
    kind,
    isStray: kind !== dialect.flag,
  }));
}

function ignoredIn({ source, entry, dialect, kind }: Layer): string[] {
  const isFlagOnly = !kind && source.format.profile?.merge === "fields-if-complete";
  return isFlagOnly
    ? Object.keys(entry).filter((key) => !SWITCH_KEYS.includes(key))
    : ignoredKeys(entry, dialect);
}

/**
 * The keys of an entry that are lost when it is copied. `unwritten` are those that the format would not write
 * itself.
 */
export function uncopiedKeys(layer: Layer | undefined, unwritten: string[]): string[] {
  if (!layer) return unwritten;
  const read = topKeys(layer.dialect, () => true);
  return [...new Set([...unwritten.filter((key) => !read.includes(key)), ...ignoredIn(layer)])];
}

export function notesOn(name: string, layer: Layer): Diagnostic[] {
  const { format, location } = layer.source;
  const { path } = location;
  const ignored = ignoredIn(layer);
  const grants = ignored.filter((key) => GRANTS.test(key));
  const others = ignored.filter((key) => !GRANTS.test(key));
  const notes: Diagnostic[] = [];
  for (const kind of FLAGS) {
    const value = layer.entry[kind];
    const isOff = saysOff(kind, value);
    if (isMistyped(value)) {
      const message = `For the server "${name}" in ${path}, "${kind}" must be true or false, without quotes. It is taken to say that the server is ${isOff ? "off" : "on"}.`;
      notes.push({ code: "switch-invalid", severity: "warning", path, message });
    } else if (isOff && kind !== layer.dialect.flag && !layer.dialect.heedsBothFlags) {
      const message = `"${name}" is off, since ${path} says "${kind}": ${value}. ${format.title} itself is not known to heed that, and may start it.`;
      notes.push({ code: "switch-ignored", severity: "info", path, message });
    }
  }
  if (grants.length > 0) {
    const message = `For the server "${name}" in ${path}, ${listed(grants)} grants nothing here. Use permission rules.`;
    notes.push({ code: "field-ignored", severity: "info", path, message });
  }
  if (others.length > 0) {
    const message = `For the server "${name}" in ${path}, Saddlery does not apply ${listed(others)}.`;
    notes.push({ code: "field-ignored", severity: "warning", path, message });
  }
  return notes;
}
