// Shows the known clients, and where one of them keeps its files here.
import { existsSync } from "node:fs";
import { type ClientProfile, clientProfiles, type Place, profileOf } from "@saddlery/clients";
import { placeFinder } from "@saddlery/workspace";
import type { CommandContext } from "./context.js";

const PARTS = ["skills", "instructions", "roles", "mcp", "permissions"] as const;

/** Returns how a part of the profile was verified, or a dash if Saddlery does not read that part. */
function evidenceOf(profile: ClientProfile, part: (typeof PARTS)[number]): string {
  const isRead = part === "permissions" ? profile.permissions?.rulesAt : profile[part];
  return isRead ? (profile[part]?.evidence ?? "unconfirmed") : "-";
}

function instructionPlaces({ instructions }: ClientProfile): Place[] {
  if (!instructions) return [];
  const { global = [], project = ["AGENTS.md"] } = instructions;
  const inProject = project.flatMap((entry): Place => {
    if (typeof entry === "string") return { in: "cwd", path: entry };
    return { in: entry.in?.[0] ?? "cwd", path: "rules" in entry ? entry.rules : entry.files };
  });
  return [...global.flatMap((entry) => ("rules" in entry ? entry.rules : entry.files)), ...inProject];
}

function placesOf(profile: ClientProfile): Record<string, readonly Place[]> {
  return {
    skills: profile.skills?.locations?.filter(({ kind }) => kind !== "subfolders") ?? [],
    instructions: instructionPlaces(profile),
    roles: profile.roles?.locations ?? [],
    servers: profile.mcp?.locations ?? [],
    settings: profile.settings ?? [],
    plugins: profile.plugins ?? [],
  };
}

export async function clients({ workspace, terminal, json, args: [name] }: CommandContext): Promise<void> {
  if (name === undefined) {
    if (json) return terminal.json({ clients: clientProfiles });
    // Leave out Saddlery's own profile, since there is no other program to verify it against.
    const others = clientProfiles.filter(({ instructions }) => !instructions?.includesOthers);
    const rows = others.map((profile) => [profile.name, ...PARTS.map((part) => evidenceOf(profile, part))]);
    terminal.table(
      [["name", "skills", "instructions", "roles", "servers", "permissions"], ...rows],
      ["name", "name", "name", "name", "name", "name"],
    );
    return terminal.note("\nrun: compared with the real program. read: from its maker's docs or source.");
  }
  const profile = profileOf(name);
  const find = placeFinder(workspace);
  const paths = Object.entries(placesOf(profile)).flatMap(([holds, places]) =>
    [...new Set(places.flatMap(find).map(({ path }) => path))].map((path) => ({
      holds,
      path,
      exists: existsSync(path),
    })),
  );
  if (json) return terminal.json({ profile, paths });
  terminal.heading(profile.title ?? profile.name);
  const rows = paths.map(({ holds, path, exists }) => [holds, terminal.path(path), exists ? "yes" : ""]);
  terminal.table([["holds", "path", "exists"], ...rows], ["name", "path", "name"]);
}
