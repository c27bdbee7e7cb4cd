// Tells a resumed session how its skills and servers differ from those that it was saved with.
import type { Catalog, CatalogSkill } from "@saddlery/skills-core";
import type { SkillSession } from "@saddlery/skills-session";
import { findNamed } from "../skills/server-skills.js";
import type { Host, Notice } from "../types.js";
import { type Fingerprints, hashOf } from "./state.js";

/** Tracks one session's skills and servers, to detect how they differ from a saved state. */
export interface Changes {
  /** Records a hash of a skill whose text the model has received. */
  noteBody(skill: CatalogSkill): Promise<void>;
  fingerprints(skills: SkillSession): Fingerprints;
  /** Whether every saved server still has the same config, so that the user's saved consent still applies. */
  hasSameServers(saved: Fingerprints): boolean;
  since(saved: Fingerprints, skills: SkillSession): Promise<Notice[]>;
}

const createHashesByList = (): WeakMap<object, string> => new WeakMap();

function listingHash(catalog: Catalog): string {
  const list = catalog.list();
  const known = catalog.shared?.(createHashesByList);
  // Leave out the servers' skills: which of them are known depends on which servers have started so far.
  const describe = (): unknown =>
    list.flatMap(({ name, description, remote }) => (remote ? [] : [[name, description]]));
  const hash = known?.get(list) ?? hashOf(describe());
  known?.set(list, hash);
  return hash;
}

/** Describes each name that was removed, changed or added between two lists of `[name, hash]` pairs. */
function differences(before: [string, string][], now: [string, string][]): string[] {
  const [old, current] = [new Map(before), new Map(now)];
  return [...new Set([...old.keys(), ...current.keys()])]
    .filter((name) => old.get(name) !== current.get(name))
    .map(
      (name) => `"${name}" ${!current.has(name) ? "is not there" : old.has(name) ? "has changed" : "is new"}`,
    );
}

function notice(what: "skills" | "servers", details: string[]): Notice {
  const detail = details.length > 0 ? `: ${details.join(", ")}` : "";
  return {
    code: `${what}-changed`,
    severity: "warning",
    message: `The ${what} have changed since this session was saved${detail}.`,
  };
}

/** Creates the tracker for one session. If `chosen` is given, the session is limited to those servers. */
export function followChanges(host: Host, catalog: Catalog, chosen: string[] | undefined): Changes {
  const bodies = new Map<string, string>();

  async function noteBody(skill: CatalogSkill): Promise<void> {
    // A body that can no longer be read counts as changed, which only causes a notice. A server's skill is identified
    // by its version, so that its body need not be fetched.
    const body = skill.remote ? skill.remote.version : await skill.body().catch(() => undefined);
    bodies.set(skill.name, hashOf([body, skill.allowedTools, skill.disallowedTools, skill.mcpServers]));
  }
  function serverHashes(): Fingerprints["servers"] {
    const entries = host.servers();
    const names = host.pool.status().map(({ name }) => name);
    return names
      .filter((name) => chosen?.includes(name) ?? true)
      .map((name) => [name, hashOf(entries.find((entry) => entry.name === name)?.config ?? null)]);
  }
  const fingerprints = (skills: SkillSession): Fingerprints => {
    const active = skills.active().filter(({ name }) => bodies.has(name));
    return {
      listing: listingHash(catalog),
      bodies: active.map(({ name }) => [name, bodies.get(name) ?? ""]),
      servers: serverHashes(),
    };
  };

  return {
    noteBody,
    fingerprints,
    hasSameServers(saved) {
      const now = new Map(serverHashes());
      return saved.servers.every(([name, hash]) => now.get(name) === hash);
    },
    async since(saved, skills) {
      const { turn, remote = [] } = skills.saveState();
      const ofTurn = remote.filter((held) => held.turn === turn);
      await findNamed(
        catalog,
        ofTurn.map(({ server, uri }) => `${server}:${uri}`),
      );
      await Promise.all(
        skills
          .active()
          .filter(({ name }) => !bodies.has(name))
          .map(noteBody),
      );
      const now = fingerprints(skills);
      const ofSkills = differences(saved.bodies, now.bodies);
      const ofServers = differences(saved.servers, now.servers);
      return [
        ...(ofSkills.length > 0 || saved.listing !== now.listing ? [notice("skills", ofSkills)] : []),
        ...(ofServers.length > 0 ? [notice("servers", ofServers)] : []),
      ];
    },
  };
}
