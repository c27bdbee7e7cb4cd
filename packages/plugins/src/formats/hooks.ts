import { isRecord } from "@saddlery/contracts";
import { listOf, textOf } from "../reading/data-file.js";
import type { PluginHook } from "../types.js";
import { dataOf, type Manifest } from "./manifest.js";

/** Returns one hook per handler. An event lists either handlers, or groups of handlers that share a matcher. */
export async function readHooks(manifest: Manifest): Promise<PluginHook[]> {
  const hooks: PluginHook[] = [];
  for (const { data, path } of await dataOf(manifest, "hooks")) {
    for (const [event, groups] of Object.entries(isRecord(data.hooks) ? data.hooks : data)) {
      for (const group of listOf(groups)) {
        const matcher = isRecord(group) ? textOf(group.matcher) : undefined;
        const handlers = isRecord(group) && "hooks" in group ? listOf(group.hooks) : [group];
        for (const handler of handlers.filter(isRecord)) hooks.push({ event, matcher, handler, path });
        if (handlers.every(isRecord)) continue;
        const message = `"${event}" holds something that is not a hook, so that is left out.`;
        manifest.folder.report({ code: "plugin-field-ignored", severity: "warning", path, message });
      }
    }
  }
  return hooks;
}
