// Clients' names on the command line.
import { type ClientProfile, clientProfiles, profileOf } from "@saddlery/clients";
import { SaddleryError } from "@saddlery/contracts";
import type { Scope } from "./options.js";

/** The clients of a flag that is repeated, or that has commas. An unknown name is a usage error. */
export function clientsIn(values: string | string[] = []): ClientProfile[] {
  const names = [values].flat().flatMap((value) => value.split(","));
  return [...new Set(names.map((name) => profileOf(name.trim())))];
}

/** Like `profileOf`, but throws a usage error if the client has no MCP server config. */
export function serverClient(client: string | ClientProfile = "claude-code"): ClientProfile {
  const profile = profileOf(client);
  if (profile.mcp) return profile;
  const names = clientProfiles.flatMap(({ name, mcp }) => (mcp ? name : []));
  throw new SaddleryError(
    "usage",
    `${profile.name} has no config of MCP servers. Choose one of: ${names.join(", ")}.`,
  );
}

/** The scope that a flag names. Without one it is the project, if the client has files there. */
export function scopeFor({ mcp }: ClientProfile, flag: string, value: Scope | undefined): Scope {
  const hasProjectFiles = mcp?.locations.some(({ scope }) => scope === "project");
  if (hasProjectFiles) return value ?? "project";
  if (value === "project")
    throw new SaddleryError("usage", `${flag} takes one of: user. It was given "${value}".`);
  return "user";
}

/** The client that gives this name in its `clientInfo`. */
export function clientAnnouncedAs(name: string | undefined): ClientProfile | undefined {
  return name === undefined
    ? undefined
    : clientProfiles.find(({ asMcpClient }) => asMcpClient?.announcesAs === name);
}
