import { errorResult, isRecord, type Tool, type ToolSource, textResult } from "@saddlery/contracts";
import type { Catalog, Skill } from "@saddlery/skills-core";

/** Skills in one conversation, as a source of tools. */
export type SkillSession = ToolSource;

function substitute(body: string, skill: Skill, args: string): string {
  const names = skill.arguments?.map(({ name }) => name) ?? [];
  const words = args.trim().split(/\s+/);
  return body.replace(/\$\{(?:argument:)?([\w-]+)\}/g, (placeholder, name: string) => {
    const index = names.indexOf(name);
    if (index < 0) return placeholder;
    return index === names.length - 1 ? words.slice(index).join(" ") : (words[index] ?? "");
  });
}

/** Offers a catalog's skills through the `skill` tool. */
export function createSkillSession({ catalog }: { catalog: Catalog }): SkillSession {
  const skillTool = (): Tool => ({
    name: "skill",
    description: [
      "Loads a skill's instructions.",
      ...catalog.list().map(({ name, description }) => `- ${name}: ${description}`),
    ].join("\n"),
    inputSchema: {
      type: "object",
      properties: { name: { type: "string" }, args: { type: "string" } },
      required: ["name"],
    },
    async call(input) {
      const { name, args = "" } = isRecord(input) ? input : {};
      const skill = catalog.get(String(name));
      return skill
        ? textResult(substitute(await skill.body(), skill, String(args)))
        : errorResult(`There is no skill "${name}".`);
    },
  });
  return {
    name: "skills",
    tools: async () => (catalog.list().length > 0 ? [skillTool()] : []),
    subscribe: catalog.subscribe,
  };
}
