import type { McpSwitch } from "@saddlery/clients";
import { placeFinder } from "@saddlery/workspace";
import type { EditContext } from "../editing/context.js";
import type { ServerSwitch } from "../format.js";
import { keysFrom } from "./locations.js";

/** What a profile says of a switch, beyond the public contract. */
export interface ProfileSwitch extends ServerSwitch {
  wildcards?: boolean;
  /** Set for a flag that the client itself ignores. Enabling the server deletes such a flag. */
  isStray?: boolean;
}

/** The switches of a profile that apply to one server, each once. */
export function switchesFor(
  switches: readonly McpSwitch[],
  name: string,
  { workspace, location, find = placeFinder(workspace) }: EditContext,
): ProfileSwitch[] {
  const found = new Map<string, ProfileSwitch>();
  for (const { files, key, kind, scope = location.scope, wildcards, notes } of switches) {
    if (scope !== location.scope) continue;
    const keys = keysFrom(key, find, name);
    for (const { path } of files?.flatMap(find) ?? [location]) {
      const identity = [path, ...keys].join("\0");
      if (!found.has(identity)) found.set(identity, { path, keys, kind, wildcards, note: notes?.[scope] });
    }
  }
  return [...found.values()];
}
