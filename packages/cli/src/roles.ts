import { createHost } from "@saddlery/host";
import type { CommandContext } from "./context.js";

export async function roles({ workspace, terminal, json }: CommandContext): Promise<void> {
  const host = await createHost({ workspace, clients: [], watch: false });
  const loaded = await host.roles().finally(host.close);
  const found = { ...loaded, diagnostics: [...host.diagnostics(), ...loaded.diagnostics] };
  if (json) return terminal.json(found);
  const listed = (names: string[] | undefined): string => (names ? names.join(", ") || "none" : "all");
  const rows = found.roles.map(({ name, scope = "", allowedTools, skills, description = "" }) => [
    name,
    scope,
    listed(allowedTools),
    listed(skills),
    description,
  ]);
  if (rows.length === 0) terminal.note("No roles here. Write one in .saddlery/agents/NAME.md.");
  else
    terminal.table(
      [["name", "scope", "tools", "skills", "description"], ...rows],
      ["name", "name", "text", "text", "text"],
    );
  terminal.diagnostics(found.diagnostics);
}
