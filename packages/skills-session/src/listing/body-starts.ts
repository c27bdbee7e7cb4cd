// Reads the beginning of each skill's body, for the search index. Nothing is read before the first search.
import { abortable, type Diagnostic, errorMessage } from "@saddlery/contracts";
import type { CatalogSkill } from "@saddlery/skills-core";

/** Only the start of a body is indexed. It says what a skill is for, while the rest weakly matches any query. */
const MAX_INDEXED_LENGTH = 2500;
const READS_AT_ONCE = 32;
const READ_TIMEOUT_MS = 2000;
/** How long a search waits for all the bodies of one source. */
const SOURCE_TIMEOUT_MS = 15_000;

/** A catalog makes new skills when it loads a source again, so an entry is never stale. */
const cache = new WeakMap<CatalogSkill, string>();

async function readStart(skill: CatalogSkill, timeout: AbortController): Promise<void> {
  const giveUp = (): void => timeout.abort(new Error(`it took over ${READ_TIMEOUT_MS} ms`));
  const timer = setTimeout(giveUp, READ_TIMEOUT_MS);
  try {
    const body = await abortable(Promise.resolve(skill.body({ signal: timeout.signal })), timeout.signal);
    // A slice would keep the whole body in memory, and a copy does not.
    cache.set(skill, structuredClone(body.slice(0, MAX_INDEXED_LENGTH)));
  } finally {
    clearTimeout(timer);
  }
}

/** Reads one source's bodies, and resolves with the first failure, if any. It starts no more reads after a timeout. */
async function readSource(skills: readonly CatalogSkill[]): Promise<string | undefined> {
  const queue = skills.values();
  const deadline = Date.now() + SOURCE_TIMEOUT_MS;
  let failure: string | undefined;
  let hasStalled = false;

  async function work(): Promise<void> {
    for (const skill of queue) {
      if (hasStalled) return;
      if (Date.now() > deadline) {
        failure ??= `together they took over ${SOURCE_TIMEOUT_MS} ms`;
        return;
      }
      const timeout = new AbortController();
      try {
        await readStart(skill, timeout);
      } catch (error) {
        failure ??= `"${skill.name}": ${errorMessage(error)}`;
        hasStalled ||= timeout.signal.aborted;
      }
    }
  }

  await Promise.all(Array.from({ length: READS_AT_ONCE }, work));
  return failure;
}

export interface BodyStarts {
  /** In the order of the skills. Undefined where a body is not to be indexed, or could not be read. */
  starts: (string | undefined)[];
  diagnostics: Diagnostic[];
}

/** Never rejects. Sources are read side by side, so a slow one costs only its own skills. */
export async function readBodyStarts(skills: readonly CatalogSkill[]): Promise<BodyStarts> {
  const unread = new Map<string, CatalogSkill[]>();
  for (const skill of skills) {
    if (skill.indexBody === false || cache.has(skill)) continue;
    const ofSource = unread.get(skill.origin.source) ?? [];
    ofSource.push(skill);
    unread.set(skill.origin.source, ofSource);
  }
  const reports = [...unread].map(async ([source, ofSource]): Promise<Diagnostic[]> => {
    const failure = await readSource(ofSource);
    if (failure === undefined) return [];
    const count = ofSource.filter((skill) => !cache.has(skill)).length;
    const message = `Search knows only the headers of ${count} of the skills from "${source}", since their bodies could not be read (${failure}).`;
    return [{ code: "skill-body-unindexed", severity: "warning", message }];
  });
  const diagnostics = (await Promise.all(reports)).flat();
  return { starts: skills.map((skill) => cache.get(skill)), diagnostics };
}
