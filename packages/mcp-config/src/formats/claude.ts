import { join } from "node:path";
import type { McpOAuthConfig, Workspace } from "@saddlery/contracts";
import { findProject, folderFromEnv } from "@saddlery/workspace";
import { compact } from "../data.js";
import type { ConfigFormat, ServerSwitch } from "../format.js";
import { mapFormat } from "../map-format.js";
import { decodeVariables, encodeVariables, VARIABLES } from "../variables.js";
import {
  applicationFolder,
  decodeUsual,
  encodeUsual,
  projectFiles,
  recordOf,
  refuseTransport,
  scaled,
  userFile,
} from "./common.js";

const stateFile = (workspace: Workspace): string =>
  join(folderFromEnv(workspace, "CLAUDE_CONFIG_DIR") ?? workspace.home, ".claude.json");
const projectKeys = (workspace: Workspace): string[] => ["projects", findProject(workspace).root];

export const claudeCode: ConfigFormat = mapFormat({
  name: "claude-code",
  keys: () => ["mcpServers"],
  locate: (workspace) => [
    // Its "local" scope: the user's own servers for this project.
    { scope: "user", path: stateFile(workspace), keys: [...projectKeys(workspace), "mcpServers"] },
    ...projectFiles(workspace, "upward", ".mcp.json"),
    userFile(stateFile(workspace)),
  ],
  staleKeys: { onTransportChange: ["headersHelper", "oauth"] },
  decode(entry, context) {
    const { clientId, callbackPort } = recordOf(entry.oauth) as McpOAuthConfig;
    if (entry.headersHelper) context.lose('"headersHelper" is not run');
    return decodeVariables(
      {
        ...decodeUsual(entry),
        timeoutMs: scaled(entry.timeout, 1),
        oauth: compact({ clientId, callbackPort }),
        alwaysLoad: typeof entry.alwaysLoad === "boolean" ? entry.alwaysLoad : undefined,
      },
      VARIABLES.braces,
      context,
    );
  },
  encode(config, context) {
    const { transport, timeoutMs, oauth, alwaysLoad, ...rest } = encodeVariables(
      config,
      VARIABLES.braces,
      context,
    );
    // A `url` without a `type` is an error there.
    return {
      type: transport,
      ...encodeUsual(rest),
      timeout: timeoutMs,
      oauth: compact({ clientId: oauth?.clientId, callbackPort: oauth?.callbackPort }),
      alwaysLoad,
    };
  },
  switches(_name, _keys, { workspace, location }) {
    const note =
      location.scope === "user"
        ? "Claude Code turns a server off for one project at a time, here this one."
        : undefined;
    const rejections = ["settings.local.json", "settings.json"].map(
      (file): ServerSwitch => ({
        path: join(findProject(workspace).root, ".claude", file),
        keys: ["disabledMcpjsonServers"],
        kind: "deny-list",
      }),
    );
    return [
      {
        path: stateFile(workspace),
        keys: [...projectKeys(workspace), "disabledMcpServers"],
        kind: "deny-list",
        note,
      },
      ...(location.scope === "project" ? rejections : []),
    ];
  },
});

export const claudeDesktop: ConfigFormat = mapFormat({
  name: "claude-desktop",
  keys: () => ["mcpServers"],
  locate: (workspace) => [userFile(applicationFolder(workspace), "Claude", "claude_desktop_config.json")],
  decode: (entry, context) => decodeVariables(decodeUsual(entry), VARIABLES.none, context),
  encode(config, context) {
    refuseTransport(config, "stdio");
    return encodeUsual(encodeVariables(config, VARIABLES.none, context));
  },
});
