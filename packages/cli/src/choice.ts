import { SaddleryError } from "@saddlery/contracts";

/** The value of a flag that takes one of a few words. The first is the default. */
export function choice<const T extends string>(
  flag: string,
  value: string | undefined,
  choices: readonly [T, ...T[]],
): T {
  const chosen = choices.find((candidate) => candidate === (value ?? choices[0]));
  if (!chosen)
    throw new SaddleryError("usage", `${flag} takes one of: ${choices.join(", ")}. It was given "${value}".`);
  return chosen;
}
