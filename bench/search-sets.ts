// The public sets on which search is measured, read from the data folder.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { modelText, type Ranker, type SearchDocument, type Tool, textResult } from "@saddlery/contracts";
import { createIndex } from "@saddlery/search";
import { createCatalog, parseSkill, type Skill } from "@saddlery/skills-core";
import { createSkillSession } from "@saddlery/skills-session";
import { createRegistry } from "@saddlery/tool-registry";

/** Gives the ids of the five best matches. */
export type Search = (query: string) => Promise<string[]>;

export interface SearchSet {
  /** Each query, with the ids of its right answers. */
  queries: [query: string, answers: string[]][];
  /** How good one result is, from 0 to 1. */
  measure(found: string[], answers: string[]): number;
  open(ranker?: Ranker): Search;
}

const readJson = <Value>(data: string, file: string): Value =>
  JSON.parse(readFileSync(join(data, file), "utf8"));

const recall = (found: string[], answers: string[]): number =>
  answers.filter((answer) => found.includes(answer)).length / answers.length;

/** For a query with one right answer. */
function ndcg(found: string[], answers: string[]): number {
  const rank = found.findIndex((id) => answers.includes(id));
  return rank < 0 ? 0 : 1 / Math.log2(rank + 2);
}

/** ToolE, through `createIndex`: `toole-tools.json` (name to description) and `toole-queries.json` (pairs). */
export function toolE(data: string): SearchSet & { documents: SearchDocument[] } {
  const tools = Object.entries(readJson<Record<string, string>>(data, "toole-tools.json"));
  const documents = tools.map(([name, description]) => ({ id: name, name, description }));
  return {
    documents,
    queries: readJson<[string, string][]>(data, "toole-queries.json").map(([query, id]) => [query, [id]]),
    measure: ndcg,
    open(ranker) {
      const index = createIndex(documents, { ranker });
      return async (query) => (await index.search(query, { limit: 5 })).map(({ id }) => id);
    },
  };
}

interface SealTool {
  name: string;
  description: string;
  parameters: Record<string, string>;
}

/** Seal-Tools, through `search_tools`: `seal-tools.json` and `seal-queries.json`. */
export function sealTools(data: string): SearchSet & { documents: SearchDocument[] } {
  const described = readJson<SealTool[]>(data, "seal-tools.json");
  const tools = described.map(({ name, description, parameters }): Tool => {
    const properties = Object.entries(parameters).map(([key, text]) => [key, { description: text }]);
    const inputSchema = { type: "object", properties: Object.fromEntries(properties) };
    return { name, description, inputSchema, call: async () => textResult("") };
  });
  return {
    documents: described.map(({ name, description, parameters }) => ({
      id: name,
      name,
      description,
      keywords: Object.keys(parameters),
    })),
    queries: readJson(data, "seal-queries.json"),
    measure: recall,
    open(ranker) {
      const registry = createRegistry({ tools, ranker, toolSearch: "call" });
      return async (query) => {
        const lines = modelText(await registry.call("search_tools", { query })).split("\n");
        return lines.slice(1).map((line) => JSON.parse(line).name);
      };
    },
  };
}

/** Past the part of a body that is indexed. */
const PASSAGE_START = 3000;

/** The first line of prose that lies past the indexed part. */
function laterPassage(body: string): string | undefined {
  const lines = body.slice(PASSAGE_START).split("\n").slice(1);
  return lines.find((line) => /^[A-Z][\w ,.'()-]{80,400}$/.test(line));
}

/**
 * The skills of `skill-files.jsonl`, through a session. They come with no queries, so a later passage of each
 * body stands in for a task on its topic.
 */
export async function realSkills(data: string, indexBody: boolean): Promise<SearchSet> {
  const skills = new Map<string, Skill>();
  const queries: SearchSet["queries"] = [];
  for (const line of readFileSync(join(data, "skill-files.jsonl"), "utf8").trim().split("\n")) {
    const { text, path }: { text: string; path: string } = JSON.parse(line);
    const { skill } = await parseSkill(text, { path });
    if (!skill || skill.disableModelInvocation || skills.has(skill.name)) continue;
    skills.set(skill.name, { ...skill, indexBody });
    const passage = laterPassage(await skill.body());
    if (passage) queries.push([passage, [skill.name]]);
  }
  const catalog = await createCatalog({
    sources: [{ name: "sample", load: async () => ({ skills: [...skills.values()] }) }],
  });
  return {
    queries,
    measure: recall,
    open(ranker) {
      const session = createSkillSession({ catalog, ranker });
      return async (query) => (await session.search(query, { limit: 5 })).map(({ name }) => name);
    },
  };
}
