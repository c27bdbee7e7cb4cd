import { join } from "node:path";
import { filesOf, findProject, folderFromEnv } from "@saddlery/workspace";
import type { ConfigFormat } from "../format.js";
import { mapFormat } from "../map-format.js";
import { decodeVariables, encodeVariables, VARIABLES } from "../variables.js";
import { decodeUsual, encodeUsual, projectFiles, scaled, userFile } from "./common.js";

export const seshat: ConfigFormat = mapFormat({
  name: "seshat",
  keys: () => ["mcpServers"],
  locate(workspace) {
    const chosen = folderFromEnv(workspace, "SESHAT_RUNTIME_ROOT");
    const roots = chosen
      ? [chosen]
      : ["seshat", "seshat-cli"].map((name) => join(workspace.home, ".config", name));
    // An administrator's file is the only one that counts, and is not ours to add to.
    const managed = roots
      .map((root) => join(root, "enterprise-mcp.json"))
      .find((path) => filesOf(workspace).stat(path));
    if (managed) return [{ scope: "user", path: managed }];
    const [own = [], ...above] = projectFiles(workspace, "upward", ".mcp.json");
    return [
      own,
      ...above.reverse().map((location) => ({ ...location, takesNew: false })),
      ...roots.map((root) => userFile(root, "mcp.json")),
    ].flat();
  },
  switches: (_name, _keys, { workspace, location }) => [
    {
      path: join(findProject(workspace).folders[0] ?? workspace.cwd, ".seshat", "config.json"),
      keys: ["disabledMcpServers"],
      kind: "deny-list",
      note:
        location.scope === "user"
          ? "Seshat turns a server off for one folder at a time, here this one."
          : undefined,
    },
  ],
  decode: (entry, context) =>
    decodeVariables(
      { ...decodeUsual(entry), timeoutMs: scaled(entry.timeout, 1000) },
      VARIABLES.seshat,
      context,
    ),
  encode(config, context) {
    const { transport, timeoutMs, ...rest } = encodeVariables(config, VARIABLES.seshat, context);
    return { type: transport, ...encodeUsual(rest), timeout: timeoutMs && Math.ceil(timeoutMs / 1000) };
  },
});
