/// <reference lib="es2024.string" />
import { type Diagnostic, isVisibleToModel, type Provider, type Tool } from "@saddlery/contracts";
import { type Changes, listPhrases } from "./changes.js";
import { providerSchema } from "./forms.js";

/** A name that every provider takes. */
export const LEGAL_NAME = /^[A-Za-z][\w-]{0,63}$/;

/** Tool definitions for one provider, and what they could not keep. Calls are still validated against the originals. */
export interface Converted<Definition> {
  tools: Definition[];
  diagnostics: Diagnostic[];
}

/** The result of adapting one tool. If `tool` is absent, the diagnostic says why it was left out. */
interface Adapted {
  tool?: Tool;
  diagnostic?: Diagnostic;
}

function skipped(name: string, reason: string): Adapted {
  return {
    diagnostic: { code: "tool-skipped", severity: "warning", message: `"${name}" was skipped: ${reason}.` },
  };
}

export function hiddenTool(name: string): Diagnostic {
  const message = `"${name}" is not offered: it is marked as for an app, and not for a model.`;
  return { code: "tool-hidden", severity: "info", message };
}

function describeChanges(
  name: string,
  provider: Provider,
  { losses, repairs }: Changes,
): Diagnostic | undefined {
  const clauses: string[] = [];
  if (losses.length > 0) clauses.push(`loses ${listPhrases(losses)}`);
  if (repairs.length > 0) clauses.push(`was repaired for ${listPhrases(repairs)}`);
  if (clauses.length === 0) return undefined;
  return {
    code: "schema-adapted",
    severity: "info",
    message: `For ${provider}, the schema of "${name}" ${clauses.join(". It ")}.`,
  };
}

function adaptTool(tool: Tool, provider: Provider, usesAliases: boolean, takenNames: Set<string>): Adapted {
  const { name, description } = tool;
  if (!isVisibleToModel(tool)) return { diagnostic: hiddenTool(name) };
  if (typeof name !== "string" || !LEGAL_NAME.test(name))
    return skipped(name, "a name is a letter, then up to 63 letters, digits, underscores and hyphens");
  if (takenNames.has(name)) return skipped(name, "an earlier tool has the same name");
  const converted = providerSchema(tool.inputSchema, provider, usesAliases);
  if ("fault" in converted)
    return skipped(name, `${provider} would refuse its schema, because ${converted.fault}`);
  const isDescribed = typeof description === "string" && description.trim() !== "";
  return {
    tool: {
      ...tool,
      description: isDescribed ? description.toWellFormed() : name,
      inputSchema: converted.schema,
    },
    diagnostic: describeChanges(name, provider, converted),
  };
}

/**
 * Adapts tools to a provider. A tool that the provider would refuse is left out, without affecting the others.
 * `mapsAliasesBack` says whether a tool's calls go through a registry, which is required for aliasing keys.
 */
export function adaptTools(
  tools: readonly Tool[],
  provider: Provider,
  mapsAliasesBack: (tool: Tool) => boolean = () => true,
): Converted<Tool> {
  const converted: Converted<Tool> = { tools: [], diagnostics: [] };
  const takenNames = new Set<string>();
  for (const original of tools) {
    const { tool, diagnostic } = adaptTool(original, provider, mapsAliasesBack(original), takenNames);
    if (diagnostic) converted.diagnostics.push(diagnostic);
    if (!tool) continue;
    takenNames.add(tool.name);
    converted.tools.push(tool);
  }
  return converted;
}
