import { isRecord, type McpOAuthConfig } from "@saddlery/contracts";
import { userFolders } from "@saddlery/workspace";
import { compact, valueAt } from "../data.js";
import type { ConfigFormat } from "../format.js";
import { mapFormat } from "../map-format.js";
import { decodeVariables, encodeVariables, VARIABLES } from "../variables.js";
import { decodeUsual, projectFiles, recordOf, userFile } from "./common.js";

const FILES = ["opencode.jsonc", "opencode.json"];

/** Version 2 has its servers one level down, in `mcp.servers`. */
const isVersion2 = (keys: string[]): boolean => keys[1] === "servers";

export const opencode: ConfigFormat = mapFormat({
  name: "opencode",
  keys(data) {
    const nested = valueAt(data, ["mcp", "servers"]);
    return isRecord(nested) && typeof nested.type !== "string" ? ["mcp", "servers"] : ["mcp"];
  },
  locate: (workspace) => [
    ...projectFiles(workspace, "upward", ...FILES),
    ...FILES.map((file) => userFile(userFolders(workspace).xdgConfig, "opencode", file)),
  ],
  staleKeys: { onTransportChange: ["environment", "oauth"] },
  switches(_name, keys, { location }) {
    const kind = isVersion2(keys.slice(0, -1)) ? "disabled" : "enabled";
    return [{ path: location.path, keys: [...keys, kind], kind }];
  },
  decode(entry, context) {
    const [command, ...args] = [entry.command].flat();
    const { clientId, clientSecret, scope } = recordOf(entry.oauth) as McpOAuthConfig;
    const usual = decodeUsual({
      ...entry,
      command,
      args: args.length > 0 ? args : undefined,
      env: entry.environment,
    });
    const timeoutMs = typeof entry.timeout === "number" ? entry.timeout : undefined;
    return decodeVariables(
      {
        ...usual,
        cwd: entry.cwd as string | undefined,
        timeoutMs,
        oauth: compact({ clientId, clientSecret, scope }),
      },
      VARIABLES.opencode,
      context,
    );
  },
  encode(config, context, keys) {
    const {
      command,
      args = [],
      env,
      cwd,
      url,
      headers,
      timeoutMs,
      oauth: { clientId, clientSecret, scope } = {},
    } = encodeVariables(config, VARIABLES.opencode, context);
    return {
      ...(command
        ? { type: "local", command: [command, ...args], environment: env }
        : { type: "remote", url, headers }),
      ...(isVersion2(keys)
        ? { cwd }
        : { timeout: timeoutMs, oauth: compact({ clientId, clientSecret, scope }) }),
    };
  },
});
