import { join } from "node:path";
import type { McpServerConfig, Workspace } from "@saddlery/contracts";
import { folderFromEnv } from "@saddlery/workspace";
import { compact } from "../data.js";
import type { ConfigFormat, ConfigLocation, ServerSwitch } from "../format.js";
import { mapFormat } from "../map-format.js";
import { decodeVariables, encodeVariables, VARIABLES } from "../variables.js";
import { decodeUsual, encodeUsual, projectFiles, recordOf, scaled, userFile } from "./common.js";

const userFolder = (workspace: Workspace): string =>
  join(folderFromEnv(workspace, "GEMINI_CLI_HOME") ?? workspace.home, ".gemini");

const locate = (workspace: Workspace): ConfigLocation[] => [
  ...projectFiles(workspace, "root", join(".gemini", "settings.json")),
  userFile(userFolder(workspace), "settings.json"),
];

export const gemini: ConfigFormat = mapFormat({
  name: "gemini",
  keys: () => ["mcpServers"],
  locate,
  staleKeys: { onConflict: ["httpUrl"], onTransportChange: ["oauth"] },
  switches: (name, _keys, { workspace }) => [
    {
      path: join(userFolder(workspace), "mcp-server-enablement.json"),
      keys: [name.toLowerCase(), "enabled"],
      kind: "enabled",
      note: "Gemini CLI turns off every server of this name, in all projects.",
    },
    ...locate(workspace).flatMap(({ path }): ServerSwitch[] => [
      { path, keys: ["mcp", "excluded"], kind: "deny-list" },
      { path, keys: ["mcp", "allowed"], kind: "allow-list" },
    ]),
  ],
  decode(entry, context) {
    const { cwd, includeTools, excludeTools } = entry as McpServerConfig;
    const { clientId, clientSecret, scopes } = recordOf(entry.oauth);
    const oauth = compact({
      clientId,
      clientSecret,
      scope: Array.isArray(scopes) ? scopes.join(" ") : undefined,
    }) as McpServerConfig["oauth"];
    const usual = decodeUsual({ ...entry, url: entry.httpUrl ?? entry.url });
    return decodeVariables(
      { ...usual, cwd, timeoutMs: scaled(entry.timeout, 1), includeTools, excludeTools, oauth },
      VARIABLES.gemini,
      context,
    );
  },
  encode(original, context) {
    const config = encodeVariables(original, VARIABLES.gemini, context);
    const { transport, cwd, timeoutMs, includeTools, excludeTools, oauth = {} } = config;
    if ([includeTools, excludeTools].flat().some((name) => name?.includes("*")))
      context.lose("a * in a tool's name is not supported");
    return {
      ...encodeUsual(config),
      type: transport === "stdio" ? undefined : transport,
      ...{ cwd, timeout: timeoutMs, includeTools, excludeTools },
      oauth: compact({
        clientId: oauth.clientId,
        clientSecret: oauth.clientSecret,
        scopes: oauth.scope?.split(" "),
      }),
    };
  },
});
