// Looks for a skill that is not in the catalog: one that its server does not list, or one whose server has not started.
import { abortable, SaddleryError } from "@saddlery/contracts";
import type { FindOptions } from "@saddlery/skills-core";
import { quoted } from "./entry.js";
import { isUnknownUri, type SkillServer } from "./skill-server.js";
import { addressOf } from "./skills.js";
import type { SkillPool } from "./types.js";
import { folderOf } from "./uris.js";

/** `servers` gives those that have the Skills extension, as far as the pool knows at that moment. */
export interface FindContext extends FindOptions {
  pool: SkillPool;
  servers(): SkillServer[];
}

async function findByUri(server: SkillServer, uri: string, signal?: AbortSignal): Promise<string> {
  try {
    return addressOf(server.name, await server.fetchEntry(uri, signal));
  } catch (cause) {
    if (!isUnknownUri(cause)) throw cause;
    const message = `The MCP server "${server.name}" has no skill at ${quoted(uri)}.`;
    throw new SaddleryError("skill-not-found", message, { cause });
  }
}

/**
 * Finds a skill by a URI with no server prefix. A URI is meaningful only to its own server, so this throws if several
 * allowed servers have skills.
 */
function findByBareUri(
  uri: string,
  { servers, allowsServer, signal }: FindContext,
): Promise<string> | undefined {
  const [only, ...others] = servers().filter(({ name }) => allowsServer?.(name) ?? true);
  if (!only) return undefined;
  if (others.length === 0) return findByUri(only, uri, signal);
  const names = [only, ...others].map(({ name }) => `"${name}"`).join(", ");
  throw new SaddleryError(
    "skill-not-found",
    `Say which MCP server has this skill, as in "${only.name}:${uri}". These have skills: ${names}.`,
  );
}

/** As `SkillSource.find`. A name is `server:name`, `server:URI`, or a URI. */
export async function findSkill(name: string, finding: FindContext): Promise<string | undefined> {
  const { pool, servers, allowsServer, signal } = finding;
  const owners = pool
    .status()
    .filter((server) => name.startsWith(`${server.name}:`) && !name.startsWith(`${server.name}://`));
  const [owner] = owners.map((server) => server.name).sort((a, b) => b.length - a.length);
  if (owner === undefined)
    return folderOf(name) !== undefined && /^[^:]+:\//.test(name) ? findByBareUri(name, finding) : undefined;
  if (allowsServer?.(owner) === false) return undefined;

  await abortable(pool.view([owner]).settled(), signal);
  const server = servers().find((item) => item.name === owner);
  const rest = name.slice(owner.length + 1);
  if (server) return folderOf(rest) === undefined ? name : findByUri(server, rest, signal);
  const error = pool.status().find((item) => item.name === owner)?.error;
  if (error === undefined) return undefined;
  throw new SaddleryError(
    "skill-unavailable",
    `The skill "${name}" is unavailable, since its MCP server is: ${error}`,
  );
}
