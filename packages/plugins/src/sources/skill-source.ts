import type { Workspace } from "@saddlery/contracts";
import type { Skill, SkillSource } from "@saddlery/skills-core";
import { skillDialect } from "@saddlery/skills-core";
import type { LoadedPlugin } from "../load-types.js";
import { changing, loadAll, loadCommand, loadSkill } from "../reading/load-parts.js";
import { filledText, qualified, serverNames } from "./qualify.js";

function asPluginSkill(plugin: LoadedPlugin, skill: Skill): Skill {
  const { agent } = skill;
  const namesRole = agent !== undefined && agent !== "true" && agent !== "false";
  return {
    ...skill,
    name: qualified(plugin, skill.name),
    aliases: skill.aliases?.map((alias) => qualified(plugin, alias)),
    agent: namesRole ? qualified(plugin, agent) : agent,
    allowedTools: filledText(plugin, skill.allowedTools),
    disallowedTools: filledText(plugin, skill.disallowedTools),
    mcpServers: serverNames(plugin, skill.mcpServers),
    body: async (call) => filledText(plugin, await skill.body(call)),
    // Do not expose the raw file, which lacks the skill's qualified name and the values of its variables.
    fileText: undefined,
  };
}

/**
 * Returns a source for a plugin's skills and commands, each named `plugin:name`. They use the skill dialect of the
 * client whose format the plugin has.
 */
export function pluginSkills(plugin: LoadedPlugin, { workspace }: { workspace: Workspace }): SkillSource {
  return {
    name: `plugin:${plugin.name}`,
    scope: plugin.scope,
    dialect: skillDialect({ owner: plugin.format }),
    async load({ signal } = {}) {
      if (plugin.state !== "on") return { skills: [] };
      const context = { plugin, workspace, signal };
      const qualify = (skill: Skill): Skill => asPluginSkill(plugin, skill);
      const loaded = [
        await loadAll(plugin.skills, changing(loadSkill, qualify), context),
        await loadAll(plugin.commands, changing(loadCommand, qualify), context),
      ];
      return {
        skills: loaded.flatMap(({ values }) => values),
        // Keep only errors, which mean that a file has changed. The warnings were reported when the plugin was read.
        diagnostics: loaded
          .flatMap(({ diagnostics }) => diagnostics)
          .filter(({ severity }) => severity === "error"),
      };
    },
  };
}
