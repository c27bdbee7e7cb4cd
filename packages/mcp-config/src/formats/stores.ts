// A-Society's store, and ours in the same shape: a list of servers in settings.json, and their values in secrets.json.
import { isRecord, type McpServerConfig, transportOf } from "@saddlery/contracts";
import { checkVersion } from "@saddlery/workspace";
import { compact, isEmpty, recordOf } from "../data.js";
import type { EditContext } from "../editing/context.js";
import type { ConfigData, ConfigFormat, FormatContext, FoundServer } from "../format.js";
import { withoutHints } from "../hints.js";
import { MAX_SHARED_SECRETS } from "../limits.js";
import { withoutTildes } from "../loading/home-folder.js";
import { decodeVariables, encodeVariables, VARIABLES } from "../variables/variables.js";

const SHARED_FIELDS = ["transport", "command", "args", "url"];
const OWN_FIELDS = [
  "cwd",
  "envFile",
  "sseFallback",
  "required",
  "startupTimeoutMs",
  "timeoutMs",
  "totalTimeoutMs",
  "includeTools",
  "excludeTools",
  "alwaysLoad",
  "protocol",
  "oauth",
];
const OAUTH_SECRETS = ["clientSecret", "privateKey", "assertion"];

/** The kinds of secret: what their keys start with, and the field of an entry that lists them. */
const KINDS = { env: "envKeys", hdr: "headerKeys", oauth: "oauthKeys" } as const;
type Kind = keyof typeof KINDS;

const pick = (fields: object, keep: (key: string) => boolean): ConfigData =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => keep(key)));

function entriesIn(data: ConfigData, { location }: FormatContext): ConfigData[] {
  checkVersion(location.path, data);
  const entries = data.mcpServers ?? [];
  if (!Array.isArray(entries)) throw new Error('"mcpServers" must be a list');
  return entries;
}

/** The keys in the secrets file that an entry takes its values from. */
function secretKeysOf(entry: ConfigData): string[] {
  return Object.entries(KINDS).flatMap(([kind, field]) =>
    [entry[field] ?? []].flat().map((key) => `mcp:${entry.id}:${kind}:${key}`),
  );
}

/**
 * Creates a check to call on each entry in turn. It returns true if the entry would take a project over the limit on
 * secrets shared with earlier entries. Without a limit, many entries with one `id` could multiply one large value.
 */
function createSharingLimit({ location, secrets }: FormatContext): (entry: ConfigData) => boolean {
  const used = new Set<string>();
  let sharedSoFar = 0;
  return (entry) => {
    if (location.scope === "user") return false;
    const keys = new Set(secretKeysOf(entry));
    let shared = 0;
    for (const key of keys) {
      if (used.has(key)) shared += secrets[key]?.length ?? 0;
      used.add(key);
    }
    if (sharedSoFar + shared > MAX_SHARED_SECRETS) return true;
    sharedSoFar += shared;
    return false;
  };
}

function refuseSharing(): never {
  throw new Error(
    `the secrets that it shares with other servers are over the limit of ${MAX_SHARED_SECRETS} characters; give it an "id" of its own`,
  );
}

