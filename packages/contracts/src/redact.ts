import type { McpServerConfig } from "./mcp/mcp.js";

/** What stands in for a secret. */
export const REDACTED = "[redacted]";

const SECRET_NAME =
  /key|token|secret|passw|pwd|credential|auth|bearer|cookie|signature|header|(^|[-_])(pat|pass)$/i;
/** Variables that hold folder paths. Redacting their values would garble every path in a server's errors. */
const FOLDER_NAME = /(^|_)(PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)$/;
// Here and below, `x{12}x*` stands for `x{12,}`, which overflows the engine's stack on megabytes of text.
const TOKEN_SHAPE =
  /\b(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[abp]-|AKIA|AIza|eyJ)[\w.-]{12}[\w.-]*|(?<=\b(?:Bearer|Basic) )[\w.~+/=-]{8}[\w.~+/=-]*/g;
/** Shorter values, such as `DEBUG=1`, would blank out ordinary text. */
const SHORTEST_SECRET = 4;
/** The search for secrets needs some hundred bytes for each of their characters. */
const MAX_SECRET_CHARACTERS = 500_000;
const MAX_DEPTH = 200;

type Mask = (secret: string) => string;

const isReferencesOnly = (value: string): boolean =>
  value.replace(/^(?:Bearer|Basic) |\$\{\w+\}/g, "") === "";

function maskText(text: string, mask: Mask): string {
  return text
    .replace(/\b[a-z][a-z\d+.-]{0,20}:\/\/[^\s"']+/gi, (url) =>
      url
        .replace(/(?<=:\/\/[^/@:]*:)[^/]+(?=@)|(?<=:\/\/)[^/@:]+(?=@)/, mask)
        .replace(/(?<=[?&#][^=&?#]+=)[^&#]+/g, mask)
        // Some hosted servers put the credential in the path.
        .replace(/(?<=[^/]\/)(?=[\w=-]*\d)[\w=-]{24}[\w=-]*(?=[/?#]|$)/g, mask),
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
  const mask: Mask = (value) => (isReferencesOnly(value) ? value : hide(value));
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

/** Returns the values that `redactServer` would hide, except the folder paths passed to a plugin's server. */
export function serverSecrets(config: McpServerConfig): string[] {
  const secrets: string[] = [];
  const env = Object.entries(config.env ?? {}).filter(([name]) => !FOLDER_NAME.test(name));
  maskServer({ ...config, env: Object.fromEntries(env) }, (secret) => {
    // A server that logs "Bearer abc" may log "abc" alone too.
    secrets.push(secret, secret.replace(/^(?:[\w-]+: *)?(?:(?:Bearer|Basic|token) )?/i, ""));
    return secret;
  });
  return [...new Set(secrets)];
}

/** A state of the search for secrets: the longest start of a secret that the text so far ends with. */
interface Prefix {
  next: Map<number, Prefix>;
  /** The longest shorter prefix that this one ends with. The empty prefix has none. */
  fallback?: Prefix;
  /** The length of the longest whole secret that this prefix ends with. */
  matched: number;
}

function step(empty: Prefix, from: Prefix | undefined, code: number): Prefix {
  for (let state = from; state; state = state.fallback) {
    const next = state.next.get(code);
    if (next) return next;
  }
  return empty;
}

/** An Aho-Corasick automaton, so that one pass over a text finds any number of secrets. */
function automatonFor(secrets: string[]): Prefix {
  const empty: Prefix = { next: new Map(), matched: 0 };
  for (const secret of secrets) {
    let state = empty;
    for (let at = 0; at < secret.length; at++) {
      const next = state.next.get(secret.charCodeAt(at)) ?? { next: new Map(), matched: 0 };
      state.next.set(secret.charCodeAt(at), next);
      state = next;
    }
    state.matched = secret.length;
  }
  const queue = [empty];
  for (const state of queue) {
    for (const [code, next] of state.next) {
      next.fallback = step(empty, state.fallback, code);
      next.matched ||= next.fallback.matched;
      queue.push(next);
    }
  }
  return empty;
}

/** Hides every occurrence of a secret. Those that overlap are hidden as one. */
function hideOccurrences(text: string, secrets: string[]): string {
  const empty = automatonFor(secrets);
  const spans: { start: number; end: number }[] = [];
  let state = empty;
  for (let at = 0; at < text.length; at++) {
    state = step(empty, state, text.charCodeAt(at));
    if (state.matched === 0) continue;
    let start = at + 1 - state.matched;
    // Merge this match with the earlier ones that it overlaps.
    while ((spans.at(-1)?.end ?? 0) > start) {
      const overlapped = spans.pop();
      start = Math.min(start, overlapped?.start ?? start);
    }
    spans.push({ start, end: at + 1 });
  }
  const shown = spans.map(({ start }, index) => text.slice(spans[index - 1]?.end ?? 0, start));
  return [...shown, text.slice(spans.at(-1)?.end ?? 0)].join(REDACTED);
}

/**
 * Hides the given secrets, plain, URL-encoded or JSON-escaped, and whatever else looks like one. It takes
 * linear time. With over 500,000 characters of secrets to look for, it hides the whole text.
 */
export function redactText(text: string, secrets: readonly string[] = []): string {
  const forms = secrets
    .filter((secret) => secret.length >= SHORTEST_SECRET && !/^(true|false)$/i.test(secret))
    .flatMap((secret) => [secret, percentEncode(secret), JSON.stringify(secret).slice(1, -1)]);
  const sought = [...new Set(forms)].filter((form) => form.length <= text.length);
  if (sought.reduce((sum, form) => sum + form.length, 0) > MAX_SECRET_CHARACTERS) return REDACTED;
  return maskText(sought.length > 0 ? hideOccurrences(text, sought) : text, () => REDACTED);
}

function percentEncode(text: string): string {
  return encodeURIComponent(text.replace(/\p{Cs}/gu, ""));
}

function redactLevels(value: unknown, levels: number): unknown {
  if (typeof value === "string") return redactText(value);
  if (typeof value !== "object" || value === null) return value;
  if (levels === 0) return REDACTED;
  if (Array.isArray(value)) return value.map((item) => redactLevels(item, levels - 1));
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [
      name,
      SECRET_NAME.test(name) ? REDACTED : redactLevels(item, levels - 1),
    ]),
  );
}

/**
 * A copy of a JSON value in which fields named like secrets, and text shaped like one, are hidden. So is
 * whatever lies more than 200 levels deep.
 */
export function redactValue(value: unknown): unknown {
  return redactLevels(value, MAX_DEPTH);
}
