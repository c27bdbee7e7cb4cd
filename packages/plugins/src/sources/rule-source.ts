import { relative, sep } from "node:path";
import type { Instruction, InstructionSource, ManifestEntry } from "@saddlery/agents-md";
import type { Diagnostic, Workspace } from "@saddlery/contracts";
import { expandPath, findProject, isInside, readFiles } from "@saddlery/workspace";
import type { LoadedPlugin } from "../load-types.js";
import { loadAll, loadRule, type Rule } from "../reading/load-parts.js";

/**
 * Converts a rule to an instruction. A plugin is third-party text, so the rule never gets the user's authority, and
 * uses only the budget that the instruction files leave.
 */
function instructionOf(rule: Rule): Instruction {
  const governs = rule.isAlways ? undefined : rule.globs.join(", ");
  return {
    layer: "repository",
    path: rule.path,
    label: `the plugin rule ${rule.name}`,
    text: rule.text,
    governs,
    priority: -1,
  };
}

function entryOf({ path, globs }: Rule): ManifestEntry {
  const common = { path, layer: "repository", bytes: 0, tokens: 0 } as const;
  if (globs.length > 0) return { ...common, status: "waiting", reason: `It is for ${globs.join(", ")}.` };
  return {
    ...common,
    status: "refused",
    reason: "It has neither alwaysApply nor globs, so it loads only on request.",
  };
}

/**
 * Returns the rules of the enabled plugins as an instruction source. A rule with globs is added once, when a matching
 * file is first touched.
 */
export function pluginRules(
  plugins: readonly LoadedPlugin[],
  { workspace }: { workspace: Workspace },
): InstructionSource {
  return {
    name: "plugins",
    async load({ signal } = {}) {
      const rules: Rule[] = [];
      const diagnostics: Diagnostic[] = [];
      for (const plugin of plugins.filter(({ state }) => state === "on")) {
        const loaded = await loadAll(plugin.rules, loadRule, { plugin, workspace, signal });
        rules.push(...loaded.values.map((rule) => ({ ...rule, name: `${plugin.name}:${rule.name}` })));
        diagnostics.push(...loaded.diagnostics.filter(({ severity }) => severity === "error"));
      }
      const later = rules.filter(({ isAlways }) => !isAlways);
      const waiting = new Set(later.filter(({ globs }) => globs.length > 0));
      return {
        instructions: rules.filter(({ isAlways }) => isAlways).map(instructionOf),
        skipped: later.map(entryOf),
        diagnostics,
        async forPath(touched) {
          if (waiting.size === 0) return { instructions: [] };
          const { pathListMatcher } = await import("@saddlery/contracts/glob");
          const file = await readFiles(workspace, (files) => {
            const { root } = findProject(files.workspace);
            const path = files.realPath(expandPath(touched, workspace));
            return isInside(root, path) ? relative(root, path).replaceAll(sep, "/") : undefined;
          });
          const due = [...waiting].filter(({ globs }) => file !== undefined && pathListMatcher(globs)(file));
          for (const rule of due) waiting.delete(rule);
          return { instructions: due.map(instructionOf) };
        },
      };
    },
  };
}
