// The settings that a manifest declares, in each client's shape.
import { isRecord } from "@saddlery/contracts";
import { MAX_DEFAULT_LENGTH, MAX_SETTINGS } from "../limits.js";
import { listOf, textOf } from "../reading/data-file.js";
import type { PluginSetting } from "../types.js";
import type { Manifest } from "./manifest.js";

/** Converts a setting's value to the text that replaces a reference to it. */
export function settingText(value: unknown): string | undefined {
  return value === undefined || value === null || isRecord(value) ? undefined : String(value);
}

function declarationsIn(value: unknown, shape: "map" | "list" | "schema"): [key: unknown, fields: unknown][] {
  if (shape === "list") return listOf(value).map((item) => [isRecord(item) && item.envVar, item]);
  if (!isRecord(value)) return [[undefined, value]];
  if (shape === "map") return Object.entries(value);
  // A schema has no way to mark a secret, so treat every setting without a default as one.
  const required = new Set(listOf(value.required));
  return Object.entries(isRecord(value.properties) ? value.properties : {}).map(([key, item]) => [
    key,
    isRecord(item) && {
      ...item,
      required: required.has(key),
      sensitive: !("default" in item),
    },
  ]);
}

export function readSettings({ folder, profile, path, fields }: Manifest): PluginSetting[] {
  const { settings } = profile;
  if (!settings || fields[settings.key] === undefined) return [];
  const leaveOut = (what: string): void => {
    const message = `"${settings.key}" holds ${what}, so that is left out.`;
    folder.report({ code: "plugin-field-ignored", severity: "warning", path, message });
  };
  const declarations = declarationsIn(fields[settings.key], settings.shape);
  if (declarations.length > MAX_SETTINGS) leaveOut(`more after its first ${MAX_SETTINGS} settings`);
  return declarations.slice(0, MAX_SETTINGS).flatMap(([key, declared]) => {
    if (typeof key !== "string" || !/^[\w-]+$/.test(key) || !isRecord(declared)) {
      leaveOut("a setting that is no object, or has no plain key");
      return [];
    }
    const isSecret = Boolean(declared.sensitive);
    const given = isSecret ? undefined : settingText(declared.default);
    const isTooLong = given !== undefined && given.length > MAX_DEFAULT_LENGTH;
    if (isTooLong) leaveOut(`a default of more than ${MAX_DEFAULT_LENGTH} characters for "${key}"`);
    return {
      key,
      description: textOf(declared.description) ?? textOf(declared.title) ?? textOf(declared.name),
      isSecret,
      isRequired: declared.required === true,
      default: isTooLong ? undefined : given,
      type: declared.type === "number" || declared.type === "boolean" ? declared.type : undefined,
      min: typeof declared.min === "number" ? declared.min : undefined,
      max: typeof declared.max === "number" ? declared.max : undefined,
    };
  });
}
