import { join } from "node:path";
import type { McpServerConfig } from "@saddlery/contracts";
import { compact } from "../data.js";
import type { ConfigData, ConfigFormat, FormatContext } from "../format.js";
import { mapFormat } from "../map-format.js";
import { decodeVariables, encodeVariables, VARIABLES } from "../variables.js";
import { applicationFolder, decodeUsual, encodeUsual, projectFiles, recordOf, userFile } from "./common.js";

function decodeEditor(entry: ConfigData, own: ConfigData, context: FormatContext): McpServerConfig {
  if (entry.envFile) context.lose('"envFile" is not read');
  return decodeVariables({ ...decodeUsual(entry), ...own }, VARIABLES.editor, context);
}

/** Both editors keep their on/off switch in a database of their own, so neither has `switches`. */
export const cursor: ConfigFormat = mapFormat({
  name: "cursor",
  keys: () => ["mcpServers"],
  locate: (workspace) => [
    ...projectFiles(workspace, "root", join(".cursor", "mcp.json")),
    userFile(workspace.home, ".cursor", "mcp.json"),
  ],
  staleKeys: { onTransportChange: ["envFile", "auth"] },
  decode(entry, context) {
    const { CLIENT_ID, CLIENT_SECRET, scopes } = recordOf(entry.auth);
    return decodeEditor(
      entry,
      {
        oauth: compact({
          clientId: CLIENT_ID,
          clientSecret: CLIENT_SECRET,
          scope: Array.isArray(scopes) ? scopes.join(" ") : undefined,
        }),
      },
      context,
    );
  },
  encode(config, context) {
    const { oauth, ...rest } = encodeVariables(config, VARIABLES.editor, context);
    return {
      ...encodeUsual(rest),
      auth:
        oauth?.clientId &&
        compact({
          CLIENT_ID: oauth.clientId,
          CLIENT_SECRET: oauth.clientSecret,
          scopes: oauth.scope?.split(" "),
        }),
    };
  },
});

export const vscode: ConfigFormat = mapFormat({
  name: "vscode",
  keys: () => ["servers"],
  locate: (workspace) => [
    ...projectFiles(workspace, "root", join(".vscode", "mcp.json")),
    userFile(applicationFolder(workspace), "Code", "User", "mcp.json"),
  ],
  // Its schema requires `type`, so an entry that is edited gets one.
  staleKeys: { onAnyChange: ["type"], onTransportChange: ["envFile", "dev", "sandboxEnabled", "oauth"] },
  decode: (entry, context) => decodeEditor(entry, { cwd: entry.cwd }, context),
  encode(config, context) {
    const encoded = encodeVariables(config, VARIABLES.editor, context);
    return { type: encoded.transport, ...encodeUsual(encoded), cwd: encoded.cwd };
  },
});
