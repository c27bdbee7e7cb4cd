import type { McpTransport } from "@saddlery/contracts";

/**
 * A way to name a variable in a config's texts.
 *
 * - `$VAR` implies `${VAR}`, and `%VAR%` counts on Windows alone.
 * - `${env:VAR}` and `{env:VAR}` come with placeholders that only the client fills in, such as `${input:id}`
 *   and `{file:path}`.
 * - `${workspaceFolder}` stands for an editor's names of folders, `${userHome}` among them.
 */
export type VariableForm =
  "${VAR}" | "${VAR:-default}" | "$VAR" | "%VAR%" | "${env:VAR}" | "{env:VAR}" | "${workspaceFolder}";

/** The fields of a `McpServerConfig` that an entry can hold. */
export type McpFieldName =
  | "command"
  | "args"
  | "env"
  | "envFile"
  | "cwd"
  | "url"
  | "headers"
  | "required"
  | "startupTimeoutMs"
  | "timeoutMs"
  | "totalTimeoutMs"
  | "includeTools"
  | "excludeTools"
  | "alwaysLoad"
  | "oauth.clientId"
  | "oauth.clientSecret"
  | "oauth.scope"
  | "oauth.callbackPort";

/** How an entry holds one field. */
export interface McpField {
  /** The field's key in the entry. A dot separates nested keys, as in `oauth.client_id`. */
  key: string;
  /** The unit of a duration. `whole-seconds` are rounded up when written. Default: `milliseconds`. */
  unit?: "milliseconds" | "seconds" | "whole-seconds";
  /** For `oauth.scope`: it is written as a list, and not as words with spaces between. */
  isList?: boolean;
  /** The list to write when the field is unset, for a client that requires the key. It is read as unset. */
  blank?: readonly string[];
  /** For `url`: the transport that this key implies. A server of that transport is written under it. */
  transport?: McpTransport;
  /** The key is read, but never written. */
  readOnly?: boolean;
}

/** How a client writes one server. With nothing set, that is `type`, `command`, `args`, `env`, `url` and `headers`. */
export interface McpDialect {
  /** The name of a known client, whose dialect this one adjusts. */
  like?: string;
  /**
   * The key of each field, in addition to the five usual ones. If several keys are given, the first that an entry has
   * is read. `false` removes a field. A field without a key is reported when read, and refused when written.
   */
  fields?: { readonly [Name in McpFieldName]?: string | McpField | readonly McpField[] | false };
  /**
   * The variable syntaxes that the client expands. The first that ends in `VAR}` is used for writing, and
   * `${VAR}` if none does. Default: `${VAR}` and `${VAR:-default}`.
   */
  variables?: readonly VariableForm[];
  /** The only fields into which a new variable may be written. Variables are read in every field. Default: all. */
  variablesIn?: readonly McpFieldName[];
  /** The key in an entry that turns it off: `enabled: false` or `disabled: true`. */
  flag?: "enabled" | "disabled";
  /**
   * The client honours both `enabled` and `disabled`, not just its `flag`. Saddlery always honours both, and reports it
   * where the client may not.
   */
  heedsBothFlags?: boolean;
  /** The transports that the client supports. Writing a server with any other is refused. Default: all. */
  transports?: readonly McpTransport[];
  /** The key that names the transport. Default: `type`. */
  typeKey?: string;
  /** The value of `typeKey` for each transport. If one is omitted, no type is written for it. Default: its own name. */
  types?: { readonly [Transport in McpTransport]?: string };
  /** An entry that is edited is given its type, if it had none. */
  requiresType?: boolean;
  /**
   * The transport of a `url` whose entry names none. `either` tries HTTP and then SSE, and a server with `sseFallback`
   * is then written with no type. By default such a `url` is read as `either`, but a type is written.
   */
  bareUrl?: "http" | "sse" | "either";
  /** `command` is a list that holds the arguments too. */
  commandIsList?: boolean;
  /** An entry may keep its type, command, URL and the like in an object under this key. */
  wrapper?: string;
  /** An entry with this key, and no command or URL, belongs to one of the client's extensions. It is only reported. */
  extensionKey?: string;
  /** The keys that name variables: to pass on, to send as headers, and to send as a bearer token. */
  references?: { env: string; headers: string; bearerToken: string };
  /** The names in `includeTools` and `excludeTools` may hold `*`. */
  toolWildcards?: boolean;
  oauth?: {
    /** The loopback host in the redirect URL, which must match the one that a `clientId` was registered with. */
    callbackHost?: "127.0.0.1" | "localhost";
    /** The key of a whole redirect address, whose host and port are used. */
    redirectKey?: string;
    /** The client accepts OAuth fields only together with a `clientId`. */
    requiresClientId?: boolean;
  };
  /** Keys that only the client uses, and that an edit takes out when a command becomes a URL, or the reverse. */
  transportKeys?: readonly string[];
  /** Keys that have no bearing on a server's work, so that ignoring them is not reported. */
  cosmeticKeys?: readonly string[];
}
