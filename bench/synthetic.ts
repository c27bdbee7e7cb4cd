/** Seeded, so that every run measures the same input. Gives numbers in [0, 1). */
export function randomNumbers(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Made-up words, a few of them common and most rare, as in prose. */
export function prose(random: () => number, length: number): string {
  let text = "";
  while (text.length < length) {
    const digits = Math.floor(20_000 ** random()).toString(20);
    text += `${[...digits].map((digit) => "bacedifogukalemiponuraseti".slice(Number.parseInt(digit, 20)).slice(0, 3)).join("")} `;
  }
  return text.trimEnd();
}

/** A git project with 4 KB of instructions and so many skills, by path. */
export function projectFiles(skillCount: number, seed = 1): Record<string, string> {
  const random = randomNumbers(seed);
  const files: Record<string, string> = { ".git/HEAD": "", "AGENTS.md": prose(random, 4000) };
  for (let index = 0; index < skillCount; index++) {
    const header = `name: skill-${index}\ndescription: ${prose(random, 250)}`;
    files[`.agents/skills/skill-${index}/SKILL.md`] = `---\n${header}\n---\nBody\n`;
  }
  return files;
}
