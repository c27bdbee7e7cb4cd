// Handles clients, such as Codex, that expand no variables and instead have keys that name them.
import type { McpServerConfig } from "@saddlery/contracts";
import { mapValues, recordOf } from "../data.js";
import type { ConfigData } from "../format.js";
import type { Dialect } from "./dialect.js";

const reference = (variable: unknown): string => `\${${variable}}`;

/** `config` with the variables that its entry names. */
export function withReferences(
  config: McpServerConfig,
  entry: ConfigData,
  { references }: Dialect,
): McpServerConfig {
  if (!references) return config;
  const listed = entry[references.env];
  const passed = (Array.isArray(listed) ? listed : []).map((item) => recordOf(item).name ?? item);
  const token = entry[references.bearerToken];
  return {
    ...config,
    env: { ...Object.fromEntries(passed.map((name) => [name, reference(name)])), ...config.env },
    headers: {
      ...config.headers,
      ...mapValues(recordOf(entry[references.headers]), reference),
      ...(token ? { Authorization: `Bearer ${reference(token)}` } : {}),
    },
  };
}

/** Splits a config into the keys that name its variables, and the rest. */
export function takeReferences(
  config: McpServerConfig,
  { references }: Dialect,
): { rest: McpServerConfig; references: ConfigData } {
  if (!references) return { rest: config, references: {} };
  const env = Object.entries(config.env ?? {});
  const passed = env.filter(([key, value]) => value === reference(key)).map(([key]) => key);
  const plain: [string, string][] = [];
  const named: [string, string][] = [];
  let token: string | undefined;
  for (const [key, value] of Object.entries(config.headers ?? {})) {
    const [, bearer, variable] = /^(Bearer )?\$\{(\w+)\}$/.exec(value) ?? [];
    if (variable && !bearer) named.push([key, variable]);
    else if (variable && /^authorization$/i.test(key)) token = variable;
    else plain.push([key, value]);
  }
  return {
    rest: {
      ...config,
      env: Object.fromEntries(env.filter(([key, value]) => value !== reference(key))),
      headers: Object.fromEntries(plain),
    },
    references: {
      [references.env]: passed.length > 0 ? passed : undefined,
      [references.headers]: Object.fromEntries(named),
      [references.bearerToken]: token,
    },
  };
}
