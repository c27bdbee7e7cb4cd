// Which skills and servers `serve` offers to a client.
import type { ClientProfile } from "@saddlery/clients";
import { SaddleryError, type Workspace } from "@saddlery/contracts";
import type { Host, SessionOptions } from "@saddlery/host";
import { loadServers, type ServerEntry } from "@saddlery/mcp-config";
import { type CatalogSkill, createCatalog } from "@saddlery/skills-core";
import { conventionSources } from "@saddlery/skills-fs";
import { clientsIn } from "../clients.js";

/** The owner of the skills that lie in no other tool's folder. */
const OWN = "saddlery";

/** What `--from` and `--except` say. */
export interface Selection {
  /** Only these clients' skills and servers. Absent: all. */
  from?: ClientProfile[];
  except: ClientProfile[];
  /** Whether the caller gets its own too, as it does when `--from` is `all`. */
  repeatsOwn: boolean;
}

export function parseSelection(flags: { from?: string[]; except?: string[] }): Selection {
  const words = (flags.from ?? []).flatMap((value) => value.split(","));
  const named = clientsIn(words.filter((word) => word !== "all"));
  const except = clientsIn(flags.except);
  const both = except.find((client) => named.includes(client));
  if (both) throw new SaddleryError("usage", `${both.name} is named by both --from and --except. Drop one.`);
  const repeatsOwn = words.includes("all");
  return { from: repeatsOwn || named.length === 0 ? undefined : named, except, repeatsOwn };
}

/** Each client's folders are read as it reads them, so a skill that it reaches through a link counts too. */
async function skillsOf(
  clients: ClientProfile[],
  workspace: Workspace,
  scanSubfolders: boolean,
): Promise<{ skills: CatalogSkill[]; sources: string[] }> {
  const lists = clients
    .filter(({ skills }) => skills)
    .map((client) => conventionSources(client, workspace, { scanSubfolders }));
  const sources = (await Promise.all(lists)).flat();
  const catalog = await createCatalog({ sources });
  catalog.close();
  return { skills: [...catalog.list()], sources: sources.map(({ name }) => name) };
}

async function isSkillFrom(
  clients: ClientProfile[],
  workspace: Workspace,
): Promise<(skill: CatalogSkill) => boolean> {
  const { skills, sources } = await skillsOf(clients, workspace, true);
  const identities = new Set(skills.map(({ identity }) => identity));
  return ({ identity, origin: { source, owner = OWN } }) =>
    (owner === OWN && clients.some(({ name }) => name === OWN)) ||
    (identity !== undefined && identities.has(identity)) ||
    sources.includes(source);
}

/** The servers that a client starts by itself. */
export async function serversOf(client: ClientProfile, workspace: Workspace): Promise<ServerEntry[]> {
  if (!client.mcp) return [];
  const { servers } = await loadServers({ workspace, clients: [client] });
  return servers.filter(({ enabled }) => enabled);
}

/**
 * Builds the session filter for a caller. Skills and servers that a client already has are matched by name, regardless
 * of which file's copy wins in this host.
 */
export async function filterFor(
  caller: { client: ClientProfile; servers: ServerEntry[] } | undefined,
  { from, except, repeatsOwn }: Selection,
  host: Host,
  workspace: Workspace,
): Promise<SessionOptions["filter"]> {
  const skipsOwn = caller !== undefined && !repeatsOwn && !from?.includes(caller.client);
  const others = skipsOwn ? [...except, caller.client] : except;
  if (others.length === 0 && !from) return undefined;
  const [isChosen, theirSkills, theirServers] = await Promise.all([
    from && isSkillFrom(from, workspace),
    // Leave out the skills of sub-folders: a client loads those only once it works there, so we still offer them.
    skillsOf(others, workspace, false),
    Promise.all(except.map((client) => serversOf(client, workspace))),
  ]);
  const skillNames = new Set(theirSkills.skills.map(({ name }) => name));
  const running = [...theirServers.flat(), ...(skipsOwn ? caller.servers : [])];
  const serverNames = new Set(running.map(({ name }) => name));
  /** Checks the host's current servers, which track the config files, so it also covers a server added later. */
  const isInTheirFiles = (name: string): boolean => {
    const winner = host.servers().find((entry) => entry.name === name);
    const copies = winner ? [winner, ...winner.shadows] : [];
    return copies.some(({ client, enabled }) => enabled && others.some((other) => other.name === client));
  };
  return {
    skill: (skill) => !skillNames.has(skill.name) && (isChosen?.(skill) ?? true),
    server: (name) => !serverNames.has(name) && !isInTheirFiles(name),
  };
}
