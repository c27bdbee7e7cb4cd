import { assemblePrompt, type PresetName } from "@saddlery/agents-md";
import { SaddleryError } from "@saddlery/contracts";
import { loadPlugins, pluginRules } from "@saddlery/plugins";
import type { CommandContext } from "./context.js";

export async function prompt(
  { workspace, terminal, json }: CommandContext,
  flags: { file?: string[]; maxBytes?: string; preset?: PresetName },
): Promise<void> {
  if (flags.maxBytes !== undefined && !/^\d+$/.test(flags.maxBytes))
    throw new SaddleryError("usage", "--max-bytes takes a whole number.");
  const { plugins } = await loadPlugins({ workspace });
  const start = await assemblePrompt({
    workspace,
    baseSources: [pluginRules(plugins, { workspace })],
    preset: flags.preset,
    maxBytes: flags.maxBytes === undefined ? undefined : Number(flags.maxBytes),
  });
  const parts = [start, ...(await Promise.all((flags.file ?? []).map(start.onFileTouched)))];
  const text = parts.flatMap((part) => part.text || []).join("\n\n");
  const diagnostics = parts.flatMap((part) => part.diagnostics);
  // Drop a rule's "waiting" entry if the same file has a later entry, since it may have loaded in the meantime.
  const files = parts
    .flatMap((part) => part.files)
    .filter(
      (file, index, all) =>
        file.status !== "waiting" || !all.slice(index + 1).some(({ path }) => path === file.path),
    );
  if (json) return terminal.json({ text, files, diagnostics });
  if (text) terminal.verbatim(text);
  else terminal.note("No instructions here. Write some in AGENTS.md.");
  terminal.diagnostics(diagnostics);
}