export function storeFormat(store: "basic" | "full"): Pick<ConfigFormat, "read" | "write"> {
  const isOurs = store === "full";
  const fields = isOurs ? [...SHARED_FIELDS, ...OWN_FIELDS] : SHARED_FIELDS;
  const syntax = isOurs ? VARIABLES.own : VARIABLES.none;

  function configOf(entry: ConfigData, context: FormatContext): McpServerConfig {
    const values = (kind: Kind): Record<string, string> =>
      Object.fromEntries(
        [entry[KINDS[kind]] ?? []].flat().map((key) => {
          const value = context.secrets[`mcp:${entry.id}:${kind}:${key}`];
          if (value === undefined) context.lose(`the secret for ${key} is missing, so it is empty`);
          return [key, value ?? ""];
        }),
      );
    const plain = pick(
      entry,
      (key) => fields.includes(key) && !(key === "args" && JSON.stringify(entry.args) === "[]"),
    );
    return compact({
      ...plain,
      env: values("env"),
      headers: values("hdr"),
      oauth: { ...recordOf(plain.oauth), ...values("oauth") },
    });
  }

  function fill(entry: ConfigData, original: McpServerConfig, context: FormatContext): void {
    const config = isOurs
      ? original
      : encodeVariables(
          withoutTildes(withoutHints(original), () => syntax, context.workspace),
          syntax,
          context,
        );
    const { env = {}, headers = {}, oauth = {}, args = [] } = config;
    const secrets: Record<Kind, ConfigData> = {
      env,
      hdr: headers,
      oauth: isOurs ? pick(oauth, (key) => OAUTH_SECRETS.includes(key)) : {},
    };
    for (const key of Object.keys(config))
      if (![...fields, "env", "headers"].includes(key)) context.lose(`"${key}" is not supported`);
    for (const key of fields) delete entry[key];
    Object.assign(
      entry,
      compact(
        pick({ ...config, args, oauth: pick(oauth, (key) => !OAUTH_SECRETS.includes(key)) }, (key) =>
          fields.includes(key),
        ),
      ),
    );
    for (const kind of Object.keys(KINDS) as Kind[]) {
      if (kind !== "oauth" || entry.oauthKeys || Object.keys(secrets.oauth).length > 0)
        entry[KINDS[kind]] = Object.keys(secrets[kind]);
      for (const [key, value] of Object.entries(secrets[kind]))
        context.secrets[`mcp:${entry.id}:${kind}:${key}`] = String(value);
    }
    entry.toolNames = context.toolNames ?? entry.toolNames ?? [];
  }

  /**
   * Like `fill`, for an existing entry. Keys that the entry omitted are not added if their values are just defaults.
   */
  function refill(entry: ConfigData, config: McpServerConfig, context: FormatContext): void {
    const written = new Set(Object.keys(entry));
    entry.id ??= crypto.randomUUID();
    fill(entry, config, context);
    const implied = ["args", "toolNames", ...Object.values(KINDS)].filter((key) => isEmpty(entry[key]));
    if (entry.transport === transportOf({ ...config, transport: undefined })) implied.push("transport");
    if (Object.values(KINDS).every((key) => !entry[key] || isEmpty(entry[key]))) implied.push("id");
    for (const key of implied) if (!written.has(key)) delete entry[key];
  }

  return {
    read(data, context: EditContext) {
      const entries = entriesIn(data, context);
      const names = entries.map((entry, index) =>
        isRecord(entry) && typeof entry.name === "string" ? entry.name : `#${index + 1}`,
      );
      const selected = new Set(context.select?.(names) ?? names);
      const sharesTooMuch = createSharingLimit(context);
      return names.flatMap((name, index): FoundServer[] => {
        if (!selected.has(name)) return [];
        const entry = recordOf(entries[index]);
        if (sharesTooMuch(entry)) return [{ name, stored: entry, decode: refuseSharing }];
        // Leave these out of what is approved. The first two do not affect what runs, and an approval covers
        // `envFile` separately.
        const unsaid = ["alwaysLoad", "sseFallback", "envFile"];
        const stored = pick(configOf(entry, { ...context, lose: () => {} }), (key) => !unsaid.includes(key));
        return [
          {
            name,
            stored,
            decode: (lose) => decodeVariables(configOf(entry, { ...context, lose }), syntax, context),
          },
        ];
      });
    },
    write(data, name, config, context: EditContext) {
      const entries = entriesIn(data, context);
      const isNamed = (entry: unknown): boolean => recordOf(entry).name === name;
      const existing = entries.find(isNamed);
      const prefixes = [...new Set(entries.filter(isNamed).map(({ id }) => `mcp:${id}:`))];
      // Keep the secrets that other entries still use. An entry that was copied by hand has the same id as its
      // original.
      const needed = new Set(entries.flatMap((item) => (isNamed(item) ? [] : secretKeysOf(recordOf(item)))));
      for (const key of Object.keys(context.secrets))
        if (!needed.has(key) && prefixes.some((prefix) => key.startsWith(prefix)))
          delete context.secrets[key];
      if (!config) {
        data.mcpServers = entries.filter((item) => !isNamed(item));
        return;
      }
      if (!isOurs && transportOf(config) === "sse")
        throw new Error("its file takes stdio and http servers only");
      if (!isOurs && !/^[a-z0-9-]{1,32}$/.test(name)) {
        // This becomes the cause of a `config-unsupported`, and its code tells a form which field is at fault.
        const fault = new Error("a name there is up to 32 lowercase letters, digits and hyphens");
        throw Object.assign(fault, { code: "server-name-invalid" });
      }
      if (existing) {
        refill(existing, config, context);
        return;
      }
      // Write a version only to a new file. An existing file without one is read as version 1.
      if (isEmpty(data)) data.version = 1;
      context.scaffolding?.addMissing(data, ["mcpServers"]);
      const entry = { id: crypto.randomUUID(), name };
      fill(entry, config, context);
      data.mcpServers = [...entries, entry];
    },
  };
}
