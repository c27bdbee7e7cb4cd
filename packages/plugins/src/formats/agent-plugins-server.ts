// One entry of the neutral format's mcp.json.
import type { PluginVariables } from "@saddlery/clients";
import { isRecord, type McpServerConfig } from "@saddlery/contracts";
import type { Data } from "../reading/data-file.js";
import { asReferences, literal, mapTexts } from "../variables.js";

export const NEUTRAL_VARIABLES: PluginVariables = {
  root: ["PLUGIN_ROOT"],
  data: ["PLUGIN_DATA"],
  isExported: true,
};

const NAMES = ["PLUGIN_ROOT", "PLUGIN_DATA"];
const LOOPBACK = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

const isTextList = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === "string");
const isTextMap = (value: unknown): value is Record<string, string> =>
  isRecord(value) && isTextList(Object.values(value));

const withVariables = (text: string): string => asReferences(literal(text), NAMES);
const fromRoot = (path: string, encode: (text: string) => string): string =>
  path.startsWith("./") ? `\${PLUGIN_ROOT}${encode(path.slice(1))}` : encode(path);

function unknownField(others: Data): string | undefined {
  const [field] = Object.keys(others);
  return field === undefined ? undefined : `"${field}" is no field of its type`;
}

function decodeLocal({
  command,
  args = [],
  env = {},
  cwd = "./",
  ...others
}: Data): McpServerConfig | string {
  if (typeof command !== "string" || !/^(\.\/.+|[^\s/\\]+)$/s.test(command))
    return '"command" must be a bare name, or a path that starts with "./"';
  if (!isTextList(args)) return '"args" must be a list of texts';
  if (!isTextMap(env)) return '"env" must be an object of texts';
  if (NAMES.some((name) => name in env)) return '"env" may not set PLUGIN_ROOT or PLUGIN_DATA';
  if (typeof cwd !== "string" || !/^(\.\/|\$\{PLUGIN_(ROOT|DATA)\}(\/|$))/.test(cwd))
    return '"cwd" must start with "./", ${PLUGIN_ROOT} or ${PLUGIN_DATA}';
  return (
    unknownField(others) ?? {
      transport: "stdio",
      command: fromRoot(command, literal),
      args: args.map(withVariables),
      env: mapTexts(env, withVariables),
      cwd: fromRoot(cwd, withVariables),
    }
  );
}

function decodeRemote(
  transport: "http" | "sse",
  { url, headers = {}, ...others }: Data,
): McpServerConfig | string {
  if (typeof url !== "string" || !URL.canParse(url)) return '"url" must be an address';
  const { protocol, hostname, username, password } = new URL(url);
  if (protocol !== "https:" && !(protocol === "http:" && LOOPBACK.test(hostname)))
    return '"url" must use HTTPS, unless it is on loopback';
  if (username || password || url.includes("#")) return '"url" may have no user and no fragment';
  if (!isTextMap(headers)) return '"headers" must be an object of texts';
  return unknownField(others) ?? { transport, url: literal(url), headers: mapTexts(headers, literal) };
}

/**
 * Returns the entry's config, or a string that names the rule it breaks. Only `PLUGIN_ROOT` and `PLUGIN_DATA` remain
 * variable references; all other text is escaped.
 */
export function decodeNeutralServer(entry: unknown): McpServerConfig | string {
  if (!isRecord(entry)) return "it must be an object";
  const { type, ...fields } = entry;
  if (type === "stdio") return decodeLocal(fields);
  if (type === "streamable-http") return decodeRemote("http", fields);
  if (type === "sse") return decodeRemote("sse", fields);
  return '"type" must be "stdio", "streamable-http" or "sse"';
}
