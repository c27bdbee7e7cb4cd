// Goes through the skills that a client may read, a page at a time.
import { errorMessage } from "@saddlery/contracts";
import type { CatalogSkill } from "@saddlery/skills-core";
import { isForbidden } from "../errors.js";
import { itemsAfter, nextCursor } from "./cursors.js";
import { type PublishedSkill, publish, report, type SkillsContext } from "./published-skill.js";
import { skillsForModel } from "./skill-tools.js";

/**
 * The size of a page, in skills and in characters. The SDK's client follows at most 64 pages, and over stdio accepts a
 * message of at most 10 MiB.
 */
const SKILLS_A_PAGE = 256;
const FULL_PAGE_LENGTH = 2_000_000;
/** A page ends early after this long, so that slow skills do not make the client time out. */
const PAGE_MS = 10_000;
/** This bounds memory and open files. */
const SKILLS_AT_ONCE = 8;

/**
 * Collects what `describe` returns for one page of skills after the cursor. A skill that fails is reported and skipped.
 */
export async function pageOfSkills<Item>(
  context: SkillsContext,
  { cursor, signal }: { cursor?: string; signal: AbortSignal },
  describe: (target: PublishedSkill) => Promise<Item[]>,
): Promise<{ items: Item[]; nextCursor?: string }> {
  async function itemsOf(skill: CatalogSkill): Promise<Item[]> {
    try {
      return await describe(await publish(context, skill));
    } catch (error) {
      signal.throwIfAborted();
      const message = `"${skill.name}" is left out of the list for MCP clients. ${errorMessage(error)}`;
      report(context, skill, {
        code: "skill-unserved",
        severity: isForbidden(error) ? "info" : "warning",
        message,
      });
      return [];
    }
  }

  const remaining = itemsAfter(await skillsForModel(context.skills), cursor);
  const items: Item[] = [];
  const deadline = Date.now() + PAGE_MS;
  let count = 0;
  let length = 0;
  while (
    count < Math.min(remaining.length, SKILLS_A_PAGE) &&
    length < FULL_PAGE_LENGTH &&
    Date.now() < deadline
  ) {
    const batch = remaining.slice(count, count + SKILLS_AT_ONCE);
    const described = (await Promise.all(batch.map(itemsOf))).flat();
    items.push(...described);
    count += batch.length;
    length += JSON.stringify(described).length;
  }
  return { items, nextCursor: nextCursor(remaining, count) };
}
