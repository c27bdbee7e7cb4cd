import { type McpServerConfig, transportOf } from "@saddlery/contracts";
import { escapeInvisible } from "@saddlery/contracts/internal";
import { REDACTED } from "@saddlery/contracts/redact";
import { mapValues, valueAt } from "./data.js";
import type { ServerEntry } from "./loading/load.js";

function commandLineOf({ command = "", args = [] }: McpServerConfig): string {
  return [command, ...args]
    .map((word) => (/^[^\s"';|&]+$/.test(word) ? word : JSON.stringify(word)))
    .join(" ");
}

/**
 * The config to show for approval. A hidden secret is taken from `entry.config`, so a caller that wants to show
 * secrets can put them there.
 */
function forApproval({ config, reveal, review }: ServerEntry): McpServerConfig {
  const whole = review?.() ?? reveal();
  const valuesOf = <T extends object>(field: string, values: T | undefined): T | undefined =>
    values &&
    (mapValues(values as Record<string, unknown>, (value, key) =>
      value === REDACTED ? valueAt(config, [field, key]) : value,
    ) as T);
  return {
    ...whole,
    env: valuesOf("env", whole.env),
    headers: valuesOf("headers", whole.headers),
    oauth: valuesOf("oauth", whole.oauth),
  };
}

/**
 * Describes what a server does, one fact per line, starting with what it runs. An approved server's secrets are hidden.
 * For a server that awaits approval, every value from the project's files is shown, since any of them could be code;
 * only secrets that the user stored are hidden. Control characters are escaped.
 */
export function describeServer(entry: ServerEntry): string[] {
  const config = entry.approved ? entry.config : forApproval(entry);
  const variables = [...new Set(JSON.stringify(entry.reveal()).match(/(?<=\$\{)\w+/g))];
  const runs = config.command ? [`runs ${commandLineOf(config)}`] : [];
  const connects = config.url ? [`connects to ${config.url}`] : [];
  const lines = [
    // An entry may have both a command and a URL. The one that its transport uses comes first.
    ...(transportOf(config) === "stdio" ? [...runs, ...connects] : [...connects, ...runs]),
    ...(config.cwd ? [`in ${config.cwd}`] : []),
    ...(config.envFile ? [`sets the variables in ${config.envFile}, whatever that holds at each start`] : []),
    ...Object.entries(config.env ?? {}).map(([key, value]) => `sets ${key}=${value}`),
    ...Object.entries(config.headers ?? {}).map(([key, value]) => `sends ${key}: ${value}`),
    ...(config.oauth ? [`logs in with ${JSON.stringify(config.oauth)}`] : []),
    ...(variables.length > 0 ? [`is given your ${variables.join(", ")}`] : []),
  ];
  return lines.map(escapeInvisible);
}
