// Asks a server for its list of skills. The entries are kept as they come: reading them is not the pool's job.
import { errorMessage, isDeeperThan, isRecord } from "@saddlery/contracts";
import { SKILLS_EXTENSION } from "../connection/extensions.js";
import type { ProtocolClient } from "../connection/protocol-client.js";
import { describeLimit, type LimitName } from "../limits.js";
import type { Listing, Problem } from "./listing.js";
import type { ListingOptions } from "./pages.js";
import { readPages } from "./paging.js";

/** How deeply an entry is nested: inside the message, its result and the list, plus one more level in the cache. */
const LEVELS_ABOVE_ENTRY = 4;

/** What a server says of the Skills extension. Undefined if it does not have it. */
export function skillsCapability({ capabilities }: ProtocolClient): Record<string, unknown> | undefined {
  const { extensions } = capabilities;
  const declared = isRecord(extensions) ? extensions[SKILLS_EXTENSION] : undefined;
  return isRecord(declared) ? declared : undefined;
}

/** Fetches all pages of `skills/list`. Never rejects: on a failure it returns the skills so far, with a problem. */
export async function fetchSkills(
  protocolClient: ProtocolClient,
  { limits, redactor, skillsTimeout }: ListingOptions,
): Promise<Pick<Listing, "skills" | "problems" | "ttlMs" | "lostSkills">> {
  const skills = {
    entries: [] as unknown[],
    directoryRead: skillsCapability(protocolClient)?.directoryRead === true,
  };
  const problems: Problem[] = [];
  const deadline = Date.now() + skillsTimeout;
  let bytes = 0;

  function passedLimit(): LimitName | undefined {
    if (skills.entries.length >= limits.maxSkills) return "maxSkills";
    return bytes > limits.maxSkillListBytes ? "maxSkillListBytes" : undefined;
  }

  function add(entry: unknown): boolean {
    if (isDeeperThan(entry, limits.maxMessageDepth - LEVELS_ABOVE_ENTRY)) {
      const text = `one of its skills is over ${describeLimit(limits, "maxMessageDepth")}, and was skipped`;
      if (!problems.some((problem) => problem.text === text))
        problems.push({ code: "skill-list-irregular", text });
      return true;
    }
    bytes += Buffer.byteLength(JSON.stringify(entry));
    const limit = passedLimit();
    if (limit) {
      const text = `its list of skills is over ${describeLimit(limits, limit)}, so the rest was skipped`;
      problems.push({ code: "too-many-skills", text });
      return false;
    }
    skills.entries.push(entry);
    return true;
  }

  try {
    const ttlMs = await readPages({
      field: "skills",
      limits,
      add,
      fetchPage: (params) =>
        protocolClient.request("skills/list", params, { timeout: Math.max(1, deadline - Date.now()) }),
      onIrregular: (text) => problems.push({ code: "skill-list-irregular", text }),
    });
    // Ignore `ttlMs` in the older protocols. They have no cache hints, but the SDK's skills server sends its default of
    // 0 there too.
    return { skills, problems, ttlMs: protocolClient.protocol === "modern" ? ttlMs : undefined };
  } catch (error) {
    const text = `its list of skills failed (${redactor.excerpt(errorMessage(error))})`;
    problems.push({ code: "skill-list-failed", text });
    // "Method not found" (-32601) will not change, so it may be cached. After any other failure the next try may
    // succeed.
    const isLasting = isRecord(error) && error.code === -32601;
    return isLasting ? { skills, problems } : { skills, problems, ttlMs: 0, lostSkills: true };
  }
}
