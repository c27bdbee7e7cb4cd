import { SaddleryError } from "@saddlery/contracts";
import type { AddOptions, InstallChoice, InstallKind } from "../types.js";

const MAX_NAMED = 30;

export function listNames(items: { name: string }[]): string {
  const names = items.slice(0, MAX_NAMED).map(({ name }) => name);
  return names.join(", ") + (items.length > MAX_NAMED ? ` and ${items.length - MAX_NAMED} more` : "");
}

/** Returns the items that the caller selects with `names` or `choose`, or all of them if neither is given. */
export async function chooseFrom<T extends InstallChoice>(
  found: T[],
  kind: InstallKind,
  { names, choose }: Pick<AddOptions, "names" | "choose">,
): Promise<T[]> {
  if (!names?.length && (!choose || found.length === 1)) return found;
  const choices = found.map(({ name, description }) => ({ name, description }));
  const wanted = names?.length ? names : ((await choose?.(choices)) ?? []);
  if (wanted.length === 0)
    throw new SaddleryError("install-declined", "Nothing was chosen, so nothing was changed.");
  const unknown = wanted.find((name) => !found.some((item) => item.name === name));
  if (unknown !== undefined)
    throw new SaddleryError(
      "source-not-found",
      `The source has no ${kind} "${unknown}". It has: ${listNames(found)}.`,
    );
  return found.filter(({ name }) => wanted.includes(name));
}
