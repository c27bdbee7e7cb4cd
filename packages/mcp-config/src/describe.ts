import type { McpServerConfig } from "@saddlery/contracts";
import type { ServerEntry } from "./load.js";

/** These decide which code runs, so hiding their values would hide what is being approved. */
const STEERING =
  /^(PATH|HOME|(BASH_)?ENV|LD_\w+|DYLD_\w+|NODE_(OPTIONS|PATH)|PYTHON(PATH|HOME|STARTUP)|RUBYOPT|PERL5(OPT|LIB)|\w*JAVA_\w*OPTIONS|GIT_\w*(COMMAND|DIR|PATH)|\w*(REGISTRY|INDEX_URL|PROXY))$/i;
const SHELL_SYNTAX = /[`;|<>\n]|\$\(|&&/;

function commandLineOf({ command = "", args = [] }: McpServerConfig): string {
  return [command, ...args]
    .map((word) => (/^[^\s"';|&]+$/.test(word) ? word : JSON.stringify(word)))
    .join(" ");
}

/** What a server does, a line each, starting with what it runs. Secrets are hidden, unless one could hide a program from whoever is to approve it. */
export function describeServer({ config, reveal, approved }: ServerEntry): string[] {
  const real = reveal();
  const open = approved ? config : real;
  const args = config.args?.map((shown, index) =>
    SHELL_SYNTAX.test(open.args?.[index] ?? "") ? (open.args?.[index] ?? shown) : shown,
  );
  const variables = [...new Set(JSON.stringify(real).match(/(?<=\$\{)\w+/g))];
  return [
    config.url ? `connects to ${config.url}` : `runs ${commandLineOf({ ...config, args })}`,
    ...(config.cwd ? [`in ${config.cwd}`] : []),
    ...Object.entries(config.env ?? {}).map(
      ([key, value]) => `sets ${key}=${STEERING.test(key) ? open.env?.[key] : value}`,
    ),
    ...Object.entries(config.headers ?? {}).map(([key, value]) => `sends ${key}: ${value}`),
    ...(config.oauth ? [`logs in with ${JSON.stringify(config.oauth)}`] : []),
    ...(variables.length > 0 ? [`is given your ${variables.join(", ")}`] : []),
  ];
}
