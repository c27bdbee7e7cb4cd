import { join } from "node:path";
import type { Diagnostic, Workspace } from "@saddlery/contracts";
import { estimateTokens } from "@saddlery/contracts/tokens";
import { findProject, readText, userFolders } from "@saddlery/workspace";

/** One instruction file that was found. */
export interface ManifestEntry {
  path: string;
  layer: "global" | "repository";
  status: "loaded";
  reason?: string;
  tokens: number;
}

/** A prompt, and what went into it. */
export interface AssembledPrompt {
  text: string;
  files: ManifestEntry[];
  diagnostics: Diagnostic[];
}

/** Assembles invariants, global rules, repository instructions and turn instructions, in that order. */
export async function assemblePrompt(options: {
  workspace: Workspace;
  invariants?: string[];
  turn?: string;
}): Promise<AssembledPrompt> {
  const { workspace, invariants = [], turn } = options;
  const section = (layer: string, text: string): string =>
    `<instructions layer="${layer}">\n${text.trim()}\n</instructions>`;
  const sections = invariants.map((text) => section("invariants", text));
  const files: ManifestEntry[] = [];
  [userFolders(workspace).config, ...findProject(workspace).folders.toReversed()].forEach((folder, index) => {
    const path = join(folder, "AGENTS.md");
    const text = readText(path);
    const layer = index === 0 ? "global" : "repository";
    if (text === undefined) return;
    sections.push(section(layer, text));
    files.push({ path, layer, status: "loaded", tokens: estimateTokens(text) });
  });
  if (turn) sections.push(section("turn", turn));
  return { text: sections.join("\n\n"), files, diagnostics: [] };
}
