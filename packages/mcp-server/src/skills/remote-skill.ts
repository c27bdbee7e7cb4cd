// Passes on a skill that a pooled server offers. Its entry is that server's, so listing it fetches nothing.
import { errorMessage, SaddleryError } from "@saddlery/contracts";
import type { RemoteSkill } from "@saddlery/skills-core";
import type { PublishedSkill } from "./published-skill.js";
import { clientsReading } from "./skill-document.js";
import type { SkillEntry } from "./skill-entry.js";
import { fileUri, SKILL_FILE } from "./skill-uri.js";
import { writeYaml } from "./write-yaml.js";

/**
 * Builds the entry for a pooled server's skill. Rejects if clients would refuse its header, which cannot be repaired
 * without fetching the file.
 */
export async function remoteEntry(
  { skill, address, paths }: PublishedSkill,
  { header, files = [] }: RemoteSkill,
  signal: AbortSignal,
): Promise<SkillEntry> {
  try {
    await clientsReading(address.name, `---\n${writeYaml(header)}\n---\n`);
  } catch (cause) {
    const message = `The header of "${skill.name}" is not one that clients accept. ${errorMessage(cause)}`;
    throw new SaddleryError("skill-invalid", message, { cause });
  }
  const served = new Set([SKILL_FILE, ...(await paths(signal))]);
  return {
    uri: fileUri(address.root, SKILL_FILE),
    frontmatter: header,
    resources: files
      .filter(({ path }) => served.has(path))
      .map(({ path, digest, size }) => ({ uri: fileUri(address.root, path), digest, size })),
  };
}
