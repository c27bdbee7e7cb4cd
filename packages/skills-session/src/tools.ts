import { errorMessage, errorResult, isRecord, type Tool, textResult } from "@saddlery/contracts";
import type { Catalog } from "@saddlery/skills-core";
import { entryOf } from "./listing/listing.js";
import type { SkillSession } from "./types.js";

export const SEARCH_TOOL = "search_skills";
// Every session has these tools, so what is the same in all is made once.
const READ_ONLY = Object.freeze({ readOnlyHint: true });
const BY_NAME = Object.freeze({ text: "name" });
const BY_QUERY = Object.freeze({ text: "query" });
const MAX_LIMIT = 20;
const MAX_SUMMARY_LENGTH = 1536;

/** Normalizes the skill tool's input. It accepts other harnesses' parameter names, which models trained on them use. */
export function skillInput(catalog: Catalog, input: unknown): { name?: string; args?: string } {
  const outer = isRecord(input) ? input : {};
  const nameIn = (fields: Record<string, unknown>): unknown =>
    fields.name ?? fields.skill ?? fields.skill_name ?? fields.skillName;
  const fields =
    [outer, outer.input, outer.arguments].filter(isRecord).find((item) => nameIn(item) !== undefined) ?? {};
  const given = String(nameIn(fields) ?? "").replace(/^\//, "");
  const args = fields.args ?? fields.prompt ?? fields.arguments ?? fields.query ?? "";
  const text = Array.isArray(args)
    ? args.join(" ")
    : typeof args === "object"
      ? JSON.stringify(args)
      : String(args);
  return { ...(given && { name: catalog.get(given)?.name ?? given }), ...(text && { args: text }) };
}

export function skillTool(name: string, session: SkillSession, catalog: Catalog, isReadOnly: boolean): Tool {
  return {
    name,
    description: session.listing().text,
    // No enum, since aliases and unlisted skills must work. Nothing is required, since the name has several spellings.
    inputSchema: {
      type: "object",
      properties: {
        name: { type: "string", description: "The skill's name. Always give this." },
        args: { type: "string", description: "Its arguments, or the task to apply it to." },
      },
    },
    annotations: isReadOnly ? READ_ONLY : undefined,
    subject: BY_NAME,
    normalizeInput: (input) => skillInput(catalog, input),
    async call(input, { signal, bySubagent } = {}) {
      const { name: skill, args } = skillInput(catalog, input);
      if (!skill) return errorResult('Give the skill to load as "name".');
      try {
        return textResult(
          (await session.activate(skill, { args, by: "model", signal, stateless: bySubagent })).text,
        );
      } catch (error) {
        signal?.throwIfAborted();
        return errorResult(errorMessage(error));
      }
    },
  };
}

function searchInput(input: unknown): { query: unknown; limit: number } {
  const { query, limit } = isRecord(input) ? input : {};
  const wanted = Math.trunc(Number(limit ?? 5));
  return { query, limit: Number.isNaN(wanted) ? 5 : Math.min(Math.max(wanted, 1), MAX_LIMIT) };
}

export function searchTool(skillToolName: string, session: SkillSession): Tool {
  return {
    name: SEARCH_TOOL,
    description: `Finds skills for a task, including any that the ${skillToolName} tool does not list.`,
    inputSchema: {
      type: "object",
      properties: {
        query: { type: "string", description: "The task, in a few words." },
        limit: { type: "integer", minimum: 1, maximum: MAX_LIMIT, default: 5 },
      },
      required: ["query"],
    },
    annotations: READ_ONLY,
    subject: BY_QUERY,
    normalizeInput: searchInput,
    async call(input, { signal } = {}) {
      const { query, limit } = searchInput(input);
      if (typeof query !== "string") return errorResult('Give the words to search for as "query".');
      const found = await session.search(query, { limit, signal });
      if (found.length === 0) return textResult("No skill matches. Try other words.");
      const entries = found.map((skill) => entryOf(skill, { maxLength: MAX_SUMMARY_LENGTH }));
      return textResult(
        [`Best match first. Load one with the ${skillToolName} tool.`, ...entries].join("\n"),
      );
    },
  };
}
