import { REDACTED, redactText, serverSecrets } from "@saddlery/contracts/redact";
import type { ConfigData, ConfigFormat, FormatContext } from "../format.js";
import { MAX_SERVERS } from "../limits.js";
import { serversIn } from "../loading/reading.js";

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"`;
const VALUE_MAP = new RegExp(
  String.raw`"(?:env|environment|headers)"\s*:\s*\{(?:\s*${STRING}\s*:\s*(?:${STRING}|[\w.+-]+)\s*,?)*`,
  "g",
);
const PAIR = new RegExp(String.raw`(${STRING}\s*:\s*)(${STRING}|[\w.+-]+)`, "g");
/** Some clients keep a login's tokens in the server's entry. */
const LOGIN = /("(?:\w{1,16}_token|client_secret|codeVerifier)"\s*:\s*)"(?!\$?\{)(?:[^"\\\n]|\\.)*"/g;

/**
 * Collects the secrets of the servers in a file's data, skipping entries that cannot be decoded. If a project's file
 * exceeds `MAX_SERVERS`, only the server `name` is read.
 */
export function secretsIn(
  name: string,
  format: ConfigFormat,
  data: ConfigData,
  context: FormatContext,
): string[] {
  const isProjects = context.location.scope === "project";
  const select = (names: string[]): string[] =>
    isProjects && names.length > MAX_SERVERS ? names.filter((other) => other === name) : names;
  const attempt = <T>(work: () => T[]): T[] => {
    try {
      return work();
    } catch {
      return [];
    }
  };
  return attempt(() => serversIn(format, data, { ...context, select })).flatMap((server) =>
    attempt(() => serverSecrets(server.decode(() => {}))),
  );
}

/** Hides the given secrets in a diff, and the values of other scopes' servers that share a line with the edit. */
export function redactDiff(diff: string, secrets: string[]): string {
  const withoutLogins = redactText(diff, secrets).replace(LOGIN, `$1"${REDACTED}"`);
  return withoutLogins.replace(VALUE_MAP, (map) =>
    map.replace(PAIR, (pair, key: string, value: string) =>
      /^"(?!\$?\{)/.test(value) ? `${key}"${REDACTED}"` : pair,
    ),
  );
}
