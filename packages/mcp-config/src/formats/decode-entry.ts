// Reads one entry of a client's map, as its dialect says.
import type { McpField, McpFieldName } from "@saddlery/clients";
import {
  isRecord,
  type McpOAuthConfig,
  type McpServerConfig,
  type McpTransport,
  transportOf,
} from "@saddlery/contracts";
import { compact, isSameData, mapValues, recordOf, valueAt } from "../data.js";
import type { EditContext } from "../editing/context.js";
import type { ConfigData } from "../format.js";
import { decodeVariables } from "../variables/variables.js";
import { type Dialect, scaled, stepsOf } from "./dialect.js";
import { withReferences } from "./references.js";

/** Other clients' names for transports. `remote` could mean HTTP or SSE, so the dialect's `bareUrl` decides it. */
const TRANSPORTS = new Map<unknown, McpTransport>([
  ["local", "stdio"],
  ["streamable-http", "http"],
  ["streamableHttp", "http"],
  ["streamable_http", "http"],
]);

/**
 * Converts numbers and booleans to strings, since people write `"PORT": 8080` and `["--port", 8080]`. Other types are
 * left for the config's validation to reject.
 */
const asText = (value: unknown): unknown =>
  typeof value === "number" || typeof value === "boolean" ? String(value) : value;

/** An entry with the keys of its wrapper, if it has one, brought to the top. */
export function unwrapped(entry: ConfigData, { wrapper }: Dialect): ConfigData {
  if (wrapper === undefined) return entry;
  const { [wrapper]: inner, ...rest } = entry;
  return isRecord(inner) ? { ...rest, ...inner } : entry;
}

function keyIn(entry: ConfigData, name: McpFieldName, { fields }: Dialect): McpField | undefined {
  return fields.get(name)?.find(({ key }) => (valueAt(entry, stepsOf(key)) ?? undefined) !== undefined);
}

/**
 * Whether an entry defines a local (`command`) or a remote (`url`) server. An entry with neither can only adjust
 * another entry.
 */
export function kindOf(entry: ConfigData, dialect: Dialect): "command" | "url" | undefined {
  return (["command", "url"] as const).find((name) => keyIn(unwrapped(entry, dialect), name, dialect));
}

/**
 * Converts a field's value to our representation. Undefined if the value is the client's blank, or has a shape that we
 * do not read.
 */
export function fieldValue(name: McpFieldName, value: unknown, { unit, blank }: McpField): unknown {
  if (blank && isSameData(value, blank)) return undefined;
  if (name.endsWith("Ms")) {
    const factor = unit === undefined || unit === "milliseconds" ? 1 : 1000;
    return isRecord(value) ? undefined : scaled(value, factor);
  }
  if (name === "alwaysLoad") return typeof value === "boolean" ? value : undefined;
  if (name === "oauth.scope" && Array.isArray(value)) return value.join(" ");
  if (name === "args" && Array.isArray(value)) return value.map(asText);
  if ((name === "env" || name === "headers") && isRecord(value))
    return mapValues(Object.fromEntries(Object.entries(value).filter(([, item]) => item !== null)), asText);
  return value;
}

function transportIn(entry: ConfigData, config: McpServerConfig, dialect: Dialect): McpServerConfig {
  const type = entry[dialect.typeKey] ?? entry.type ?? entry.transport ?? undefined;
  const own = Object.entries(dialect.types).filter(([, word]) => word === type);
  const isVague = type === "remote" || own.length > 1;
  if (type !== undefined && !isVague)
    return { transport: (own[0]?.[0] ?? TRANSPORTS.get(type) ?? type) as McpTransport };
  if (!isVague && config.command && config.url) return {};
  if (!isVague && transportOf(config) === "stdio") return { transport: "stdio" };
  const implied = keyIn(entry, "url", dialect)?.transport ?? dialect.bareUrl ?? "either";
  return implied === "either" ? { transport: "http", sseFallback: true } : { transport: implied };
}

/** Reads the host and port of the OAuth redirect from an entry. */
function callbackIn(
  entry: ConfigData,
  stated: McpOAuthConfig,
  { oauth = {} }: Dialect,
  { lose }: EditContext,
): McpOAuthConfig {
  const address = oauth.redirectKey && valueAt(entry, stepsOf(oauth.redirectKey));
  const usual = stated.clientId || stated.callbackPort ? { callbackHost: oauth.callbackHost } : {};
  if (typeof address !== "string") return usual;
  const [, host, port, path] = /^http:\/\/(localhost|127\.0\.0\.1):(\d{1,5})(\/.*)?$/.exec(address) ?? [];
  if (path !== "/callback")
    lose(`"${oauth.redirectKey}" cannot be kept, since a login comes back to /callback on this machine`);
  return host ? { callbackHost: host as McpOAuthConfig["callbackHost"], callbackPort: Number(port) } : usual;
}

export function decodeEntry(written: ConfigData, dialect: Dialect, context: EditContext): McpServerConfig {
  const entry = unwrapped(written, dialect);
  const fields: ConfigData = {};
  const oauth: ConfigData = {};
  for (const name of dialect.fields.keys()) {
    const field = keyIn(entry, name, dialect);
    if (!field) continue;
    const value = fieldValue(name, valueAt(entry, stepsOf(field.key)), field);
    if (name.startsWith("oauth.")) oauth[name.slice("oauth.".length)] = value;
    else fields[name] = value;
  }
  if (dialect.commandIsList && Array.isArray(fields.command)) {
    const [command, ...args] = fields.command;
    fields.command = command;
    fields.args = args.length > 0 ? args.map(asText) : undefined;
  }
  const config: McpServerConfig = {
    ...transportIn(entry, fields, dialect),
    ...fields,
    oauth: compact({ ...oauth, ...recordOf(callbackIn(entry, oauth, dialect, context)) }),
  };
  if (config.envFile !== undefined && transportOf(config) !== "stdio") {
    context.lose('"envFile" is not read for a remote server');
    config.envFile = undefined;
  }
  return compact(withReferences(decodeVariables(config, dialect.syntax, context), entry, dialect));
}
