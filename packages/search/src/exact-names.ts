// Finds documents by exact name, so that a model that searches for a name it knows gets that document first.
import type { SearchDocument } from "@saddlery/contracts";
import { nameKey } from "./spelling.js";

/** What a server or a plugin adds to a name, as in `mcp__git__` or `git:`. */
const QUALIFIER = /^.*(?:__|:)(?=.)/s;
/** Within a longer query, only a word like `git_log` counts as a name, since `deploy` might be an ordinary word. */
const IDENTIFIER = /\w[_:]\w/;

/** Gives a function that finds the ids of the documents that a query names, the closest spellings first. */
export function createNameLookup(documents: readonly SearchDocument[]): (query: string) => string[] {
  const byKey = new Map<string, SearchDocument[]>();
  function add(name: string, document: SearchDocument): void {
    const key = nameKey(name);
    const holders = byKey.get(key) ?? [];
    holders.push(document);
    byKey.set(key, holders);
  }
  for (const document of documents) add(document.name, document);
  for (const document of documents)
    if (QUALIFIER.test(document.name)) add(document.name.replace(QUALIFIER, ""), document);
  byKey.delete("");

  const named = (text: string): SearchDocument[] =>
    (byKey.get(nameKey(text)) ?? []).toSorted((a, b) => Number(b.name === text) - Number(a.name === text));

  return (query) => {
    const identifiers = new Set(query.split(/[\s,;"'`]+/).filter((word) => IDENTIFIER.test(word)));
    return [...new Set([query.trim(), ...identifiers].flatMap(named).map(({ id }) => id))];
  };
}
