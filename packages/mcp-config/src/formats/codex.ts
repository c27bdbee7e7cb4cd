import { join } from "node:path";
import type { McpServerConfig } from "@saddlery/contracts";
import { folderFromEnv } from "@saddlery/workspace";
import { compact, mapValues } from "../data.js";
import type { ConfigFormat } from "../format.js";
import { mapFormat } from "../map-format.js";
import { decodeVariables, encodeVariables, VARIABLES } from "../variables.js";
import { decodeUsual, projectFiles, recordOf, refuseTransport, scaled, textMap, userFile } from "./common.js";

const reference = (variable: unknown): string => `\${${variable}}`;

/** Moves out of `values` those that are just a reference, as `pattern` has it, and gives their variables. */
function takeReferences(
  values: Record<string, string>,
  pattern: (key: string) => RegExp | undefined,
): Record<string, string> {
  const taken = Object.entries(values).flatMap(([key, value]) => {
    const variable = pattern(key)?.exec(value)?.[1];
    return variable && delete values[key] ? [[key, variable]] : [];
  });
  return Object.fromEntries(taken);
}

/** Codex fills in no variables. It has fields that name them instead. */
export const codex: ConfigFormat = mapFormat({
  name: "codex",
  keys: () => ["mcp_servers"],
  locate: (workspace) => [
    ...projectFiles(workspace, "upward", join(".codex", "config.toml")),
    userFile(folderFromEnv(workspace, "CODEX_HOME") ?? join(workspace.home, ".codex"), "config.toml"),
  ],
  staleKeys: {
    onConflict: ["startup_timeout_ms"],
    onTransportChange: [
      "env_vars",
      "http_headers",
      "env_http_headers",
      "bearer_token_env_var",
      "scopes",
      "oauth",
      "oauth_resource",
    ],
  },
  switches: (_name, keys, { location }) => [
    { path: location.path, keys: [...keys, "enabled"], kind: "enabled" },
  ],
  decode(entry, context) {
    const own = {
      cwd: entry.cwd,
      headers: textMap(entry.http_headers),
      required: entry.required,
      startupTimeoutMs: scaled(entry.startup_timeout_sec, 1000) ?? scaled(entry.startup_timeout_ms, 1),
      timeoutMs: scaled(entry.tool_timeout_sec, 1000),
      includeTools: entry.enabled_tools,
      excludeTools: entry.disabled_tools,
      oauth: compact({ scope: Array.isArray(entry.scopes) ? entry.scopes.join(" ") : undefined }),
    } as McpServerConfig;
    const config = decodeVariables({ ...decodeUsual(entry), ...own }, VARIABLES.none, context);
    const passed = (Array.isArray(entry.env_vars) ? entry.env_vars : []).map(
      (item) => recordOf(item).name ?? item,
    );
    const bearer = entry.bearer_token_env_var
      ? { Authorization: `Bearer ${reference(entry.bearer_token_env_var)}` }
      : undefined;
    return {
      ...config,
      env: { ...Object.fromEntries(passed.map((name) => [name, reference(name)])), ...config.env },
      headers: { ...config.headers, ...mapValues(recordOf(entry.env_http_headers), reference), ...bearer },
    };
  },
  encode(original, context) {
    refuseTransport(original, "stdio", "http");
    const [env, headers] = [{ ...original.env }, { ...original.headers }];
    const passed = Object.keys(
      takeReferences(env, (key) => (env[key] === reference(key) ? /(.)/ : undefined)),
    );
    const [bearer] = Object.values(
      takeReferences(headers, (key) => (/^authorization$/i.test(key) ? /^Bearer \$\{(\w+)\}$/ : undefined)),
    );
    const fromVariables = takeReferences(headers, () => /^\$\{(\w+)\}$/);
    const config = encodeVariables({ ...original, env, headers }, VARIABLES.none, context);
    if ([config.includeTools, config.excludeTools].flat().some((name) => name?.includes("*")))
      context.lose("a * in a tool's name is not supported");
    return {
      command: config.command,
      args: config.args,
      env: config.env,
      env_vars: passed.length > 0 ? passed : undefined,
      cwd: config.cwd,
      url: config.url,
      http_headers: config.headers,
      env_http_headers: fromVariables,
      bearer_token_env_var: bearer,
      scopes: config.oauth?.scope?.split(" "),
      required: config.required,
      startup_timeout_sec: scaled(config.startupTimeoutMs, 0.001),
      tool_timeout_sec: scaled(config.timeoutMs, 0.001),
      enabled_tools: config.includeTools,
      disabled_tools: config.excludeTools,
    };
  },
});
