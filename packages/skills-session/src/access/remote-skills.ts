// Keeps track of the skills from MCP servers whose text is in a conversation.
import { type Diagnostic, errorMessage } from "@saddlery/contracts";
import type { CatalogSkill, RemoteSkillId } from "@saddlery/skills-core";
import type { HeldSkill, SkillSessionOptions } from "../types.js";

/**
 * Tracks held skills. A server's skill is held from when the model gets its text until that text is known to be gone.
 */
export interface RemoteSkills {
  /** True if the agent can run code outside the registry, so the user must be asked before a skill is loaded. */
  asksBeforeLoading: boolean;
  /** The held skills, oldest first. A skill appears twice if it changed and was loaded again. */
  held(): HeldSkill[];
  /** Records a server's skill as held, and ignores other skills. Without `turn`, pruning never releases it. */
  hold(skill: CatalogSkill, turn?: number): void;
  release(isGone: (skill: HeldSkill) => boolean): void;
  /** The catalog's skill of a name, or else the held one that had this name before its server's list changed. */
  named(name: string): CatalogSkill | undefined;
  /**
   * Returns the skill as it was last loaded, without the fields that need approval. Returns undefined if its text is
   * gone or that version is unavailable. A resumed session adopts `skill` if it has the loaded version.
   */
  asLoaded(skill: CatalogSkill): CatalogSkill | undefined;
  /** Whether this skill's version differs from the one that was last loaded. */
  isOutdated(skill: CatalogSkill): boolean;
  /**
   * Asks the host whether a skill is approved, and caches the answer for `asApproved`. A skill without a version is
   * never approved, and a failure counts as a refusal.
   */
  isApproved(id: RemoteSkillId): Promise<boolean>;
  /** Asks the host again about each held skill. */
  reviewApprovals(): Promise<void>;
  /**
   * Returns the skill with its `remote.requests` applied, if this version was approved when the host was last asked.
   */
  asApproved(skill: CatalogSkill): CatalogSkill;
}

interface Entry {
  record: HeldSkill;
  /** Absent in a resumed session, until the catalog has the same version of the skill. */
  skill?: CatalogSkill;
}

export const keyOf = ({ server, uri, version }: RemoteSkillId): string =>
  JSON.stringify([server, uri, version]);

/** Undoes `asApproved`, since an approval can be withdrawn while its skill is held. */
function withoutRequests(skill: CatalogSkill): CatalogSkill {
  const { allowedTools: _allowedTools, context: _context, model: _model, effort: _effort, ...rest } = skill;
  return rest;
}

export function createRemoteSkills(
  { catalog, state, isApproved: askHost }: SkillSessionOptions,
  report: (diagnostic: Diagnostic) => void,
): RemoteSkills {
  let entries: Entry[] = (state?.remote ?? []).map((record) => ({
    record: { ...record },
  }));
  const approved = new Set<string>();

  async function answerOn({ server, uri, version }: RemoteSkillId): Promise<boolean> {
    try {
      return version !== undefined && (await askHost?.({ server, uri, version })) === true;
    } catch (error) {
      const message = `A skill of the MCP server "${server}" counts as not approved: ${errorMessage(error)}`;
      report({ code: "approval-unreadable", severity: "warning", message });
      return false;
    }
  }

  async function isApproved(id: RemoteSkillId): Promise<boolean> {
    const answer = await answerOn(id);
    if (answer) approved.add(keyOf(id));
    else approved.delete(keyOf(id));
    return answer;
  }

  const lastLoadOf = ({ remote }: CatalogSkill): Entry | undefined =>
    entries.findLast(({ record }) => record.server === remote?.server && record.uri === remote.uri);

  function asLoaded(skill: CatalogSkill): CatalogSkill | undefined {
    const entry = lastLoadOf(skill);
    if (entry && entry.record.version === skill.remote?.version) entry.skill ??= skill;
    return entry?.skill;
  }

  return {
    asksBeforeLoading: false,
    isApproved,
    held: () => entries.map(({ record }) => ({ ...record })),
    hold(skill, turn) {
      if (!skill.remote) return;
      const { server, uri, version } = skill.remote;
      const record: HeldSkill = {
        name: skill.name,
        server,
        uri,
        ...(version !== undefined && { version }),
        ...(turn !== undefined && { turn }),
      };
      const others = entries.filter((entry) => JSON.stringify(entry.record) !== JSON.stringify(record));
      entries = [...others, { record, skill: withoutRequests(skill) }];
    },
    release(isGone) {
      entries = entries.filter(({ record }) => !isGone(record));
    },
    named(name) {
      const held = entries.findLast(({ record }) => record.name === name)?.record;
      return catalog.get(name) ?? (held && catalog.get(`${held.server}:${held.uri}`));
    },
    asLoaded,
    isOutdated(skill) {
      const record = lastLoadOf(skill)?.record;
      return record !== undefined && record.version !== skill.remote?.version;
    },
    async reviewApprovals() {
      for (const { record } of entries) await isApproved(record);
    },
    asApproved(skill) {
      const { remote } = skill;
      return remote && approved.has(keyOf(remote)) ? { ...skill, ...remote.requests } : skill;
    },
  };
}
