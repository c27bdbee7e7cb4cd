import type { McpServerConfig } from "@saddlery/contracts";
import { placeFinder, readFiles } from "@saddlery/workspace";
import type { ProfileFormat } from "../formats/from-profile.js";
import { formatOf } from "../formats/index.js";
import { createReader, isOff } from "../loading/reading.js";
import { readRules } from "../loading/server-rules.js";
import type { ConfigTarget } from "../types.js";

/**
 * Returns the path of the file whose deny lists or rules disable a server, if any. Use it for a server that is not in
 * the client's config, such as a plugin's. An unreadable file that might disable the server counts too.
 */
export async function switchedOffIn(
  { client = "claude-code", scope, workspace: given }: ConfigTarget,
  name: string,
  config: McpServerConfig,
): Promise<string | undefined> {
  const format: ProfileFormat = formatOf(client);
  return readFiles(given, async ({ workspace }) => {
    const read = createReader([format], workspace);
    const locations = format.locate(workspace);
    const switches = locations.flatMap(
      (location) => format.switches?.(name, {}, { workspace, location, secrets: {}, lose: () => {} }) ?? [],
    );
    for (const item of switches.filter(({ kind }) => kind === "deny-list")) {
      const isListed = await read(item.path).then(
        (data) => isOff(item, name, data),
        () => true,
      );
      if (isListed) return item.path;
    }
    const check = await readRules(format, workspace, placeFinder(workspace), read, () => {});
    return check(name, config, scope);
  });
}
