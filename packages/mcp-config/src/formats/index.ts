import { type ClientProfile, clientProfiles, findProfile } from "@saddlery/clients";
import { SaddleryError } from "@saddlery/contracts";
import type { ConfigFormat } from "../format.js";
import { profileFormat } from "./from-profile.js";

/** The clients that `loadServers` reads by default, highest precedence first. */
export const clientNames = [
  "saddlery",
  "claude-code",
  "cursor",
  "vscode",
  "codex",
  "opencode",
  "gemini",
  "seshat",
  "a-society",
  "claude-desktop",
] as const;

/** One of the clients that are loaded by default. */
export type ClientName = (typeof clientNames)[number];

/** Any name of a known client, a profile of your own, or a format of your own. */
export type McpClient = ClientName | (string & {}) | ClientProfile | ConfigFormat;

/** The formats of all known clients that have MCP servers. */
export const KNOWN_FORMATS: ReadonlyMap<ClientProfile, ConfigFormat> = new Map(
  clientProfiles.flatMap((client) => (client.mcp ? [[client, profileFormat(client, client.mcp)]] : [])),
);

/** The format of a client. A format of your own passes through. */
export function formatOf(client: McpClient = "claude-code"): ConfigFormat {
  if (typeof client !== "string" && "locate" in client) return client;
  const profile = findProfile(client);
  if (profile?.mcp) return KNOWN_FORMATS.get(profile) ?? profileFormat(profile, profile.mcp);
  const fault = profile
    ? `The profile of "${profile.name}" names no files of MCP servers`
    : `There is no client "${client}"`;
  const names = [...KNOWN_FORMATS.keys()].map(({ name }) => name).join(", ");
  throw new SaddleryError("client-unknown", `${fault}. Choose one of: ${names}.`);
}
