import { join } from "node:path";
import type { Workspace } from "@saddlery/contracts";
import { folderFromEnv, userFolders } from "@saddlery/workspace";

/** The presets that `assemblePrompt` knows. */
export const presetNames = ["all", "seepient", "mew", "codex", "claude", "gemini", "opencode"] as const;

/** One tool's way of finding instruction files, or `all` of them together. */
export type PresetName = (typeof presetNames)[number];

/** Groups of names. Each group gives its first file that exists. */
export type Layout = string[][];

export interface Preset {
  global: string[];
  globalRules?: string[];
  /** The first layout that any folder from the root to `cwd` has a file of is used throughout. */
  layouts: Layout[];
  rules?: string[];
  importDepth: number;
  /** Whether files load later, as paths are touched. */
  isLazy: boolean;
  ancestors?: boolean;
  maxBytes?: number;
}

export function presetsFor(workspace: Workspace): Record<PresetName, Preset> {
  const { home } = workspace;
  const { config, xdgConfig } = userFolders(workspace);
  const folder = (variable: string, fallback: string): string =>
    folderFromEnv(workspace, variable) ?? join(home, fallback);
  const claude = folder("CLAUDE_CONFIG_DIR", ".claude");
  const global = {
    seepient: [join(home, ".seepient", "AGENTS.md")],
    codex: ["AGENTS.override.md", "AGENTS.md"].map((name) => join(folder("CODEX_HOME", ".codex"), name)),
    claude: [join(claude, "CLAUDE.md")],
    opencode: [join(xdgConfig, "opencode", "AGENTS.md")],
    mew: [join(xdgConfig, "mew", "AGENTS.md")],
    gemini: [join(folder("GEMINI_CLI_HOME", ""), ".gemini", "GEMINI.md")],
  };
  return {
    all: {
      global: [
        join(config, "AGENTS.md"),
        join(home, ".agents", "AGENTS.md"),
        ...Object.values(global).flat(),
      ],
      globalRules: [join(config, "rules")],
      layouts: [[["AGENTS.override.md", "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"], ["AGENTS.local.md"]]],
      rules: [".agents/rules", ".claude/rules"],
      importDepth: 5,
      isLazy: true,
    },
    seepient: { global: global.seepient, layouts: [[["AGENTS.md"]]], importDepth: 0, isLazy: true },
    mew: {
      global: global.mew,
      layouts: [[["AGENTS.md", "CLAUDE.md"], [".mew/AGENTS.md"]]],
      importDepth: 5,
      isLazy: false,
    },
    codex: {
      global: global.codex,
      layouts: [[["AGENTS.override.md", "AGENTS.md"]]],
      importDepth: 0,
      isLazy: false,
      maxBytes: 32 * 1024,
    },
    claude: {
      global: global.claude,
      globalRules: [join(claude, "rules")],
      layouts: [[["CLAUDE.md"], [".claude/CLAUDE.md"], ["CLAUDE.local.md"]], [["AGENTS.md"]]],
      rules: [".claude/rules"],
      importDepth: 4,
      isLazy: true,
      ancestors: true,
    },
    gemini: { global: global.gemini, layouts: [[["GEMINI.md"]]], importDepth: 5, isLazy: true },
    opencode: {
      global: [...global.opencode, ...global.claude],
      layouts: [[["AGENTS.md"]], [["CLAUDE.md"]], [["CONTEXT.md"]]],
      importDepth: 0,
      isLazy: true,
    },
  };
}
