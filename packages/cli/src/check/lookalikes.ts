// Finds skills between which a search by their descriptions cannot choose.
import type { Diagnostic } from "@saddlery/contracts";
import { createIndex } from "@saddlery/search";
import { lineOfField, type SkillText, warning } from "./skill-text.js";

/** How near another skill's score must come to a skill's own, when the query is that skill's description. */
const CLOSE = 0.9;
const RIVALS = 5;

const descriptionOf = ({ skill }: SkillText): string =>
  [skill.description, skill.whenToUse, ...(skill.triggers ?? [])].filter(Boolean).join(" ");

/**
 * Warns about skills with near-identical descriptions: a search for either must rank the other about as high as itself.
 * Each skill is reported once, against the first skill that it resembles.
 */
export async function lookalikes(all: SkillText[]): Promise<Diagnostic[]> {
  const files = all.filter(({ skill }) => !skill.disableModelInvocation);
  // The search breaks ties by id, so zero-padded ids preserve the order of the files.
  const idOf = (position: number): string => String(position).padStart(8, "0");
  const index = createIndex(
    files.map((file, position) => ({ id: idOf(position), name: "", description: descriptionOf(file) })),
  );
  const rivals: number[][] = [];
  for (const file of files) {
    // Remove punctuation, so that the search treats the description as one query instead of one per sentence.
    const hits = await index.search(descriptionOf(file).replace(/[\p{P}\s]+/gu, " "), { limit: RIVALS });
    const close = hits.filter(({ score }) => score >= CLOSE * (hits[0]?.score ?? 0));
    rivals.push(close.map(({ id }) => Number(id)));
  }
  return files.flatMap((file, position) => {
    const own = rivals[position] ?? [];
    // If many skills share one description, the later ones fall outside every search's top hits, their own
    // included. Count those as mutual too.
    const isMutual = (other: number): boolean => rivals[other]?.includes(position) || !own.includes(position);
    const earlier = own.filter((other) => other < position && isMutual(other));
    const twin = files[Math.min(...earlier)];
    if (!twin) return [];
    const message = `A search cannot tell this description from that of "${twin.skill.name}". Say when to use the one, and not the other.`;
    return warning("skill-description-ambiguous", file.path, lineOfField(file, "description"), message);
  });
}
