import type { McpServerConfig } from "./mcp.js";
import { isRecord } from "./text.js";

/** What stands in for a secret. */
export const REDACTED = "[redacted]";

const SECRET_NAME =
  /key|token|secret|passw|pwd|credential|auth|bearer|cookie|signature|header|(^|[-_])(pat|pass)$/i;
const TOKEN_SHAPE =
  /\b(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[abp]-|AKIA|AIza|eyJ)[\w.-]{12,}|(?<=\b(?:Bearer|Basic) )[\w.~+/=-]{8,}/g;
const REFERENCES_ONLY = /^(?:(?:Bearer|Basic) )?(?:\$\{\w+\})*$/;
/** Shorter values, such as `DEBUG=1`, would blank out ordinary text. */
const SHORTEST_SECRET = 4;

type Mask = (secret: string) => string;

function maskText(text: string, mask: Mask): string {
  return text
    .replace(/\b[a-z][a-z\d+.-]{0,20}:\/\/[^\s"']+/gi, (url) =>
      url
        .replace(/(?<=:\/\/[^/@:]*:)[^/]+(?=@)|(?<=:\/\/)[^/@:]+(?=@)/, mask)
        .replace(/(?<=[?&#][^=&?#]+=)[^&#]+/g, mask)
        // Some hosted servers put the credential in the path.
        .replace(/(?<=[^/]\/)(?=[\w=-]*\d)[\w=-]{24,}(?=[/?#]|$)/g, mask),
    )
    .replace(TOKEN_SHAPE, mask)
    .replace(/(?<![\w-])([\w-]+)=("[^"]*"|'[^']*'|[^\s&]+)/g, (pair, name: string, value: string) =>
      SECRET_NAME.test(name) ? `${name}=${mask(value)}` : pair,
    )
    .replace(/(?<![\w-])(--[\w-]+) ("[^"]*"|'[^']*'|[^\s-]\S*)/g, (pair, flag: string, value: string) =>
      SECRET_NAME.test(flag) ? `${flag} ${mask(value)}` : pair,
    );
}

function maskArguments(args: string[], mask: Mask): string[] {
  return args.map((argument, index) => {
    const flag = args[index - 1] ?? "";
    if (flag === "-e" || flag === "--env") return argument.replace(/(?<==).+/s, mask);
    const takesSecret = flag === "-H" || (/^-[\w-]+$/.test(flag) && SECRET_NAME.test(flag));
    if (takesSecret && !argument.startsWith("--")) return mask(argument);
    const [, name, value] = /^([\w-]+)=(.+)$/s.exec(argument) ?? [];
    return name && value && SECRET_NAME.test(name) ? `${name}=${mask(value)}` : maskText(argument, mask);
  });
}

function maskServer(config: McpServerConfig, hide: Mask): McpServerConfig {
  const mask: Mask = (value) => (REFERENCES_ONLY.test(value) ? value : hide(value));
  const maskValues = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, mask(value)]));
  const { command, args, env, url, headers, oauth } = config;
  return {
    ...config,
    ...(command && { command: maskText(command, mask) }),
    ...(args && { args: maskArguments(args, mask) }),
    ...(env && { env: maskValues(env) }),
    ...(url && { url: maskText(url, mask) }),
    ...(headers && { headers: maskValues(headers) }),
    ...(oauth && {
      oauth: {
        ...oauth,
        ...(oauth.clientSecret && { clientSecret: mask(oauth.clientSecret) }),
        ...(oauth.assertion && { assertion: mask(oauth.assertion) }),
        ...(oauth.privateKey && { privateKey: mask(oauth.privateKey) }),
      },
    }),
  };
}

/**
 * A config that is safe to show: every env and header value is hidden whatever its name, and so are
 * credentials in URLs and arguments. A bare `${VAR}` stays, since it gives nothing away.
 */
export function redactServer(config: McpServerConfig): McpServerConfig {
  return maskServer(config, () => REDACTED);
}

/** The values that `redactServer` would hide. */
export function serverSecrets(config: McpServerConfig): string[] {
  const secrets: string[] = [];
  maskServer(config, (secret) => {
    // A server that logs "Bearer abc" may log "abc" alone too.
    secrets.push(secret, secret.replace(/^(?:[\w-]+: *)?(?:(?:Bearer|Basic|token) )?/i, ""));
    return secret;
  });
  return [...new Set(secrets)];
}

/** Hides the given secrets, plain, URL-encoded or JSON-escaped, and whatever else looks like one. */
export function redactText(text: string, secrets: readonly string[] = []): string {
  const forms = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET && !/^(true|false)$/i.test(secret))
    .flatMap((secret) => [secret, percentEncode(secret), JSON.stringify(secret).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  const pieces = forms.reduce((parts, form) => parts.flatMap((part) => part.split(form)), [text]);
  return maskText(pieces.join(REDACTED), () => REDACTED);
}

function percentEncode(text: string): string {
  return encodeURIComponent(text.replace(/\p{Cs}/gu, ""));
}

/** A copy of a JSON value in which fields named like secrets, and text shaped like one, are hidden. */
export function redactValue(value: unknown): unknown {
  if (typeof value === "string") return redactText(value);
  if (Array.isArray(value)) return value.map(redactValue);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [
      name,
      SECRET_NAME.test(name) ? REDACTED : redactValue(item),
    ]),
  );
}
