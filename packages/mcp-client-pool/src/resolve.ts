import { resolve } from "node:path";
import {
  type Diagnostic,
  type McpServerConfig,
  type McpTransport,
  SaddleryError,
  serverConfigFault,
  transportOf,
  type Workspace,
} from "@saddlery/contracts";
import { serverSecrets } from "@saddlery/contracts/redact";

const REFERENCE = /\$(\$)?\{(\w+)(?::-([^}]*))?\}/g;

/** What any child needs to find programs, speak the user's language and reach the network. */
const INHERITED =
  /^(HOME|LOGNAME|PATH|SHELL|TERM|USER|TMPDIR|TZ|LANG|LANGUAGE|LC_\w+|XDG_\w+_HOME|(HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|APPDATA|LOCALAPPDATA|COMSPEC|HOMEDRIVE|HOMEPATH|PATHEXT|PROCESSOR_ARCHITECTURE|PROGRAMFILES|SYSTEMDRIVE|SYSTEMROOT|TEMP|TMP|USERNAME|USERPROFILE|WINDIR)$/i;

export function baseEnvironment({ env, home }: Workspace): Record<string, string> {
  const inherited = Object.entries(env).filter(
    (entry): entry is [string, string] => entry[1] !== undefined && INHERITED.test(entry[0]),
  );
  return { HOME: home, ...Object.fromEntries(inherited) };
}

/** A config with its variables filled in. It holds secrets, so it never leaves this package. */
export interface ResolvedServer {
  name: string;
  config: McpServerConfig & { transport: McpTransport };
  /** Equal for two servers exactly when one can stand in for the other. */
  identity: string;
  secrets(): string[];
  warnings: Diagnostic[];
  /** Why it cannot be started. */
  fault?: SaddleryError;
}

function sorted(value: unknown): unknown {
  if (Array.isArray(value) || typeof value !== "object" || value === null) return value;
  return Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, item]) => [key, sorted(item)]);
}

function faultOf(config: ResolvedServer["config"], allowStdio: boolean): SaddleryError | undefined {
  if (config.transport === "stdio" && !allowStdio)
    return new SaddleryError(
      "stdio-forbidden",
      "it is a local program, and the host allows only remote servers (allowStdio)",
    );
  const fault = serverConfigFault(config);
  return fault === undefined ? undefined : new SaddleryError("server-failed", fault);
}

export function resolveServer(
  name: string,
  written: McpServerConfig,
  { workspace, allowStdio = true }: { workspace: Workspace; allowStdio?: boolean },
): ResolvedServer {
  const warnings: Diagnostic[] = [];
  const values: string[] = [];
  const fault = serverConfigFault(written);
  if (fault)
    return {
      name,
      config: { transport: "stdio", required: written?.required },
      identity: fault,
      secrets: () => [],
      warnings,
      fault: new SaddleryError("server-failed", fault),
    };

  const expand = (value: unknown, field: string): unknown => {
    if (Array.isArray(value)) return value.map((item) => expand(item, field));
    if (typeof value === "object" && value !== null) {
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, expand(item, field ? `${field}.${key}` : key)]),
      );
    }
    if (typeof value !== "string" || !value.includes("${")) return value;
    return value.replace(
      REFERENCE,
      (whole, escaped: string | undefined, variable: string, fallback: string | undefined) => {
        if (escaped) return whole.slice(1);
        const found = Object.hasOwn(workspace.env, variable) ? workspace.env[variable] : undefined;
        if (found && !INHERITED.test(variable)) values.push(found);
        if (found === undefined && fallback === undefined) {
          warnings.push({
            code: "variable-unset",
            severity: "warning",
            message: `The server "${name}" uses \${${variable}} in ${field}, and it is not set, so it is empty.`,
          });
        }
        return found || (fallback ?? "");
      },
    );
  };
  const expanded = expand(written, "") as McpServerConfig;
  const transport = transportOf(written);
  const config = {
    ...expanded,
    transport,
    cwd: transport === "stdio" ? resolve(workspace.cwd, expanded.cwd ?? "") : undefined,
  };
  let secrets: string[] | undefined;
  return {
    name,
    config,
    identity: JSON.stringify(sorted(config)),
    warnings,
    fault: faultOf(config, allowStdio),
    secrets() {
      secrets ??= [...new Set([...serverSecrets(config), ...values])];
      return secrets;
    },
  };
}
