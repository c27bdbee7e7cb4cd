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
import { expandPath } from "@saddlery/workspace";
import { readEnvFile } from "./env-file.js";
import { fillVariables, hasForeignReference } from "./variables.js";

/**
 * The environment variables that a local server inherits: what any child process needs to find programs, use the user's
 * locale, reach the network and open a window.
 */
const INHERITED =
  /^(HOME|LOGNAME|PATH|SHELL|TERM|USER|TMPDIR|TZ|LANG|LANGUAGE|LC_\w+|XDG_\w+_HOME|XDG_RUNTIME_DIR|(WAYLAND_)?DISPLAY|XAUTHORITY|(HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|APPDATA|LOCALAPPDATA|COMSPEC|HOMEDRIVE|HOMEPATH|PATHEXT|PROCESSOR_ARCHITECTURE|PROGRAMFILES|SYSTEMDRIVE|SYSTEMROOT|TEMP|TMP|USERNAME|USERPROFILE|WINDIR)$/i;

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
  /** Set when the handshake fell back to SSE, although the config says `http`. */
  foundTransport?: McpTransport;
  /** The resolved config in canonical form. Two servers are interchangeable exactly when their identities are equal. */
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

/**
 * Expands the variables in a config. Also returns the substituted values that may be secret, and warnings about what
 * could not be expanded.
 */
function filledIn(
  name: string,
  written: McpServerConfig,
  { env }: Workspace,
): { config: McpServerConfig; values: string[]; warnings: Diagnostic[] } {
  const warnings: Diagnostic[] = [];
  const values: string[] = [];
  const lookUp = (variable: string): string | undefined =>
    Object.hasOwn(env, variable) ? env[variable] : undefined;
  const warn = (code: string, message: string): void => {
    warnings.push({ code, severity: "warning", message });
  };
  // If the arguments pass a script to a shell, that shell expands the remaining references, so they need no warning.
  const runsScript = written.args?.some((argument) => /^(-l?c|\/c)$/i.test(argument));

  function fillText(source: string, field: string): string {
    const { text, variables, hasStrayReference } = fillVariables(source, lookUp);
    for (const variable of variables) {
      const value = lookUp(variable);
      if (value && !INHERITED.test(variable)) values.push(value);
      if (value === undefined)
        warn(
          "variable-unset",
          `The server "${name}" uses \${${variable}} in ${field}, and it is not set, so it is empty.`,
        );
    }
    const isForShell = runsScript && field === "args";
    // The warning omits the value, since it may be a secret that only looks like a variable.
    if (!isForShell && (hasStrayReference || hasForeignReference(source)))
      warn(
        "variable-unexpanded",
        `The server "${name}" gets ${field} with what looks like a variable left in it. Only \${VAR} and \${VAR:-default} are filled in.`,
      );
    return text;
  }
  function fill(value: unknown, field: string): unknown {
    if (typeof value === "string") return fillText(value, field);
    if (Array.isArray(value)) return value.map((item) => fill(item, field));
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, fill(item, field ? `${field}.${key}` : key)]),
    );
  }
  return { config: fill(written, "") as McpServerConfig, values, warnings };
}

/** The fields of a stdio server with `~` as the home folder, its folder made absolute, and its `envFile` read. */
function placed(
  name: string,
  { command = "", cwd: folder = "", env, envFile }: McpServerConfig,
  workspace: Workspace,
  warnings: Diagnostic[],
): McpServerConfig {
  const cwd = expandPath(folder, workspace);
  const fromFile = envFile ? readEnvFile(expandPath(envFile, workspace, cwd)) : undefined;
  if (fromFile?.fault) {
    const message = `The server "${name}" starts without its envFile: ${fromFile.fault}`;
    warnings.push({ code: "env-file-unread", severity: "warning", message });
  }
  return {
    command: /^~[\\/]/.test(command) ? expandPath(command, workspace) : command,
    cwd,
    env: fromFile ? { ...fromFile.env, ...env } : env,
  };
}

export function resolveServer(
  name: string,
  written: McpServerConfig,
  { workspace, allowStdio = true }: { workspace: Workspace; allowStdio?: boolean },
): ResolvedServer {
  const fault = serverConfigFault(written);
  if (fault)
    return {
      name,
      config: { transport: "stdio", required: written?.required },
      identity: fault,
      secrets: () => [],
      warnings: [],
      fault: new SaddleryError("server-failed", fault),
    };

  const { config: filled, values, warnings } = filledIn(name, written, workspace);
  const transport = transportOf(written);
  // If the host allows no local programs, skip `placed`, so that the server's `envFile` is not read either.
  const isLocal = transport === "stdio" && allowStdio;
  const config = {
    ...filled,
    transport,
    cwd: undefined,
    sseFallback: transport === "http" ? (written.sseFallback ?? !written.transport) : undefined,
    ...(isLocal && placed(name, filled, workspace, warnings)),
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
