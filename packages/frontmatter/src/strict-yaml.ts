import { isRecord, SaddleryError } from "@saddlery/contracts";
import matter from "gray-matter";
import { FAILSAFE_SCHEMA, load } from "js-yaml";
import type { Header } from "./types.js";

const MAX_DEPTH = 64;
const EXPANSION_ALLOWANCE = 100_000;
const MAX_BLANK_LINES = 100;

/** Throws if the value is too large or deep once expanded. YAML aliases can expand to gigabytes, or be cyclic. */
function refuseExpansion(root: unknown, budget: number): void {
  let left = budget;
  const visit = (value: unknown, depth: number): void => {
    left -= typeof value === "string" ? value.length + 1 : 1;
    if (left < 0 || depth > MAX_DEPTH) {
      throw new SaddleryError(
        "header-too-complex",
        "The header's aliases or nesting expand too far. Write its values out.",
      );
    }
    if (typeof value === "object" && value !== null)
      for (const item of Object.values(value)) visit(item, depth + 1);
  };
  visit(root, 0);
}

/** Cuts runs of blank lines to 100, since gray-matter takes quadratic time over them. */
function withShortGaps(source: string): string {
  return source.replace(/\s{100,}/g, (gap) => {
    const lines = gap.split(/(?<=[\n\u2028\u2029])/);
    return lines.length > MAX_BLANK_LINES ? lines.slice(0, MAX_BLANK_LINES).join("") + lines.at(-1) : gap;
  });
}

/** Parses valid YAML that is a map; anything else gives undefined. Throws only `header-too-complex`. */
export function parseStrictYaml(source: string): Header | undefined {
  let data: unknown;
  try {
    // Write the fences here, so that no file can choose gray-matter's language. Passing options turns off its cache.
    const file = matter(`---\n${withShortGaps(source)}\n---`, {
      engines: {
        yaml: (text: string): object => load(`${text}\n`, { schema: FAILSAFE_SCHEMA }) as object,
        javascript: (): never => {
          throw new Error("Headers are never run.");
        },
      },
    });
    if (file.content !== "") return undefined;
    data = file.data ?? {};
  } catch {
    return undefined;
  }
  refuseExpansion(data, source.length + EXPANSION_ALLOWANCE);
  return isRecord(data) ? (data as Header) : undefined;
}
