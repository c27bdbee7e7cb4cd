import type { RemoteSkillId } from "@saddlery/skills-core";

/**
 * Builds the trust store record for the user's approval of a server's skill. Any change to the skill's files needs a
 * new approval. Returns undefined for a skill that its server generates on demand, which has no content to approve.
 */
export function skillApproval({
  server,
  uri,
  version,
}: RemoteSkillId): { id: string; content: string } | undefined {
  return version === undefined
    ? undefined
    : { id: `skill:${JSON.stringify([server, uri])}`, content: version };
}
